// A tournament's address: its rounds as they are dealt, and between them where it stands.

import { rules } from "../board/rules.js";
/** @import * as M from "../messages.js" */
/** @import { Client } from "../net/client.js" */
/** @import { PageContext } from "../app/router.js" */
/** @import { Screen } from "../room/room_page.js" */
import { tidyCode } from "../net/codes.js";
import { recoveryOffer } from "../player/account.js";
import { NameField, needsName } from "../player/naming.js";
import { linkBox, publicLink } from "../room/invitation.js";
import { race } from "../room/race.js";
import { outcomeWords } from "../room/room_words.js";
import { button, every, fill, h, link, url, within } from "../ui/legacy.js";
import { attempt, copy, dialog } from "../ui/notices.js";
import { count, unrankedWords } from "../ui/words.js";
import { entrantButton, organiserButtons } from "./organiser.js";
import { LiveStandings, podium, roundLeaders, runWords, standingsTable } from "./standings.js";
import { points, stageWords, termsLine } from "./tournament_words.js";

const ROWS = 20;

/** @param {PageContext} context */
export async function tournamentPage(context) {
  const { client, signal } = context;
  const tournament = tidyCode(context.name);
  const it = await client.ask("follow_tournament", { tournament, play: true });
  // Opening it here takes a running round from another device.
  if (it.entered && it.stage === "running" && tournament !== it.watch_code)
    await client.ask("join_tournament", { tournament });

  /** @type {{name: string, stop: AbortController, update: ReturnType<Screen>} | undefined} */
  let shown;
  /** @param {M.Event | null} event */
  function draw(event) {
    const { room, me } = client.state;
    const isRacing = room?.tournament && client.seated && me?.status === "playing";
    const name = isRacing ? room.race : "overview";
    if (shown?.name !== name) {
      shown?.stop.abort();
      const stop = within(signal);
      shown = { name, stop, update: (isRacing ? race : overview)(context, stop.signal) };
    }
    shown.update(/** @type {M.Room} */ (room), event);
  }
  signal.throwIfAborted();
  client.listen(draw, signal);
  draw(null);
}

