// A race at one moment: the standings, one or two large boards, and the chart.

/** @import * as M from "../messages.js" */
/** @import { Standing, Timeline } from "../net/timeline.js" */
/** @import { Somebody } from "../ui/words.js" */
import { BoardView } from "../board/board_view.js";
import { face } from "../board/card_art.js";
import { fill, h, svg } from "../ui/legacy.js";
import { cardName, lifelineMarks, statusWord, who } from "../ui/words.js";
import { chart, swatch } from "./chart.js";

/** @typedef {Somebody & {left: number, status: string, away?: boolean, lifelines?: number | null, lifelines_spent?: number}} Racer With how they stand at the end, or now. */
/** @typedef {Racer & Standing & {left: number, seat: number, place: number, allLifelines: number}} Runner */
/** @typedef {{racers: Racer[], timeline: Timeline, cards: number, you: string, lifelines?: number}} Race */

// The large boards change no sooner than this, and stay this long on a leader who has finished.
const HOLD_MS = 2500;
const FEW = 4;
const wide = matchMedia("(min-aspect-ratio: 11/10)");
/** @type {Record<string, [string, string]>} */
const VERDICTS = {
  win: ["✓", "Can clear"],
  loss: ["✕", "Cannot clear"],
  unknown: ["?", "Unclear"],
};

/** @param {number} left @param {number} cards */
export function bar(left, cards) {
  return h("span", "bar", h("span", { "--done": Math.max(0, cards - left) / cards }));
}

