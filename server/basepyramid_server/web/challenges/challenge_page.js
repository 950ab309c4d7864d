// A challenge's page: what there is to beat, and afterwards how it went. Only Start begins it.

import { recoveryOffer } from "../accounts/account.js";
import { NameField, needsName } from "../accounts/naming.js";
import { offerToLearn } from "../board/rules.js";
import { inboxAtAGlance } from "../inbox/inbox.js";
import { inboxItems, isYourTurnAt } from "../inbox/items.js";
import { tidyCode } from "../net/codes.js";
import { offerNotifications } from "../notifications/push.js";
import { mayLeaveRoom, roomPath } from "../rooms/room_actions.js";
import { avatar } from "../ui/avatars.js";
import { mainButtons, section, sectionWith, smallPrint, twoColumns } from "../ui/components.js";
import { button, link } from "../ui/controls.js";
import { h, redraw, url } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { resultsTable, scoreColumns } from "../ui/results_table.js";
import { t } from "../ui/sentences.js";
import { every } from "../ui/timers.js";
import { clock, gameName, nameOf, raceTime, scoreOf, signed, who } from "../ui/words.js";
import { comparison } from "./comparison.js";
import { challengesPage } from "./list.js";
import { challengePersonButton, declineButtons } from "./personal.js";
import { passOn } from "./send.js";
import {
  canTake,
  closingWords,
  dareWords,
  duelWords,
  entryOf,
  recordAgainst,
  senderOf,
  titleOf,
} from "./words.js";

/** @import { Screen } from "../rooms/room_page.js" */

const LOOK_MS = 3000;

/** The result of an attempt is its challenge's page. @type {Screen} */
export function challengeResult(context, signal) {
  const { client } = context;
  const code = client.state.room?.challenge;
  function goOn() {
    if (signal.aborted) return;
    context.become(`c/${code}`);
    client.lookUp("leave");
  }
  // After one frame, in which the banner notes that the result has been seen.
  redraw();
  requestAnimationFrame(() => setTimeout(goOn));
  return () => {};
}

/** Goes on from a waiting run's result to its match's, once it has one. @param {PageContext} context @param {string} race @param {AbortSignal} signal */
export function followWaitingRun(context, race, signal) {
  const { client } = context;
  async function look() {
    if (!inboxItems().some((one) => one.kind === "matched")) return;
    const listed = await client.lookUp("challenges");
    const match = listed?.matches.find((one) => entryOf(one, client.player)?.race === race);
    if (!match?.rival || signal.aborted || document.hidden) return;
    context.become(`c/${match.challenge}`);
    client.lookUp("leave");
  }
  client.listen((event) => event?.type === "inbox" && look(), signal);
  document.addEventListener("visibilitychange", look, { signal });
  look();
}

/** Goes on to the challenge that a room became, if it became one. @param {PageContext} context @param {string} code */
export async function followToChallenge(context, code) {
  const found = await context.client.lookUp("challenge", { challenge: code });
  if (found) context.become(`c/${found.challenge}`);
}

