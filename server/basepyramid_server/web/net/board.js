// A board as its player knows it, and what their unanswered moves will make of it. The protocol's
// prediction.py does the same, and one set of cases holds both to the server's rules.

/** @typedef {{action: "pair" | "draw" | "recycle", cards?: string[]}} Move */
/** @typedef {(string | null)[]} Cards Null is a card that has not been shown. */
/**
 * `seen` has every buried card. `unsure` is set once an unanswered move has turned up a new card,
 * which may be a King that leaves by itself, so that the counts may be too high.
 * @typedef {M.Board & {seen: M.Seen, openStock: boolean, unsure: boolean}} KnownBoard
 */

export const RANKS = "A23456789TJQK";
export const PAIR_SUM = 13;
export const PASSES = 3;
export const DECK = 52;
const KINGS = 4;

/** @param {string} card */
export const value = (card) => RANKS.indexOf(card[0]) + 1;

/** @param {M.Board} board @param {M.Diff} diff @returns {M.Board} */
export function apply(board, diff) {
  const { seq, stock, waste, pass, left, status, removed, rewinding, why_stuck } = diff;
  const { rewound_to, mistake, reason, reason_cards, undecided, why_stuck: _, ...rest } = board;
  const moved = { seq, stock, waste, pass, left, status, tableau: without(board, removed) };
  return { ...rest, ...moved, ...(rewinding && { rewinding, why_stuck }) };
}

/** @param {M.Board} board @param {number} slot */
export function isExposed({ tableau, layout }, slot) {
  return tableau[slot] !== null && !layout[slot].covered_by.some((over) => tableau[over]);
}

/** Whether a slot neither covers nor is covered. @param {M.Board} board @param {number} slot */
export function isBase({ layout }, slot) {
  return !layout[slot].covered_by.length && !layout.some((s) => s.covered_by.includes(slot));
}

/** The stock, and then each waste pile. @param {M.Board} board */
export const pilesOf = ({ stock, waste }) => [stock, ...waste];

/** @param {M.Board} board */
export function exposed(board) {
  const free = board.tableau.filter((_, slot) => isExposed(board, slot));
  return [...free, ...pilesOf(board).map((pile) => pile.top)].filter((card) => card !== null);
}

/** @param {M.Board} board */
export function canRecycle({ stock, waste, pass }) {
  return !stock.count && pass < PASSES && waste.some((pile) => pile.count);
}

/** @param {M.Board} board @param {boolean} openStock @returns {KnownBoard} */
export function know(board, openStock) {
  const { stock, waste } = board.seen ?? { stock: [], waste: board.waste.map(() => []) };
  /** The last so many, with unknown ones before them. @type {(cards: Cards, count: number) => Cards} */
  const last = (cards, count) => [...Array(count).fill(null), ...cards].slice(cards.length);
  const seen = {
    stock: last(stock, board.stock.count).map((card, at) => (!at && board.stock.top) || card),
    waste: board.waste.map(({ top, count }, n) =>
      top ? last([...less(waste[n], [top]), top], count) : [],
    ),
  };
  return { ...board, seen, openStock, unsure: false };
}

/** Follow the server's answer to a move. @param {KnownBoard} known @param {M.Diff} diff */
export function follow(known, diff) {
  const turned = diff.pass > known.pass ? recycled(known.seen) : known.seen;
  const seen = seenWithout(turned, diff.removed);
  return know({ ...apply(known, diff), seen }, known.openStock);
}

/**
 * The board after a move. A card that it turns up for the first time is null.
 * @param {KnownBoard} known @param {Move} move @returns {KnownBoard}
 */
export function predict(known, { action, cards = [] }) {
  let { seen, tableau, pass } = known;
  if (action === "pair") {
    seen = seenWithout(seen, cards);
    for (let gone = cards; gone.length; gone = exposed({ ...known, tableau }).filter(isKing)) {
      tableau = without({ ...known, tableau }, gone);
    }
  } else if (action === "draw") {
    const { stock } = seen;
    const waste = seen.waste.map((pile, n) => [...pile, ...stock.slice(n, n + 1)]);
    seen = { stock: stock.slice(waste.length), waste };
  } else if (canRecycle(known)) [seen, pass] = [recycled(seen), pass + 1];

  // In some games only the tableau counts, which shows in `left` while there are other cards.
  const tableauOnly = known.left === known.tableau.filter(Boolean).length;
  const others = tableauOnly ? 0 : seen.stock.length + seen.waste.flat().length;
  const turnedUp = known.openStock ? [seen.stock[0]] : seen.waste.map((pile) => pile.at(-1));
  return {
    ...known,
    seen,
    tableau,
    pass,
    seq: known.seq + 1,
    left: tableau.filter(Boolean).length + others,
    stock: { top: (known.openStock && seen.stock[0]) || null, count: seen.stock.length },
    waste: seen.waste.map((pile) => ({ top: pile.at(-1) ?? null, count: pile.length })),
    unsure: known.unsure || (pass === 1 && turnedUp.includes(null)),
  };
}

/** Whether all that seems to be left of the stock could be Kings that have gone. @param {KnownBoard} known */
export function stockMayBeEmpty({ unsure, openStock, stock, tableau }) {
  const unplaced = KINGS - tableau.filter(isKing).length;
  return unsure && openStock && stock.count > 0 && stock.count <= unplaced;
}

/** @param {string | null} card */
const isKing = (card) => card !== null && value(card) === PAIR_SUM;

/** @param {Cards} pile @param {Cards} cards */
const less = (pile, cards) => pile.filter((card) => !cards.includes(card));

/** @param {M.Seen} seen @param {string[]} cards @returns {M.Seen} */
function seenWithout({ stock, waste }, cards) {
  return { stock: less(stock, cards), waste: waste.map((pile) => less(pile, cards)) };
}

/** @param {M.Seen} seen @returns {M.Seen} */
function recycled({ waste }) {
  return { stock: [...waste].reverse().flat(), waste: waste.map(() => []) };
}

/** @param {M.Board} board @param {string[]} cards */
function without(board, cards) {
  return board.tableau.map((card) => (card && cards.includes(card) ? null : card));
}
