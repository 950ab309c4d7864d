// Turns a player's taps and keys into moves. One that needs an unanswered move waits for it, in
// order. The terminal's board_input.py does the same, and one set of cases holds both.

/** @import { KnownBoard } from "./board.js" */
import {
  canRecycle,
  exposed,
  isBase,
  isExposed,
  PAIR_SUM,
  PASSES,
  pilesOf,
  stockMayBeEmpty,
  value,
} from "./board.js";

const MAX_WAITING = 100;
// Keys are named by what QWERTY has in their place. The slots that share a key cover one another,
// so at most one of them is exposed.
const PYRAMID_KEYS = "asdfghj";
const BASE_KEYS = "zxcvbnm";
const CARD_KEYS = [...PYRAMID_KEYS, ...BASE_KEYS, ..."kl"];

/**
 * `at` is a slot; a pile, where 0 is the stock; or a key. A `miss` is a drag that led nowhere.
 * @typedef {{kind: "slot" | "pile" | "key" | "draw" | "recycle" | "unpick" | "miss", at?: number | string}} Input
 * @typedef {"covered" | "no_card" | "sum" | "stock_empty" | "stock_left" | "last_pass" | "too_many" | "miss"} Fault
 * @typedef {{about: Fault, cards?: string[]}} Complaint Why an input did nothing.
 */

/** The input that a key gives, in a race or a lesson. @param {string} key @returns {Input | null} */
export function inputFor(key) {
  if (CARD_KEYS.includes(key)) return { kind: "key", at: key };
  if (key === " ") return { kind: "draw" };
  if (key === "r") return { kind: "recycle" };
  return key === "escape" ? { kind: "unpick" } : null;
}

/** @param {M.Board} board */
export function slotKeys(board) {
  return board.layout.map(({ row }, slot) => {
    const place = board.layout.slice(0, slot).filter((other) => other.row === row).length;
    return (isBase(board, slot) ? BASE_KEYS : PYRAMID_KEYS)[place];
  });
}

/** The stock's, then each waste pile's. Several piles take the missing base's. @param {M.Board} board */
export function pileKeys({ waste }) {
  return ["k", ...(waste.length === 1 ? "l" : BASE_KEYS.slice(0, waste.length))];
}

export class Inputs {
  /** @type {Input[]} */
  waiting = [];
  /** @type {string | null} */
  #picked = null;
  #board;
  #play;
  #complain;

  /** @param {() => KnownBoard | null} board @param {(move: Move) => void} play @param {(complaint: Complaint) => void} complain */
  constructor(board, play, complain) {
    this.#board = board;
    this.#play = play;
    this.#complain = complain;
  }

  get picked() {
    const board = this.#board();
    return board && this.#picked && exposed(board).includes(this.#picked) ? this.#picked : null;
  }

  /** @param {Input[]} waiting @param {string | null} picked */
  reset(waiting = [], picked = null) {
    [this.waiting, this.#picked] = [waiting, picked];
  }

  /** @param {Input} input */
  add(input) {
    if (this.waiting.length >= MAX_WAITING) this.#complain({ about: "too_many" });
    else this.waiting.push(input);
    this.run();
  }

  /** Carry out all that can be. Call it whenever the server has answered. */
  run() {
    for (let board = this.#board(); board && this.waiting.length; board = this.#board()) {
      const input = located(board, this.waiting[0]);
      if (mustWait(board, input)) return;
      this.waiting.shift();
      const fault = this.#carryOut(board, input);
      if (fault) this.#complain({ about: fault });
    }
  }

  /**
   * A move that is plainly wrong is not sent: refused, it would take those behind it down too.
   * @param {KnownBoard} board @param {Input} input @returns {Fault | null}
   */
  #carryOut(board, { kind, at }) {
    if (kind === "key") return "no_card";
    if (kind === "miss") return "miss";
    if (kind === "slot" || kind === "pile") {
      const n = Number(at);
      const card = kind === "slot" ? board.tableau[n] : pilesOf(board)[n].top;
      if (!card) return kind === "pile" ? "no_card" : null;
      if (kind === "slot" && !isExposed(board, n)) return "covered";
      this.#pick(card);
      return null;
    }
    if (kind === "draw" && !board.stock.count) return "stock_empty";
    if (kind === "recycle" && !canRecycle(board)) {
      if (board.pass === PASSES) return "last_pass";
      return board.stock.count ? "stock_left" : "stock_empty";
    }
    this.#picked = null;
    if (kind !== "unpick") this.#play({ action: kind });
    return null;
  }

  /** @param {string} card */
  #pick(card) {
    const held = this.picked;
    const isPair = held !== null && value(held) + value(card) === PAIR_SUM;
    this.#picked = isPair || held === card ? null : card;
    if (isPair) this.#play({ action: "pair", cards: [held, card] });
    else if (held && held !== card) this.#complain({ about: "sum", cards: [held, card] });
  }
}

/** Turn a key into the slot or pile that it stands for now, if any. @param {KnownBoard} board @param {Input} input @returns {Input} */
export function located(board, input) {
  if (input.kind !== "key") return input;
  const slot = slotKeys(board).findIndex((key, n) => key === input.at && isExposed(board, n));
  const pile = pileKeys(board).indexOf(String(input.at));
  return slot >= 0 ? { kind: "slot", at: slot } : pile >= 0 ? { kind: "pile", at: pile } : input;
}

/** @param {KnownBoard} board @param {Input} input */
function mustWait(board, { kind, at }) {
  if (kind === "pile") {
    const { count, top } = pilesOf(board)[Number(at)];
    return count > 0 && !top && (at !== 0 || board.openStock);
  }
  return kind === "draw" ? stockMayBeEmpty(board) : kind === "recycle" && board.unsure;
}