/** @param {PageContext} context */
export async function challengePage(context) {
  if (!context.name) return challengesPage(context);
  const { client, signal } = context;
  const fetch = () => client.ask("challenge", { challenge: tidyCode(context.name) });
  let challenge = await fetch();
  const name = new NameField(client, signal);
  const asksName = needsName(client) && !challenge.generated_names;
  const recovery = challenge.attempt === "finished" ? recoveryOffer(client) : null;
  const otherNews = inboxAtAGlance(context, t("More for you"));
  /** Whose run the player has chosen to set beside theirs. */
  let chosen = "";
  /** @type {Map<string, View>} */
  const comparisons = new Map();

  async function refresh() {
    if (document.hidden) return; // asking would count as seeing its news
    const { attempt } = challenge;
    challenge = await fetch().catch(() => challenge);
    if (challenge.attempt !== attempt) show();
  }

  /** @param {() => Promise<unknown>} enter */
  async function play(enter) {
    if (!(await name.settle()) || !(await mayLeaveRoom(client))) return;
    await enter().catch(async (refusal) => {
      await refresh();
      throw refusal;
    });
    context.go(roomPath(client));
  }

  function invitation() {
    const { attempt, entries } = challenge;
    const now = client.connection.now();
    const isOn = attempt === "running" || canTake(challenge, now);
    const [sender, sent] = [senderOf(challenge), entryOf(challenge, challenge.sender)];
    const unranked = !isOn && challenge.full && now < challenge.closes_at_ms;
    const start = () =>
      play(() => client.ask("accept_challenge", { challenge: challenge.challenge, unranked }));
    return [
      h(
        "section.box.felt.centred.challenge",
        h("span.sender", avatar(sender)),
        h("h1", titleOf(challenge, client.player)),
        sent && h("p.big.good", scoreOf(sent)),
        h("p", { role: "status" }, prospect(challenge, client.player, now)),
        isOn && asksName && name.view(),
        mainButtons(
          unranked && button(t("Play it unranked"), start, "primary"),
          isOn
            ? button(attempt === "running" ? t("Resume") : t("Start"), start, "primary large")
            : link("friend", t("Send one of your own"), unranked ? "button" : "button primary"),
        ),
        isOn && smallPrint(termsOf(challenge, client)),
      ),
      canTake(challenge, now) && offerToLearn(`c/${challenge.challenge}`),
      entries.length > 1 && section(t("So far"), table(challenge, client.player)),
      attempt === "none" &&
        isYourTurnAt(challenge.challenge) &&
        declineButtons(context, challenge, nameOf(sender)),
    ];
  }

  /** @param {M.ChallengeEntry} [rival] */
  function nextSteps(rival) {
    const { challenge: code, sent_back, rated, closes_at_ms } = challenge;
    if (rated) {
      return [
        rival && challengePersonButton(context, rival.player, "primary", t("Rematch")),
        link("quick", t("Quick match"), rival ? "button" : "button primary"),
      ];
    }
    // One that they have already sent back is the next to play.
    const isAnswered = inboxItems().some(
      (one) => one.kind === "your_turn" && one.player === rival?.player,
    );
    const canAnswer = rival && !rival.bot && !sent_back && !isAnswered;
    const isOpen = client.connection.now() < closes_at_ms;
    const sendBack = () => client.ask("send_back", { challenge: code, player: rival?.player });
    const label = [icon("share"), rival ? t("Challenge a friend") : t("Send the link")];
    const isLatest = !rival && (!challenge.to || challenge.declined);
    async function sendOn() {
      // Each sender has a link of their own, so that their friends play against them.
      const race = challenge.sender !== client.player && entryOf(challenge, client.player)?.race;
      return passOn(context, race ? await client.ask("create_challenge", { race }) : challenge);
    }
    return [
      canAnswer && button(t("Send one back"), () => play(sendBack), "primary"),
      sent_back && link(`c/${sent_back}`, t("The one you sent back")),
      isOpen && button(label, sendOn, { class: isLatest && "primary" }),
      !isOpen && !canAnswer && link("friend", t("Send a new one")),
    ];
  }

  /** @param {M.ChallengeEntry} mine */
  function outcome(mine) {
    const rival = entryOf(challenge, chosen) ?? entryOf(challenge, challenge.rival);
    const runs = rival ? [mine, rival] : [mine];
    const key = runs.map((one) => one.player).join();
    if (!comparisons.has(key)) comparisons.set(key, comparison(client, runs));
    const compare = (/** @type {M.ChallengeEntry} */ one) =>
      !runs.includes(one) && button(t("Compare"), () => (chosen = one.player), "chip");
    const verdict = h(
      "section.box.felt.centred.challenge",
      h("h1", rival ? duelWords(mine, rival) : scoreOf(mine)),
      rival ? faceOff(mine, rival) : h("p", waitingWords(challenge, client.connection.now())),
      rival && !rival.hidden && h("p.good", recordAgainst(nameOf(rival), rival.versus)),
      mainButtons(nextSteps(rival)),
    );
    const standings =
      challenge.total > 1 &&
      sectionWith(t("The table"), closing(), table(challenge, client.player, compare));
    const looks = sectionWith(
      rival ? t("Side by side") : t("Your run"),
      mine.race && link(url("retry", { race: mine.race }), t("Same deal again"), "chip"),
      comparisons.get(key)?.(),
    );
    return twoColumns([otherNews(), verdict, standings], [looks, recovery?.()]);
  }

  function show() {
    const title = challenge.rated ? t("Quick match") : t("Challenge");
    const hasRun = challenge.attempt === "finished";
    if (hasRun && challenge.sender === client.player) offerNotifications();
    context.show(title, hasRun ? "spread" : "sheet", () => {
      const mine = entryOf(challenge, client.player);
      return hasRun && mine ? outcome(mine) : [invitation(), otherNews()];
    });
  }

  const closing = () =>
    !challenge.rated && h("small.faint", closingWords(challenge, client.connection));

  show();
  client.listen((event) => {
    const isNews = event?.type === "challenge_news" && event.challenge === challenge.challenge;
    if (isNews || event?.type === "welcome" || event?.type === "race_over") refresh();
  }, signal);
  document.addEventListener("visibilitychange", refresh, { signal });
  every(LOOK_MS, signal, () => challenge.sender_is_playing && refresh());
}

