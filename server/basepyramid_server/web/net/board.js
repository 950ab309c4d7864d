// The visible side of a board. The only rule here is that a pair makes 13.

/** @import * as M from "../messages.js" */

/** @typedef {{action: "pair" | "draw" | "recycle", cards?: string[]}} Move */

export const RANKS = "A23456789TJQK";
export const PAIR_SUM = 13;
export const PASSES = 3;

/** @param {string} card */
export const value = (card) => RANKS.indexOf(card[0]) + 1;

/** @param {M.Board} board @param {M.Diff} diff @returns {M.Board} */
export function apply(board, { seq, stock, waste, pass, left, status, removed }) {
  return { ...board, seq, stock, waste, pass, left, status, tableau: without(board, removed) };
}

/** @param {M.Board} board @param {number} slot */
export function isExposed({ tableau, layout }, slot) {
  return tableau[slot] !== null && !layout[slot].covered_by.some((over) => tableau[over]);
}

/** Whether a slot neither covers nor is covered. @param {M.Board} board @param {number} slot */
export function isBase({ layout }, slot) {
  return !layout[slot].covered_by.length && !layout.some((s) => s.covered_by.includes(slot));
}

/** @param {M.Board} board */
export function exposed(board) {
  const free = board.tableau.filter((_, slot) => isExposed(board, slot));
  return [...free, board.stock.top, ...board.waste.map((pile) => pile.top)].filter(
    (card) => card !== null,
  );
}

/** @param {M.Board} board */
export function canRecycle({ stock, waste, pass }) {
  return !stock.count && pass < PASSES && waste.some((pile) => pile.count);
}

/**
 * A guess to show until the server answers. A pile's new top is unknown, and Kings stay.
 * @param {M.Board} board @param {Move} move @returns {M.Board}
 */
export function predict(board, { action, cards = [] }) {
  const after = { ...board, seq: board.seq + 1 };
  const hidden = (/** @type {number} */ count) => ({ top: null, count });
  if (action === "pair") {
    const [stock, ...waste] = [board.stock, ...board.waste].map((pile) =>
      pile.top && cards.includes(pile.top) ? hidden(pile.count - 1) : pile,
    );
    return { ...after, stock, waste, tableau: without(board, cards), left: board.left - 2 };
  }
  if (action === "draw" && board.stock.count) {
    const { top, count } = board.stock;
    const waste = board.waste.map((pile, n) => (n < count ? { top, count: pile.count + 1 } : pile));
    return { ...after, stock: hidden(Math.max(0, count - waste.length)), waste };
  }
  if (action === "recycle" && canRecycle(board)) {
    const stock = hidden(board.waste.reduce((sum, pile) => sum + pile.count, 0));
    return { ...after, stock, waste: board.waste.map(() => hidden(0)), pass: board.pass + 1 };
  }
  return after;
}

/** @param {M.Board} board @param {string[]} cards */
function without(board, cards) {
  return board.tableau.map((card) => (card && cards.includes(card) ? null : card));
}