export class RaceView {
  /** The player whom the viewer has chosen to follow. @type {string | null} */
  picked = null;
  #boards = h("div", "boards");
  #standings = h("ol", { class: "ranks", "aria-label": "Standings" });
  #chart = h("div", "plot");
  element = h("div", "show", this.#boards, this.#standings, this.#chart);
  /** @type {Panel[]} */
  #panels = [];
  #changedAt = -Infinity;
  #redraw = () => {};

  /**
   * @param {Race} race @param {number} ms The clock.
   * @param {{upTo?: number, length?: number}} [extent] Without `upTo`, all that is known is shown.
   */
  show(race, ms, { upTo = Infinity, length } = {}) {
    this.#redraw = () => this.show(race, ms, { upTo, length });
    const runners = runnersAt(race, upTo);
    const ranked = [...runners].sort((a, b) => a.place - b.place);
    const large = this.#chooseLarge(ranked, ms);
    this.element.dataset.racers =
      runners.length > FEW * 2 ? "many" : runners.length > FEW ? "some" : "few";
    this.element.classList.toggle("duel", runners.length === 2);
    this.element.classList.toggle("boardless", !large.length);
    for (const panel of this.#panels.splice(large.length)) panel.element.remove();
    large.forEach((runner, at) => {
      this.#panels[at] ??= new Panel(this.#boards);
      this.#panels[at].show(runner, ranked, race.you);
    });
    const isLarge = (/** @type {Runner} */ runner) => large.includes(runner);
    fill(
      this.#standings,
      ranked.map((runner) => this.#row(runner, ranked, race, isLarge(runner))),
    );
    const isFaint = (/** @type {Runner} */ one) =>
      runners.length > FEW && !(large.length ? isLarge(one) : ranked.indexOf(one) < FEW);
    const lines = runners.map((runner) => ({ ...runner, isFaint: isFaint(runner) }));
    fill(this.#chart, chart(lines, race.cards, ms, length));
  }

  /** Follow one player, or with null the lead. @param {string | null} player */
  pick(player) {
    [this.picked, this.#changedAt] = [player, -Infinity];
    this.#redraw();
  }

  /** The one picked, and then the best who are worth watching. @param {Runner[]} ranked @param {number} ms */
  #chooseLarge(ranked, ms) {
    const visible = ranked.filter((one) => one.frame);
    const isOver = (/** @type {Runner} */ one) =>
      one.status !== "playing" && (one !== ranked[0] || ms > (one.frame?.ms ?? 0) + HOLD_MS);
    const merit = (/** @type {Runner} */ one) =>
      one.player === this.picked ? 2 : isOver(one) ? 0 : 1;
    const most = wide.matches || ranked.length === 2 ? 2 : 1;
    const wanted = visible.sort((a, b) => merit(b) - merit(a)).slice(0, most);
    const shown = this.#panels.map((panel) => visible.find((one) => one.player === panel.player));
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
      h("b", "place", runner.place),
      h("span", "named", swatch(runner.seat), who(runner, you, ranked)),
      frame ? outline(frame.board) : bar(left, cards),
      h("span", "left", h("b", {}, left), h("span", "unseen", " left")),
      state(runner, true),
    ];
    const traits = { class: isLeader(runner, ranked) && "leading", "data-key": player };
    if (!frame) return h("li", {}, h("div", traits, parts));
    const onclick = () => this.pick(this.picked === player ? null : player);
    const marks = { "aria-pressed": String(this.picked === player), "data-large": isLarge };
    return h("li", {}, h("button", { type: "button", onclick, ...traits, ...marks }, parts));
  }
}

/** One large board. */
class Panel {
  player = "";
  #heading = h("div", "heading");
  #table = new BoardView();
  element = h("div", "panel", this.#heading, this.#table.element);
  /** @type {Standing["frame"]} */
  #frame;

  /** @param {HTMLElement} parent */
  constructor(parent) {
    parent.append(this.element);
  }

  /** @param {Runner} runner @param {Runner[]} ranked @param {string} you */
  show(runner, ranked, you) {
    const { frame, player } = runner;
    if (player !== this.player) {
      const old = this.#table.element;
      [this.player, this.#table, this.#frame] = [player, new BoardView(), undefined];
      old.replaceWith(this.#table.element);
    }
    const leads = isLeader(runner, ranked);
    const left = frame?.board.left ?? runner.left; // more than the score, once it has gone back
    this.element.classList.toggle("leading", leads);
    const took = (frame?.removed ?? []).slice(0, 4).map((card) =>
      h(
        "span",
        {
          class: `took ${"DH".includes(card[1]) ? "red" : ""}`,
          role: "img",
          "aria-label": `Took the ${cardName(card)}`,
        },
        face(card).slice(0, 2),
      ),
    );
    fill(
      this.#heading,
      h("h2", "named", swatch(runner.seat), who(runner, you, ranked)),
      h(
        "p",
        "score",
        h("b", {}, `${left} left`),
        left > runner.left && h("span", "faint", `best ${runner.left}`),
        leads && h("span", "leader", "Leader"),
      ),
      state(runner, false),
      h("p", "last-move", took),
    );
    if (frame && frame !== this.#frame) {
      this.#table.show(frame.board);
      this.#table.markTaken(frame.before);
    }
    this.#frame = frame;
  }
}

/** @param {Race} race @param {number} upTo @returns {Runner[]} */
function runnersAt({ racers, timeline, lifelines: allLifelines = 0 }, upTo) {
  const runners = racers.map((racer, seat) => {
    const then = timeline.at(racer.player, upTo);
    // Resigning has no time, so a run that is shown part-way has only its board's status.
    const status = upTo === Infinity ? racer.status : (then.frame?.board.status ?? "playing");
    const left = upTo === Infinity ? racer.left : (then.left ?? racer.left);
    const spentNow = racer.lifelines_spent ?? allLifelines - (racer.lifelines ?? allLifelines);
    const spent = upTo === Infinity ? spentNow : then.spent;
    return { ...racer, ...then, left, status, seat, spent, allLifelines, place: 0 };
  });
  for (const one of runners) {
    const ahead = runners.filter((other) => (other.left - one.left || other.ms - one.ms) < 0);
    one.place = ahead.length + 1;
  }
  return runners;
}

/** Nobody leads in a tie. @param {Runner} runner @param {Runner[]} ranked */
function isLeader(runner, ranked) {
  return runner === ranked[0] && ranked[1]?.place > 1;
}

/** How a run ended, or else the solver's verdict on it. @param {Runner} runner @param {boolean} brief */
function state({ status, away, outlooks, frame, spent, allLifelines }, brief) {
  const verdict = outlooks.at(-1)?.verdict ?? "";
  let [sign, words] = VERDICTS[verdict] ?? ["", ""];
  let kind = verdict;
  if (status === "cleared") [sign, words, kind] = ["★", "Cleared", "win"];
  else if (status !== "playing") [sign, words, kind] = ["■", statusWord(status), "over"];
  else if (frame?.board.rewinding) [sign, words, kind] = ["↶", "Going back", "loss"];
  else if (away) [sign, words, kind] = ["…", "away", "over"];
  return h(
    "span",
    { class: `outlook ${kind}`, title: words },
    h("span", { "aria-hidden": "true" }, sign),
    h("span", brief ? "words" : "", words),
    allLifelines > 0 && lifelineMarks(allLifelines - spent, allLifelines),
  );
}

/** A board too small to read, which shows how much of it has gone. @param {M.Board} board */
function outline({ tableau, layout }) {
  const places = (/** @type {boolean} */ isThere) =>
    layout
      .map(({ row, col }, slot) =>
        Boolean(tableau[slot]) === isThere ? `M${col} ${row * 1.5}h1.6v1.2h-1.6z` : "",
      )
      .join("");
  return svg(
    "svg",
    { class: "outline", viewBox: "0 0 13.6 11.7", "aria-hidden": "true" },
    svg("path", { d: places(false), opacity: 0.15 }),
    svg("path", { d: places(true) }),
  );
}