/** What lies ahead for someone who has no run in it. @param {M.Challenge} challenge @param {string} you @param {number} now */
function prospect(challenge, you, now) {
  if (challenge.attempt === "running") return t("Your clock is running.");
  if (now >= challenge.closes_at_ms) return t("This challenge has closed.");
  if (challenge.full) return t("This challenge is full. You can still play its deal, on no table.");
  return challenge.sender === you ? t("You have yet to play it yourself.") : dareWords(challenge);
}

/** @param {M.Challenge} challenge @param {Client} client */
function termsOf(challenge, client) {
  const { variant, lifelines, time_limit_s, custom } = challenge;
  const terms = [
    t("The same deal, one attempt"),
    variant !== "base" && gameName(variant),
    t("{time} on the clock", { time: clock(time_limit_s * 1000) }),
    lifelines > 0 && t("{count} lifeline", "{count} lifelines", { count: lifelines }),
    custom && t("A deal that a player chose"),
    closingWords(challenge, client.connection),
  ];
  return terms.filter(Boolean).join(" · ");
}

/** For a player whose run is the only one. @param {M.Challenge} challenge @param {number} now */
function waitingWords(challenge, now) {
  if (challenge.rated) {
    return challenge.waiting
      ? t("Your run waits for a rival. You will be told how it went.")
      : t("This run was not matched, so it is unrated.");
  }
  if (now >= challenge.closes_at_ms) return t("This challenge closed before anyone else raced it.");
  const sender = { name: nameOf(senderOf(challenge)) };
  if (challenge.sender_is_playing) return t("{name} is still playing.", sender);
  if (challenge.to && challenge.declined)
    return t("{name} declined your challenge.", { name: nameOf(challenge.to) });
  if (challenge.to)
    return t("It is {name}'s turn, and they have been told.", { name: nameOf(challenge.to) });
  return t("Whoever opens your link races this run. You will be told how they did.");
}

/** @param {M.ChallengeEntry} mine @param {M.ChallengeEntry} rival */
function faceOff(mine, rival) {
  /** @param {M.ChallengeEntry} one @param {M.ChallengeEntry} other */
  const side = (one, other) =>
    h(
      "div.centred",
      { class: one.place < other.place && "ahead" },
      avatar(one),
      h("b", one === mine ? t("You") : nameOf(one)),
      h("span", scoreOf(one)),
      one.left === other.left && one.ms > 0 && h("small.faint", raceTime(one.ms)),
    );
  return h("div.face-off", side(mine, rival), side(rival, mine));
}

/** @param {M.Challenge} challenge @param {string} you @param {(one: M.ChallengeEntry) => Child} [compare] */
function table({ entries, rated }, you, compare) {
  /** @param {M.ChallengeEntry} one */
  const change = ({ rating_change }) =>
    typeof rating_change === "number" ? signed(rating_change) : "–";
  return resultsTable(t("The table"), entries, you, [
    ["#", (one) => one.place],
    [t("Player"), (one) => h("div.named", avatar(one), who(one, you, entries)), "wide"],
    ...scoreColumns(),
    rated === true && [t("Rating"), change, "end"],
    compare !== undefined && entries.length > 2 && [t("Runs"), compare, "end"],
  ]);
}
