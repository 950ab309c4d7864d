// A board on the screen. Its cards stay the same elements from move to move, so they can animate.

/** @import { Input } from "../net/inputs.js" */
import {
  canRecycle,
  DECK,
  isBase,
  isExposed,
  PAIR_SUM,
  PASSES,
  pilesOf,
  value,
} from "../net/board.js";
import { pileKeys, slotKeys } from "../net/inputs.js";
import { element, h, labelled } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { patch } from "../ui/patch.js";
import { t } from "../ui/sentences.js";
import { cardName } from "../ui/words.js";
import { VARIANTS } from "../variants.js";
import { face, isRed } from "./card_art.js";
import { labelOf } from "./keyboard.js";
import { followPointers } from "./pointer.js";

const [DRAW_MS, FLIGHT_MS] = [110, 300]; // as in cards.css
const stillness = matchMedia("(prefers-reduced-motion: reduce)");

/** The class of a table, which tells the styles where there is room. @param {boolean} hasBase @param {number} topRow How many cards it has. */
const tableKind = (hasBase, topRow) =>
  `table ${hasBase ? "" : "baseless"} ${topRow > 1 ? "inverted" : ""}`;

/** A game's cards being dealt face down, where they will lie. It shows none of them. @param {string} variant */
export function dealing(variant) {
  const { places, hasBase } = VARIANTS[variant] ?? VARIANTS.base;
  const cards = places.map(([row, col], nth) => {
    const kind = `card back ${hasBase && row === places.at(-1)?.[0] ? "base" : ""}`;
    return h("span", { class: kind, "--row": row, "--col": col, "--nth": nth });
  });
  const kind = tableKind(hasBase, places.filter(([row]) => row === 0).length);
  const stock = h("span.card.back.pile", { "--pile": 0, "--nth": 0 });
  const table = h("div", { class: kind }, hasBase && h("div.tray"), cards, stock);
  return h("div.board.filling.dealing", { "aria-hidden": "true" }, table);
}

