// A finished race: what happened, and one next step.

import { recoveryOffer } from "../accounts/account.js";
import { followWaitingRun } from "../challenges/challenge_page.js";
import { challengeRivalsButtons } from "../challenges/personal.js";
import { challengeButton } from "../challenges/send.js";
import { apartWords, recordsAgainst } from "../challenges/words.js";
import { dailyResult } from "../daily/day_views.js";
import { mayMissRound } from "../tournaments/attendance.js";
import { buttonRow, mainButtons, panel, smallPrint } from "../ui/components.js";
import { button, link } from "../ui/controls.js";
import { h, url } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { announce, share } from "../ui/notices.js";
import { t } from "../ui/sentences.js";
import { botName, nameOf, unrankedWords } from "../ui/words.js";
import { publicLink } from "./invitation.js";
import { changeOptions, reopenWith, USUAL_LIFELINES } from "./options.js";
import { peopleButton } from "./people.js";
import { raceDetails } from "./race_details.js";
import { hostButtons, leaveButton, wayIn } from "./room_actions.js";
import { headline, naming, newsWords, optionsLine, sentences, waitingFor } from "./room_words.js";
import { standingsTable, verdict } from "./verdict.js";
/** @import { Screen } from "./room_page.js" */

/** @type {Screen} */
export function result(context, signal) {
  const { client } = context;
  const { room: raced, result: ended } = client.state;
  if (!raced || !ended) return () => {};
  const { standings, race } = ended;
  const mine = standings.find((line) => line.player === client.player);
  const details = raceDetails(client, raced, ended);
  const recovery = mine && recoveryOffer(client);
  /** @type {M.Profile | null} */
  let profile = null;
  const daily = mine && raced.kind === "daily" ? dailyResult(context, raced) : null;

  function view() {
    const { room } = client.state;
    if (!room || !ended || !raced) return null;
    const honour = mine && profile && honourWords(profile, mine, race);
    const isFirst = mine?.place === 1 && standings.length > 1;
    const review = isFirst ? t("Could it be cleared?") : t("What lost it?");
    const caveats = sentences(...caveatsOf(raced, ended));
    const mayReview = Boolean(mine?.left) && !isUnaidedPractice(raced);
    const sameDeal = (/** @type {string} */ kind) =>
      mine &&
      raced.kind !== "practice" && // whose "Play again" is this
      link(url("retry", { race }), t("Same deal again"), kind);
    const mayReplay = mine || ended.seed || !raced.tournament;
    const shareReplay = () =>
      share(t("Watch my race. It shows the solution."), publicLink(client, `replay/${race}`));
    return [
      verdict(
        ended,
        client.player,
        honour && h("p.honour.row", icon("star", "solid"), honour),
        h("p.good", { role: "status" }, whoIsWhere(client, room, ended)),
        raced.apart && h("p", apartWords(raced)),
        profile && recordsAgainst(standings, profile),
        mainButtons(
          nextSteps(client, raced, room, ended, profile),
          mayReview && link(`review/${race}`, [icon("hint"), review]),
          Boolean(mine?.left) && sameDeal("button"),
          challengeRivalsButtons(context, raced, ended),
          !mine?.left && challengeButton(context, raced, ended),
        ),
        daily?.(),
      ),
      panel(
        standings.length > 1 && standingsTable(standings, client.player),
        caveats.some(Boolean) && smallPrint(caveats),
        buttonRow(
          mine?.left ? challengeButton(context, raced, ended, "chip") : sameDeal("chip"),
          lifelinesButton(client, room, ended),
          mayReplay && link(`replay/${race}`, [icon("play"), t("Replay")], "chip"),
          mine &&
            raced.can_rematch &&
            standings.some((line) => !line.left) &&
            button(t("Share the replay (shows the solution)"), shareReplay, "chip"),
        ),
        details(),
      ),
      recovery?.(),
      h(
        "div.centred-row.last",
        client.state.can("options") && button(t("Options"), () => changeOptions(client), "chip"),
        room.players.filter((one) => one.house).length + 1 < room.seats && hostButtons(client),
        peopleButton(client, "chip"),
        leaveButton(client, t("Leave"), "chip"),
      ),
    ];
  }

  context.show(t("Result"), "sheet", view);
  if (raced.apart && standings.length === 1) followWaitingRun(context, race, signal);
  announce(headline(standings, client.player));
  // It tells of a clear's honours, the record against a rival, and the next bot.
  if (mine && (!mine.left || standings.length > 1))
    client.lookUp("profile", { days: false }).then((found) => (profile = found));
  return () => {};
}

/** @param {M.Profile} profile @param {M.Standing} mine @param {string} race */
function honourWords({ clears, best, recent }, mine, race) {
  if (mine.left || !recent.some((one) => one.race === race)) return null;
  if (clears === 1) return t("Your first clear!");
  return best[0]?.race === race && t("A personal best!");
}

