// A lesson's or a puzzle's board. All its cards are known, so the page plays it with no server.

/** @import { Cards, KnownBoard } from "../net/board.js" */
import { canRecycle, exposed, know, PAIR_SUM, predict, value } from "../net/board.js";

/**
 * Cards are split by spaces, and "--" is one that has gone. The stock may hold no King.
 * @typedef {object} Position
 * @property {string[]} rows The pyramid from its top, down to the last row that has a card: four at most.
 * @property {string} base
 * @property {string} stock From its top.
 * @property {string} waste From its bottom.
 * @property {number} pass
 */

const ROWS = 7;

/** @param {string} text */
const cardsOf = (text) => text.match(/\S+/g)?.map((card) => (card === "--" ? null : card)) ?? [];

/** Each slot of the pyramid, and then of the base. */
const LAYOUT = Array.from({ length: ROWS + 1 }, (_, row) => {
  const width = Math.min(row + 1, ROWS);
  return Array.from({ length: width }, (_, place) => {
    const below = ((row + 1) * (row + 2)) / 2 + place;
    const covers = row < ROWS - 1 ? [below, below + 1] : [];
    return { row, col: ROWS - width + 2 * place, covered_by: covers };
  });
});

/** @param {string} name Tells this board from others. @param {Position} position */
export function boardOf(name, { rows, base, stock, waste, pass }) {
  const tableau = LAYOUT.flatMap((slots, row) => {
    const cards = cardsOf(row === ROWS ? base : (rows[row] ?? ""));
    return slots.map((_, place) => cards[place] ?? null);
  });
  return faceUpBoard(name, { tableau, stock: cardsOf(stock), waste: cardsOf(waste), pass });
}

/** @param {string} name @param {{tableau: Cards, stock: Cards, waste: Cards, pass: number}} position */
export function faceUpBoard(name, { tableau, stock, waste, pass }) {
  return know(
    {
      type: "board",
      race: name,
      player: "",
      seq: 0,
      tableau,
      layout: LAYOUT.flat(),
      stock: { top: stock[0] ?? null, count: stock.length },
      waste: [{ top: waste.at(-1) ?? null, count: waste.length }],
      seen: { stock, waste: [waste] },
      pass,
      left: tableau.filter(Boolean).length + stock.length + waste.length,
      status: "playing",
    },
    true,
  );
}

/** @param {string} text "draw", "recycle" or two cards. @returns {Move} */
export function moveOf(text) {
  if (text === "draw" || text === "recycle") return { action: text };
  return { action: "pair", cards: text.split(" ") };
}

/** Whether two moves are the same, whichever card was taken first. @param {Move} one @param {Move} other */
export function isSame(one, other) {
  const { action, cards = [] } = one;
  return action === other.action && cards.every((card) => other.cards?.includes(card));
}

/** Every move that the rules allow, pairs first. @param {KnownBoard} board @returns {Move[]} */
export function legalMoves(board) {
  const open = exposed(board);
  const pairs = open.flatMap((card, at) =>
    open
      .slice(at + 1)
      .filter((other) => value(card) + value(other) === PAIR_SUM)
      .map((other) => `${card} ${other}`),
  );
  const turns = board.stock.count ? ["draw"] : canRecycle(board) ? ["recycle"] : [];
  return [...pairs, ...turns].map(moveOf);
}

/**
 * A move from which the board can be cleared, if it has one. It tries every line, which suits only
 * boards of a dozen cards or so.
 * @param {KnownBoard} board @param {Set<string>} tried @returns {Move | undefined}
 */
export function winningMove(board, tried = new Set()) {
  const key = JSON.stringify([board.tableau, board.seen, board.pass]);
  if (tried.has(key)) return undefined;
  tried.add(key);
  return legalMoves(board).find((move) => {
    const after = predict(board, move);
    return !after.left || winningMove(after, tried);
  });
}