export class BoardView {
  // Cards are meant to be tapped fast.
  #table = element(h("div", { role: "group", "aria-label": t("Board"), "data-repeats": true }));
  element = element(h("div.board", this.#table));
  /** @type {HTMLElement[]} */
  #slots = [];
  /** Where each slot is, in words. @type {string[]} */
  #places = [];
  /** What each card was last drawn as. Most are the same after a move. @type {WeakMap<HTMLElement, string>} */
  #looks = new WeakMap();
  /** The stock, then each waste pile. @type {{card: HTMLElement, label: HTMLElement}[]} */
  #piles = [];
  #passes = element(h("span.passes"));
  #discards = element(h("span.card.discards", { "aria-hidden": "true" }));
  // Two buttons, so that one tap too many on Draw never turns the stock over.
  #draw = element(h("button.turn.primary", { type: "button" }, t("Draw")));
  #recycle = element(h("button.recycle.primary", { ...labelled(t("Recycle")) }, icon("recycle")));
  #isPlayable;
  /** @type {M.Board | null} */
  #shown = null;

  /** @param {(...inputs: Input[]) => void} [onInput] Without it, the board is only for looking at. */
  constructor(onInput) {
    this.#isPlayable = Boolean(onInput);
    this.element.classList.add(...(onInput ? ["playable", "filling"] : ["small", "felt"]));
    if (!onInput) return;
    followPointers(
      this.#table,
      (button) => onInput(this.#inputOf(button)),
      (card, target) => onInput(...this.#inputsOfDrop(card, target)),
    );
  }

  /** A drop leaves nothing picked, so no later tap can finish a pair that was not meant. @param {HTMLElement} card @param {HTMLElement} [target] @returns {Input[]} */
  #inputsOfDrop(card, target) {
    const [stock, ...wastes] = this.#piles.map((pile) => pile.card);
    const [held, under] = [card.dataset.card, target?.dataset.card];
    const isPair = held && under && value(held) + value(under) === PAIR_SUM;
    if (card === stock && target && wastes.includes(target) && !isPair) return [{ kind: "draw" }];
    if (!(target && held && under)) return [{ kind: "miss" }];
    return [{ kind: "unpick" }, this.#inputOf(card), this.#inputOf(target), { kind: "unpick" }];
  }

  /** @param {HTMLElement} button @returns {Input} */
  #inputOf(button) {
    if (button === this.#recycle) return { kind: "recycle" };
    if (button === this.#draw || button.matches(".closed")) return { kind: "draw" };
    if (this.#slots.includes(button)) return { kind: "slot", at: this.#slots.indexOf(button) };
    return { kind: "pile", at: this.#piles.findIndex(({ card }) => card === button) };
  }

  /** Mark the cards whose taps are waiting for the server. @param {Input[]} inputs */
  showWaiting(inputs) {
    for (const button of this.#cards()) {
      const { kind, at } = this.#inputOf(button);
      const waits = inputs.some((input) => input.kind === kind && input.at === at);
      button.classList.toggle("queued", waits);
    }
  }

  /** @param {M.Board} board @param {string | null} [picked] @param {M.PlainMove | Move | null} [advised] */
  show(board, picked = null, advised = null) {
    if (this.#shown?.race !== board.race) this.#lay(board);
    const focused = document.activeElement;
    board.tableau.forEach((card, slot) => {
      const element = this.#slots[slot];
      element.classList.toggle("gone", !card);
      element.inert = !card;
      if (card)
        this.#dress(element, card, this.#places[slot], isExposed(board, slot), card === picked);
    });
    this.#showPiles(board, picked);
    for (const element of this.#cards()) {
      if (element.dataset.key) set(element, "data-label", labelOf(element.dataset.key));
    }
    this.markMove("advised", advised);
    patch(this.#passes, t("Pass {pass}/{passes}", { pass: board.pass, passes: PASSES }));
    const inPiles = pilesOf(board).reduce((sum, pile) => sum + pile.count, 0);
    const inPlay = inPiles + board.tableau.filter(Boolean).length;
    this.#discards.classList.toggle("back", inPlay < DECK);
    this.#discards.style.setProperty("--depth", String((DECK - inPlay) / DECK));
    this.#passes.classList.toggle("last", board.pass === PASSES);
    set(this.#draw, "aria-disabled", String(!board.stock.count));
    set(this.#recycle, "aria-disabled", String(!canRecycle(board)));
    this.#shown = board;
    if (focused instanceof HTMLElement && focused.inert) this.moveFocus(1, focused);
  }

  /**
   * Leave a trace of the tableau's cards that the last move took. Call it after `show`.
   * @param {M.Board} [before] The board that the move was made on.
   */
  markTaken(before) {
    this.#slots.forEach((element, slot) => {
      const card = !this.#shown?.tableau[slot] && before?.tableau[slot];
      element.classList.toggle("taken", Boolean(card));
      if (card) this.#dress(element, card, t("taken"), true, false);
    });
  }

  /**
   * Ring the cards of a move, or else its button, or the stock on a board that has none. Call it after `show`.
   * @param {"advised" | "mistaken"} ring @param {M.PlainMove | Move | null} [move]
   */
  markMove(ring, move) {
    this.markCards(ring, move?.cards);
    this.#draw.classList.toggle(ring, move?.action === "draw");
    this.#recycle.classList.toggle(ring, move?.action === "recycle");
    if (move && move.action !== "pair" && !this.#isPlayable)
      this.#piles[0]?.card.classList.add(ring);
  }

  /** Rings some cards. Call it after `show`. @param {"advised" | "mistaken" | "needed"} ring @param {string[]} [cards] */
  markCards(ring, cards = []) {
    for (const element of this.#cards())
      element.classList.toggle(ring, cards.includes(element.dataset.card ?? ""));
  }

  /** To the next or the previous exposed card. @param {1 | -1} step */
  moveFocus(step, from = document.activeElement) {
    const all = this.#cards();
    if (step < 0) all.reverse();
    const after = all.indexOf(/** @type {HTMLElement} */ (from)) + 1;
    [...all.slice(after), ...all].find((card) => !card.inert && card.matches(".open"))?.focus();
  }

  #cards() {
    return [...this.#slots, ...this.#piles.map((pile) => pile.card)];
  }

  /** @param {M.Board} board */
  #lay(board) {
    this.#shown = null;
    this.#places = board.layout.map(({ row }, slot) =>
      isBase(board, slot) ? t("base") : t("row {row}", { row: row + 1 }),
    );
    this.#slots = slotKeys(board).map((key, slot) => {
      const { row, col } = board.layout[slot];
      return this.#card(isBase(board, slot) ? "base" : "", key, { "--col": col, "--row": row });
    });
    this.#piles = pileKeys(board).map((key, pile) => ({
      card: this.#card("pile", key, { "--pile": pile }),
      label: element(h("span.count", { "--pile": pile })),
    }));
    const hasBase = board.layout.some((_, slot) => isBase(board, slot));
    this.#table.className = tableKind(hasBase, board.layout.filter(({ row }) => !row).length);
    patch(
      this.#table,
      hasBase && h("div.tray"),
      this.#isPlayable && this.#discards,
      this.#slots,
      this.#piles.map(({ card, label }) => [card, label]),
      this.#passes,
      this.#isPlayable && h("div.turns", this.#draw, this.#recycle),
    );
  }

  /** @param {string} kind @param {string} key @param {Record<string, number>} place */
  #card(kind, key, place) {
    const traits = { class: `card ${kind}`, ...place };
    return element(
      this.#isPlayable
        ? h("button", { ...traits, type: "button", "data-key": key })
        : h("span", { ...traits, role: "img" }),
    );
  }

  /** @param {HTMLElement} element @param {string | null} card @param {string} place @param {boolean} open @param {boolean} picked */
  #dress(element, card, place, open, picked) {
    const look = [card, place, open, picked].join();
    if (this.#looks.get(element) === look) return;
    this.#looks.set(element, look);
    if (element.dataset.card !== (card ?? "")) patch(element, card && face(card));
    element.classList.toggle("red", card !== null && isRed(card));
    element.classList.toggle("open", open);
    const values = { card: card ? cardName(card) : "", place };
    const name = open ? t("{card}, {place}", values) : t("{card}, {place}, covered", values);
    set(element, "data-card", card ?? "");
    set(element, "aria-label", card ? name : place);
    if (this.#isPlayable) {
      set(element, "aria-pressed", String(picked));
      set(element, "tabindex", open ? "0" : "-1");
    }
  }

  /** @param {M.Board} board @param {string | null} picked */
  #showPiles(board, picked) {
    const before = this.#shown;
    const tops = pilesOf(board).map((pile) => pile.top);
    pilesOf(board).forEach(({ top, count: cards }, pile) => {
      const { card, label } = this.#piles[pile];
      const was = before && pilesOf(before)[pile];
      const moved = before && was && !stillness.matches && board.seq > before.seq;
      const hasShrunk = moved && cards < was.count && board.pass === before.pass;
      const isPaired = hasShrunk && was.top && !tops.includes(was.top);
      if (isPaired) copyOf(card, FLIGHT_MS).classList.add("flying");
      const words = pileWords(pile, cards);
      if (top) this.#dress(card, top, words.name, true, top === picked);
      else this.#dress(card, null, words.faceDown, false, false);
      card.classList.toggle("empty", !cards);
      card.classList.toggle("back", cards > 0 && !top);
      card.classList.toggle("closed", !pile && board.waste.length > 1);
      card.classList.toggle("deep", cards > 1);
      patch(label, h("span", words.title), " ", h("b", cards));
      if (moved && pile && cards > was.count) {
        copyOf(card, DRAW_MS).classList.add("drawn");
        card.animate({ opacity: [0, 0] }, DRAW_MS);
      }
    });
  }
}

/** @param {number} pile 0 is the stock. @param {number} count */
function pileWords(pile, count) {
  if (pile) return { title: t("Waste"), name: t("waste"), faceDown: t("Waste, 0 cards") };
  const faceDown = t("Stock, {count} card", "Stock, {count} cards", { count });
  return { title: t("Stock"), name: t("stock"), faceDown };
}

/** Writing even the same value would start a browser's translator again. @param {Element} element @param {string} name @param {string} value */
function set(element, name, value) {
  if (element.getAttribute(name) !== value) element.setAttribute(name, value);
}

/**
 * Makes a copy that takes no taps, and goes when its animation ends. The card itself stays put, or
 * it would catch another's tap.
 * @param {HTMLElement} card @param {number} lengthMs
 */
function copyOf(card, lengthMs) {
  const copy = /** @type {HTMLElement} */ (card.cloneNode(true));
  copy.inert = true;
  copy.removeAttribute("data-card");
  copy.classList.add("copy");
  setTimeout(() => copy.remove(), lengthMs);
  card.after(copy);
  return copy;
}
