// Every board of a race, with the leader marked, above the chart. For live races and replays.

import { BoardView } from "./board_view.js";
/** @import * as M from "../messages.js" */
/** @import { Somebody } from "./words.js" */
import { chart, swatch } from "./chart.js";
import { fill, h } from "./dom.js";
import { statusWord, who } from "./words.js";

/**
 * @typedef {Somebody & {left: number, status: string, board?: M.Board, discards?: M.Discards, away?: boolean}} Runner
 */

/** @param {number} left @param {number} cards */
export function bar(left, cards) {
  return h("span", "bar", h("span", { "--done": Math.max(0, cards - left) / cards }));
}

export class RaceView {
  #boards = h("div", "boards");
  #chart = h("div", "plot");
  element = h("div", "show", this.#boards, this.#chart);
  /** @type {Map<string, {panel: HTMLElement, heading: HTMLElement, body: HTMLElement, table: BoardView}>} */
  #panels = new Map();

  /** @param {Runner[]} runners @param {string} you @param {number} cards @param {number} ms @param {number} [length] */
  show(runners, you, cards, ms, length) {
    const leader = leaderOf(runners, ms);
    this.#boards.style.setProperty(
      "--across",
      String(runners.length <= 4 ? runners.length : Math.ceil(Math.sqrt(2 * runners.length))),
    );
    this.#boards.style.setProperty(
      "--down",
      String(runners.length <= 4 ? 1 : runners.length <= 10 ? 2 : 3),
    );
    runners.forEach((runner, seat) => {
      const { panel, heading, body, table } = this.#panel(runner.player);
      const { board } = runner;
      // A late board is headed by its own count, not the live one.
      const { left, status } = board && board.left !== runner.left ? board : runner;
      const note = status !== "playing" ? statusWord(status) : runner.away && "away";
      panel.classList.toggle("leading", runner === leader);
      fill(
        heading,
        h("h2", {}, swatch(seat), who(runner, you, runners)),
        h(
          "p",
          {},
          h("b", {}, `${left} left`),
          note && h("span", "note", note),
          runner === leader && h("span", "leader", "Leader"),
        ),
      );
      if (board) {
        if (!table.element.isConnected) body.replaceChildren(table.element);
        table.show(board);
      } else fill(body, bar(left, cards));
    });
    fill(
      this.#chart,
      chart(
        runners.map((runner) => runner.discards),
        cards,
        ms,
        length,
      ),
    );
  }

  /** @param {string} player */
  #panel(player) {
    let parts = this.#panels.get(player);
    if (!parts) {
      const [heading, body] = [h("div", "heading"), h("div")];
      parts = { panel: h("div", "panel", heading, body), heading, body, table: new BoardView() };
      this.#panels.set(player, parts);
      this.#boards.append(parts.panel);
    }
    return parts;
  }
}

/** As the standings would have it now; nobody, in a tie. @param {Runner[]} runners @param {number} now */
function leaderOf(runners, now) {
  const last = (/** @type {Runner} */ { discards, left }) =>
    discards?.ms[discards.left.indexOf(left)] ?? now;
  const order = (/** @type {Runner} */ a, /** @type {Runner} */ b) =>
    a.left - b.left || last(a) - last(b);
  const [first, second] = [...runners].sort(order);
  return second && order(first, second) ? first : null;
}