/** @type {Screen} */
function overview(context, signal) {
  const { client } = context;
  const first = /** @type {M.Tournament} */ (client.tournament);
  const { tournament } = first;
  const knowsCode = tournament !== first.watch_code;
  const [terms, stage] = [h("p", "faint"), h("p", "big")];
  const [status, next, result] = [
    h("p", { role: "status" }),
    h("div", "actions next"),
    h("div", "leaders"),
  ];
  const [powers, links, table, own, foot] = [
    h("div"),
    h("div"),
    h("section", "box"),
    h("div"),
    h("div", "actions"),
  ];
  const name =
    needsName(client) &&
    !first.entered &&
    !first.generated_names &&
    first.stage !== "finished" &&
    knowsCode
      ? new NameField(client, signal)
      : null;
  const standings = new LiveStandings(client, signal, ROWS, draw);
  /** How many rounds this player has begun, at their own pace. @type {number | null} */
  let begun = null;
  if (first.pace === "own") attempt(client.ask("follow_tournament", { tournament, play: true }));

  context.show(
    first.name,
    "sheet",
    h("div", {}, h("h1", {}, h("bdi", {}, first.name)), terms),
    h("section", "box centred", stage, status, name?.element, next, result),
    powers,
    table,
    own,
    links,
    first.stage === "waiting" &&
      h("section", "box", h("h2", {}, "How to play"), rules(first.variant)),
    first.stage === "finished" && first.entered && recoveryOffer(client),
    foot,
  );

  async function enter() {
    if (name && !(await name.settle())) return;
    await client.ask("join_tournament", { tournament });
    name?.element.remove();
  }
  async function leave() {
    const words = h(
      "p",
      {},
      "You keep any points, and are dealt no more rounds until you open it again.",
    );
    if (!(await dialog("Leave the tournament?", words, "Leave"))) return;
    await client.ask("leave_tournament", { tournament });
    context.go("");
  }

  /** @param {M.Tournament} it */
  function nextSteps(it) {
    if (it.stage === "finished") return [link("tournaments", "More tournaments")];
    const isOpen =
      it.pace === "own" &&
      it.stage === "running" &&
      client.connection.now() < (it.closes_at_ms ?? 0);
    const deal = () => attempt(client.ask("next_deal", { tournament }));
    return [
      !it.entered &&
        knowsCode &&
        !it.locked &&
        button("Enter", () => attempt(enter()), it.organiser === client.player ? "" : "primary"),
      it.entered &&
        isOpen &&
        begun !== null &&
        begun < it.rounds &&
        button(`Play round ${begun + 1}`, deal, "primary"),
      it.round_starts_at_ms && link(`projector/${it.watch_code}`, "Watch the leaders"),
    ];
  }

  /** @param {M.Tournament} it @param {M.Standings} page */
  function drawTable(it, page) {
    const find = (/** @type {string} */ player) => () =>
      standings.page?.entries.find((one) => one.player === player);
    const more =
      it.organiser === client.player
        ? (/** @type {M.Placing} */ one) => entrantButton(client, one.player, find(one.player))
        : undefined;
    const isOffPage = page.me && !page.entries.some((one) => one.player === client.player);
    const turn = (/** @type {string} */ label, /** @type {number} */ by) =>
      button(
        label,
        () => Object.assign(standings, { offset: Math.max(0, standings.offset + by) }),
        "chip",
      );
    const isProvisional = it.pace === "own" && it.stage === "running";
    fill(
      table,
      h(
        "div",
        "between",
        h("h2", {}, isProvisional ? "Standings so far" : it.round ? "Standings" : "Entrants"),
        h("small", "faint", count(it.entrants, "entrant")),
      ),
      page.total
        ? standingsTable(
            isOffPage && page.me ? [...page.entries, page.me] : page.entries,
            it,
            client.player,
            more,
          )
        : h("p", "faint", "Nobody yet."),
      h(
        "div",
        "actions",
        standings.offset > 0 && turn("Higher", -ROWS),
        standings.offset + ROWS < page.total && turn("Lower", ROWS),
        it.round > 0 &&
          h(
            "a",
            {
              href: url(`api/tournament/${tournament}.csv`),
              download: "standings.csv",
              class: "chip",
            },
            "Save as CSV",
          ),
      ),
    );
    const best = it.next_round_at_ms ? roundLeaders(page, it) : [];
    fill(
      result,
      it.stage === "finished" && !standings.offset && podium(page.entries),
      best.length > 0 && h("ul", { class: "rows", "aria-label": "Best of the round" }, best),
    );
    fill(
      own,
      page.me?.rounds.some(Boolean) &&
        h("section", "box", h("h2", {}, "Your rounds"), ownRounds(page.me)),
    );
  }

  function draw() {
    const it = client.tournament;
    if (it?.tournament !== tournament) return;
    const isOpen = it.stage !== "finished";
    fill(terms, termsLine(it));
    fill(stage, stageWords(it, client.connection.now()));
    fill(status, ownWords(client, it, standings.page?.me ?? null, knowsCode));
    fill(next, nextSteps(it));
    fill(
      powers,
      it.organiser === client.player &&
        h(
          "section",
          "box",
          h("h2", {}, "You organise this"),
          h("div", "actions", organiserButtons(client, it)),
        ),
    );
    const watch = button(
      "Copy watch-only link",
      () => copy(publicLink(client, `projector/${it.watch_code}`)),
      "chip",
    );
    fill(
      links,
      isOpen &&
        knowsCode &&
        linkBox("This tournament's link", publicLink(client, `t/${tournament}`), [watch]),
    );
    fill(foot, it.entered && isOpen && button("Leave", () => attempt(leave()), "chip"));
    if (standings.page) drawTable(it, standings.page);
  }
  every(500, signal, draw);

  return (_, event) => {
    if (event?.type === "tournament") begun = event.dealt ?? begun;
    draw();
  };
}

/** Where this player stands, and what happens to them next. @param {Client} client @param {M.Tournament} it @param {M.Placing | null} me @param {boolean} knowsCode */
function ownWords({ state, field }, it, me, knowsCode) {
  if (!it.entered) {
    if (it.stage === "finished" || !knowsCode) return "";
    if (it.locked) return "It is locked to new entrants. You can watch.";
    return it.round_starts_at_ms && it.round === it.rounds
      ? "This is the last round."
      : "Everyone plays the same deals.";
  }
  if (it.stage === "waiting") return "You are in. Keep this page open.";
  const ending =
    state.room?.tournament && state.me ? `${outcomeWords(state.me.status) ?? ""} ` : "";
  if (it.round_starts_at_ms) {
    if (field?.place) return `${ending}You are #${field.place} of ${field.total} in this round.`;
    if (state.room?.round === it.round) return ending;
    return it.round < it.rounds
      ? "You play from the next round."
      : "The last round began without you.";
  }
  if (!me?.rounds.some(Boolean))
    return it.stage === "finished" ? "You played no round." : ending || "You are in.";
  const place = `#${me.place} of ${it.entrants}, with ${points(me.points)} points.`;
  if (it.stage === "finished") return `You came ${place}`;
  const run = it.pace === "together" ? me.rounds[it.round - 1] : null;
  return `${run?.place ? `You were #${run.place} in that round. ` : ending}You are ${place}`;
}

/** @param {M.Placing} me */
function ownRounds({ rounds }) {
  const rows = rounds.map(
    (run, at) =>
      run &&
      h(
        "li",
        {},
        h(
          "span",
          "grows",
          `${at + 1}. ${runWords(run)}, ${points(run.points)} points`,
          run.unranked && h("div", "faint", unrankedWords(run.unranked)),
        ),
        link(`replay/${run.race}`, "Replay", "chip"),
        run.left > 0 && link(`review/${run.race}`, "Review", "chip"),
      ),
  );
  return h("ul", "rows", rows);
}
