// A race at one moment: the standings, one or two large boards, and the chart.

/** @import { Standing, Timeline } from "../net/timeline.js" */
import { BoardView } from "../board/board_view.js";
import { face, isRed } from "../board/card_art.js";
import { boardOutline, miniPyramid } from "../board/pictures.js";
import { avatar, colourOf, pen } from "../ui/avatars.js";
import { listRow } from "../ui/components.js";
import { h } from "../ui/dom.js";
import { t } from "../ui/sentences.js";
import { cardName, lifelineMarks, statusWord, who } from "../ui/words.js";
import { chart, swatch } from "./chart.js";
import { captionAt, turningPoints } from "./story.js";

/** @typedef {Somebody & {left: number, ms?: number, status: string, level?: string | null, away?: boolean, removed?: boolean, forfeit?: string | null, lifelines?: number | null, lifelines_spent?: number}} Racer With how they stand at the end, or now. */
/** @typedef {Racer & Standing & {left: number, place: number, allLifelines: number}} Runner Its `place` is 0 if it has none to show. */
/** @typedef {{racers: Racer[], timeline: Timeline, cards: number, you: string, lifelines?: number, isOver?: boolean}} Race */
/**
 * Without `upTo`, all that is known is shown. `length` is that of a replay. A race that `isPart` of
 * a larger round shows no places and no lead, and may have the round's `ranks` in place of its own.
 * @typedef {{upTo?: number, length?: number, ranks?: Child, isPart?: boolean}} Extent
 */

// The large boards change no sooner than this, and stay this long on a leader who has finished.
const HOLD_MS = 2500;
const FEW = 4;
const roomy = matchMedia("(min-aspect-ratio: 11/10) and (min-height: 480px)");

export class RaceView {
  /** The player whom the viewer has chosen to follow. @type {string | null} */
  picked = null;
  /** The large boards, whose cards animate. @type {{player: string, table: BoardView, frame?: Standing["frame"]}[]} */
  #boards = [];
  #changedAt = -Infinity;

  /** @param {Race} race @param {number} ms The clock. @param {Extent} [extent] */
  view(race, ms, { upTo = Infinity, length, ranks, isPart } = {}) {
    const runners = runnersAt(race, upTo, length !== undefined);
    const ranked = [...runners].sort((a, b) => a.place - b.place);
    for (const one of isPart ? runners : []) one.place = 0;
    // Someone who is watching their own race has finished, and wants to see the others.
    const others = ranked.filter((one) => one.player !== race.you || one.player === this.picked);
    const hasOthers = length === undefined && others.some((one) => one.frame);
    const large = this.#chooseLarge(hasOthers ? others : ranked, ms, runners.length === 2);
    this.#boards = large.map((runner, at) => this.#boardOf(runner, at));
    const isFaint = (/** @type {Runner} */ one) =>
      runners.length > FEW && !(large.length ? large.includes(one) : ranked.indexOf(one) < FEW);
    const lines = runners.map((runner) => ({ ...runner, isFaint: isFaint(runner) }));
    const panels = large.map((runner, at) =>
      h(
        "div",
        { class: isLeader(runner, ranked) ? "panel leading" : "panel", key: runner.player },
        heading(runner, ranked, race.you),
        this.#boards[at].table.element,
      ),
    );
    const rows = ranked.map((runner) => this.#row(runner, ranked, race, large.includes(runner)));
    // A live race's clock stops at its end, and only the finish is worth leaving up.
    const only = isPart ? "loss" : race.isOver && length === undefined && "finish";
    const points = turningPoints(race).filter((one) => !only || one.kind === only);
    const caption = captionAt(points, ms);
    const isDuel = runners.length === 2 && large.length === 2 && !ranks;
    const traits = {
      class: `show ${isDuel ? "duel" : ""} ${large.length ? "" : "boardless"}`,
      "data-racers": runners.length > FEW * 2 ? "many" : runners.length > FEW ? "some" : "few",
    };
    const hasBegun = runners.some((one) => one.discards.length > 0);
    return h(
      "div",
      traits,
      h("div.boards", panels),
      ranks || h("ol.ranks", { "aria-label": t("Standings") }, rows),
      hasBegun && h("div.plot", chart(lines, race.cards, ms, length)),
      caption && h(`p.caption.of-${caption.kind}`, { key: caption.ms }, caption.words),
    );
  }

  /** Follow one player, or with null the lead. @param {string | null} player */
  pick(player) {
    [this.picked, this.#changedAt] = [player, -Infinity];
  }

  /** @param {Runner} runner @param {number} at */
  #boardOf({ player, frame }, at) {
    const before = this.#boards[at]?.player === player ? this.#boards[at] : undefined;
    const table = before?.table ?? new BoardView();
    if (frame && frame !== before?.frame) {
      table.show(frame.board);
      table.markTaken(frame.before);
    }
    return { player, table, frame };
  }

  /** The one picked, and then the best who are worth watching. @param {Runner[]} ranked @param {number} ms @param {boolean} isDuel */
  #chooseLarge(ranked, ms, isDuel) {
    const visible = ranked.filter((one) => one.frame);
    const isOver = (/** @type {Runner} */ one) =>
      one.status !== "playing" && (one !== ranked[0] || ms > (one.frame?.ms ?? 0) + HOLD_MS);
    const merit = (/** @type {Runner} */ one) =>
      one.player === this.picked ? 2 : isOver(one) ? 0 : 1;
    const most = roomy.matches || isDuel ? 2 : 1;
    const wanted = visible.sort((a, b) => merit(b) - merit(a)).slice(0, most);
    const shown = this.#boards.map((board) => visible.find((one) => one.player === board.player));
    if (shown.length !== wanted.length || shown.includes(undefined)) return wanted;
    if (performance.now() < this.#changedAt + HOLD_MS) return /** @type {Runner[]} */ (shown);
    // A board that stays keeps its side of the screen.
    const coming = wanted.filter((one) => !shown.includes(one));
    if (coming.length) this.#changedAt = performance.now();
    return shown.map(
      (one) => /** @type {Runner} */ (one && wanted.includes(one) ? one : coming.shift()),
    );
  }

  /** @param {Runner} runner @param {Runner[]} ranked @param {Race} race @param {boolean} isLarge */
  #row(runner, ranked, { you, cards }, isLarge) {
    const { player, frame, left } = runner;
    const parts = [
      h("b.place", runner.place || ""),
      h("span.named", swatch(runner, ranked), who(runner, you, ranked)),
      frame ? boardOutline(frame.board) : miniPyramid(left, cards),
      cardsLeft(left),
      outlook(runner),
    ];
    const traits = rowTraits(runner, cards, isLeader(runner, ranked), ranked);
    const onclick = () => this.pick(this.picked === player ? null : player);
    const marks = { "aria-pressed": String(this.picked === player), "data-large": isLarge };
    if (!frame) return listRow(player, h("div", traits, parts));
    return listRow(player, h("button", { type: "button", onclick, ...traits, ...marks }, parts));
  }
}