/** Whether it is another try at a deal that still counts. @param {M.Room} room */
const isUnaidedPractice = (room) => room.kind === "practice" && !room.hints;

/** @param {M.Room} room @param {M.Result} result */
function caveatsOf(room, { standings, custom }) {
  const unranked = standings.filter((line) => line.unranked && room.kind === "quick");
  return [
    ...unranked.map((line) =>
      t("{name}: {why}", { name: nameOf(line), why: unrankedWords(line.unranked) }),
    ),
    room.interrupted &&
      (room.rated
        ? t("An outage interrupted this race, so it is unrated.")
        : t("An outage interrupted this race.")),
    room.helped && t("A run with a hint, a warning, an undo or a pause sets no best time."),
    isUnaidedPractice(room) && t("This deal still counts, so it has no hints and no review yet."),
    custom && room.kind !== "practice" && t("This deal was chosen, and not picked by the server."),
  ];
}

/** Who wants another race, who has left, and who would like to join. @param {Client} client @param {M.Room} room @param {M.Result} result */
function whoIsWhere(client, room, { standings }) {
  const { state } = client;
  if (!room.can_rematch) return null;
  const others = room.players.filter((one) => one !== state.me && !one.house && !one.gone);
  const waiters = (room.waiters ?? []).filter((one) => one.player !== state.player);
  const here = [state.player, ...[...others, ...waiters].map((one) => one.player)];
  const asking = naming(others.filter((one) => room.state === "waiting" && one.ready));
  const away = naming(others.filter((one) => state.presence.away.includes(one.player)));
  const people = standings.filter((line) => !line.house);
  // Turning made-up names on or off gives everyone else another id.
  const hasSameIds = people.every((line) => line.hidden) === Boolean(room.generated_names);
  const gone = naming(
    people.filter((line) => hasSameIds && !line.forfeit && !here.includes(line.player)),
  );
  const waiting = naming(waiters.filter((one) => !one.looking));
  const hasNewOptions = state.you.news === "new_options";
  return sentences(
    asking.count
      ? t("{names} wants a rematch.", "{names} want a rematch.", asking)
      : !hasNewOptions && newsWords(state.you),
    hasNewOptions &&
      t("The host has changed the options: {options}.", { options: optionsLine(room) }),
    state.you.waiting_for === "options" && room.host !== state.player && waitingFor(client, room),
    gone.count > 0 && t("{names} has left.", "{names} have left.", gone),
    away.count > 0 && t("{names} is away.", "{names} are away.", away),
    waiting.count > 0 && t("{names} is waiting to play.", "{names} are waiting to play.", waiting),
  );
}

/**
 * @param {Client} client @param {M.Room} raced The room as it was then. @param {M.Room} room
 * @param {M.Result} result @param {M.Profile | null} profile
 */
function nextSteps(client, raced, room, { race, standings }, profile) {
  const { state } = client;
  const mine = standings.find((line) => line.player === client.player);
  if (raced.kind === "daily") return null; // its own part has them
  if (raced.apart) return link("quick", t("New rival"), "button primary");
  if (!raced.can_rematch) {
    const ghost = standings.find((line) => line.ghost);
    const again = ghost ? url("ghost", { race, player: ghost.player }) : url("retry", { race });
    return mine && link(again, t("Play again"), "button primary");
  }
  async function rematch() {
    if (client.seated && !(await mayMissRound(client))) return;
    await client.ask("rematch");
    client.putResultAway();
  }
  if (!client.seated && room.state === "waiting")
    return button(t("Go to the lobby"), () => client.putResultAway(), "primary");
  if (!client.seated) {
    const kind = state.can("queue") && state.you.part !== "host" ? "" : "primary";
    return [wayIn(client), state.can("rematch") && button(t("Open the next race"), rematch, kind)];
  }

  const beaten =
    mine?.place === 1 && standings.length === 2 && standings[1].place > 1 && standings[1].level;
  const level = beaten && profile?.next_bot !== beaten && profile?.next_bot;
  const nextBot = url("bot", { level, lifelines: raced.lifelines });
  const onward = level
    ? link(nextBot, t("Race {bot} next", { bot: botName(level) }), "button primary")
    : mine && raced.kind === "quick" && link("quick", t("New rival"), "button primary");
  const word =
    raced.seats === 1 ? t("New deal") : raced.rated ? t("Rematch, unrated") : t("Rematch");
  return [button(word, rematch, onward ? "" : "primary"), onward];
}

/** For a host whose race nobody cleared. @param {Client} client @param {M.Room} room @param {M.Result} result */
function lifelinesButton(client, room, { standings }) {
  const nobodyCleared = standings.every((line) => line.left) && room.lifelines === 0;
  if (!(nobodyCleared && client.seated && client.state.can("options"))) return null;
  async function reopen() {
    if (!(await mayMissRound(client))) return;
    await reopenWith(client, { lifelines: USUAL_LIFELINES });
    await client.ask("ready");
  }
  return button(t("New deal, with lifelines"), reopen, "chip");
}