/** Of a row of `.ranks`, which fills with its racer's colour as their cards go. @param {{player: string, left: number}} one @param {number} cards @param {boolean} leads @param {{player: string}[]} racers */
export function rowTraits({ player, left }, cards, leads, racers) {
  const done = Math.max(0, cards - left) / cards;
  return { class: leads ? "row leading" : "row", "--done": done, ...pen(colourOf(player, racers)) };
}

/** @param {number} left */
export const cardsLeft = (left) => [
  h("b", { "aria-hidden": "true", translate: "no" }, left),
  h("span.unseen", t("{left} left", { left })),
];

/** What stands above a large board. @param {Runner} runner @param {Runner[]} ranked @param {string} you */
function heading(runner, ranked, you) {
  const left = runner.frame?.board.left ?? runner.left; // more than the score, once it has gone back
  const took = (runner.frame?.removed ?? []).slice(0, 4).map((card) => {
    const words = { role: "img", "aria-label": t("Took the {card}", { card: cardName(card) }) };
    const traits = { class: isRed(card) ? "took red" : "took", key: card, ...words };
    return h("span", traits, face(card).slice(0, 2));
  });
  return h(
    "div.heading",
    h("h2.named", avatar(runner, ranked), who(runner, you, ranked)),
    h(
      "p.score",
      h("b", t("{left} left", { left })),
      left > runner.left && h("span.faint", t("best {left}", { left: runner.left })),
    ),
    outlook(runner),
    h("p.last-move", took),
  );
}

/** @param {Race} race @param {number} upTo @param {boolean} isReplay @returns {Runner[]} */
function runnersAt({ racers, timeline, lifelines: allLifelines = 0 }, upTo, isReplay) {
  const runners = racers.map((racer) => {
    const [then, end] = [upTo, Infinity].map((ms) => timeline.at(racer.player, ms));
    // Resigning is not timed, so a replay shows it from that player's last move.
    const hasResigned = isReplay && racer.status === "resigned" && then.frame === end.frame;
    const isEnd = upTo === Infinity;
    const isOver = isEnd || hasResigned;
    const status = isOver ? racer.status : (then.frame?.board.status ?? "playing");
    const forfeit = isOver ? (racer.removed ? "removed" : racer.forfeit) : null;
    const left = isEnd ? racer.left : (then.left ?? racer.left);
    const spentNow = racer.lifelines_spent ?? allLifelines - (racer.lifelines ?? allLifelines);
    const spent = isEnd ? spentNow : then.spent;
    return { ...racer, ...then, left, status, forfeit, spent, allLifelines, place: 0 };
  });
  for (const one of runners) {
    const isAhead = (/** @type {Runner} */ other) =>
      (Number(!one.forfeit) - Number(!other.forfeit) ||
        other.left - one.left ||
        other.ms - one.ms) < 0;
    one.place = runners.filter(isAhead).length + 1;
  }
  return runners;
}

/** Nobody leads in a tie. @param {Runner} runner @param {Runner[]} ranked */
function isLeader(runner, ranked) {
  return runner === ranked[0] && ranked[1]?.place > 1;
}

/** How a run ended, or else the solver's verdict on it. @param {Runner} runner */
function outlook(runner) {
  const { spent, allLifelines } = runner;
  const [kind, sign, words] = verdictOn(runner);
  return h(
    `span.outlook.${kind}`,
    { title: words },
    h("span", { "aria-hidden": "true" }, sign),
    h("span.words", words),
    allLifelines > 0 && lifelineMarks(allLifelines - spent, allLifelines),
  );
}

/** A class, a sign and its words. @param {Runner} runner */
function verdictOn({ status, forfeit, away, outlooks, frame }) {
  if (forfeit) return ["over", "■", forfeit === "removed" ? t("removed") : t("forfeited")];
  if (status === "cleared") return ["win", "★", t("Cleared")];
  if (status !== "playing") return ["over", "■", statusWord(status)];
  if (frame?.board.rewinding) return ["loss", "↶", t("Going back")];
  if (away) return ["over", "…", t("away")];
  /** @type {Record<string, string[]>} */
  const verdicts = {
    win: ["win", "✓", t("Can clear")],
    loss: ["loss", "✕", t("Cannot clear")],
    unknown: ["over", "?", t("Unclear")],
  };
  return verdicts[outlooks.at(-1)?.verdict ?? ""] ?? ["none", "", ""];
}
