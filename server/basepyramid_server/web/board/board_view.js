// A board on the screen. Its cards stay the same elements from move to move, so they can animate.

/** @import * as M from "../messages.js" */
/** @import { Input } from "../net/inputs.js" */
import { canRecycle, isBase, isExposed, PASSES } from "../net/board.js";
import { pileKeys, slotKeys } from "../net/inputs.js";
import { fill, h, svg } from "../ui/dom.js";
import { cardName, count, rank } from "../ui/words.js";
import { labelOf } from "./keyboard.js";
import { followPointers } from "./pointer.js";

const DRAW_MS = 110;
const stillness = matchMedia("(prefers-reduced-motion: reduce)");

/** @param {string} card */
export function face(card) {
  const suit = (/** @type {string} */ kind) =>
    svg("svg", { class: kind, "aria-hidden": "true" }, svg("use", { href: `#suit-${card[1]}` }));
  return [h("span", "rank", rank(card)), suit("pip"), suit("pip large")];
}

export class BoardView {
  #table = h("div", { class: "table", role: "group", "aria-label": "Board" });
  element = h("div", "felt", this.#table);
  /** @type {HTMLElement[]} */
  #slots = [];
  /** The stock, then each waste pile. @type {{card: HTMLElement, label: HTMLElement}[]} */
  #piles = [];
  #passes = h("span", "passes");
  // Two buttons, so that one tap too many on Draw never turns the stock over.
  #draw = h("button", { type: "button", class: "turn primary" }, "Draw");
  #recycle = h(
    "button",
    { type: "button", class: "recycle primary", "aria-label": "Recycle", title: "Recycle" },
    "↻",
  );
  #isPlayable;
  /** @type {M.Board | null} */
  #shown = null;

  /** @param {(...inputs: Input[]) => void} [onInput] Without it, the board is only for looking at. */
  constructor(onInput) {
    this.#isPlayable = Boolean(onInput);
    this.element.classList.add(onInput ? "playable" : "small");
    if (!onInput) return;
    followPointers(
      this.#table,
      (button) => onInput(this.#inputOf(button)),
      (card, partner) => onInput({ kind: "unpick" }, this.#inputOf(card), this.#inputOf(partner)),
    );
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

  /** @param {M.Board} board @param {string | null} [picked] @param {string[]} [advised] */
  show(board, picked = null, advised = []) {
    if (this.#shown?.race !== board.race) this.#lay(board);
    const focused = document.activeElement;
    board.tableau.forEach((card, slot) => {
      const element = this.#slots[slot];
      element.classList.toggle("gone", !card);
      element.inert = !card;
      const place = isBase(board, slot) ? "base" : `row ${board.layout[slot].row + 1}`;
      if (card) this.#dress(element, card, place, isExposed(board, slot), card === picked);
    });
    this.#showPiles(board, picked);
    for (const element of this.#cards()) {
      if (element.dataset.key) element.dataset.label = labelOf(element.dataset.key);
      element.classList.toggle("advised", advised.includes(element.dataset.card ?? ""));
    }
    fill(this.#passes, h("span", {}, "Pass "), `${board.pass}/${PASSES}`);
    this.#passes.classList.toggle("last", board.pass === PASSES);
    this.#draw.setAttribute("aria-disabled", String(!board.stock.count));
    this.#recycle.setAttribute("aria-disabled", String(!canRecycle(board)));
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
      if (card) this.#dress(element, card, "taken", true, false);
    });
  }

  /**
   * Ring the cards of a move, or the stock if it draws or recycles. Call it after `show`.
   * @param {"advised" | "mistaken"} ring @param {M.PlainMove | null} [move]
   */
  markMove(ring, move) {
    for (const element of this.#cards()) {
      const isTurned = move?.action !== "pair" && element === this.#piles[0].card;
      const isUsed = isTurned || move?.cards.includes(element.dataset.card ?? "");
      element.classList.toggle(ring, Boolean(move && isUsed));
    }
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
    this.#slots = slotKeys(board).map((key, slot) => {
      const { row, col } = board.layout[slot];
      return this.#card(isBase(board, slot) ? "base" : "", key, { "--col": col, "--row": row });
    });
    this.#piles = pileKeys(board).map((key, pile) => ({
      card: this.#card("pile", key, { "--pile": pile }),
      label: h("span", { class: "count", "--pile": pile }),
    }));
    const hasBase = board.layout.some((_, slot) => isBase(board, slot));
    this.#table.classList.toggle("baseless", !hasBase);
    this.#table.replaceChildren(
      ...(hasBase ? [h("div", "tray")] : []),
      ...this.#slots,
      ...this.#piles.flatMap(({ card, label }) => [card, label]),
      this.#passes,
      this.#isPlayable ? h("div", "turns", this.#draw, this.#recycle) : "",
    );
  }

  /** @param {string} kind @param {string} key @param {Record<string, number>} place */
  #card(kind, key, place) {
    const traits = { class: `card ${kind}`, ...place };
    return this.#isPlayable
      ? h("button", { ...traits, type: "button", "data-key": key })
      : h("span", { ...traits, role: "img" });
  }

  /** @param {HTMLElement} element @param {string | null} card @param {string} place @param {boolean} open @param {boolean} picked */
  #dress(element, card, place, open, picked) {
    if (element.dataset.card !== (card ?? "")) {
      element.dataset.card = card ?? "";
      element.replaceChildren(...(card ? face(card) : []));
    }
    element.classList.toggle("red", card !== null && "DH".includes(card[1]));
    element.classList.toggle("open", open);
    const name = card ? `${cardName(card)}, ${place}${open ? "" : ", covered"}` : place;
    element.setAttribute("aria-label", name);
    if (this.#isPlayable) {
      element.setAttribute("aria-pressed", String(picked));
      element.tabIndex = open ? 0 : -1;
    }
  }

  /** @param {M.Board} board @param {string | null} picked */
  #showPiles(board, picked) {
    const before = this.#shown;
    const tops = [board.stock, ...board.waste].map((pile) => pile.top);
    [board.stock, ...board.waste].forEach(({ top, count: cards }, pile) => {
      const { card, label } = this.#piles[pile];
      const name = pile ? "Waste" : "Stock";
      const was = before && [before.stock, ...before.waste][pile];
      const moved = before && was && !stillness.matches && board.seq > before.seq;
      if (
        moved &&
        was.top &&
        cards < was.count &&
        !tops.includes(was.top) &&
        board.pass === before.pass
      ) {
        const away = { opacity: [1, 0], scale: [1, 1.2], translate: ["0 0", "0 -30%"] };
        animateCopy(card, away, 180);
      }
      const place = top ? name.toLowerCase() : `${name}, ${count(cards, "card")}`;
      this.#dress(card, top, place, top !== null, top !== null && top === picked);
      card.classList.toggle("empty", !cards);
      card.classList.toggle("back", cards > 0 && !top);
      card.classList.toggle("closed", !pile && board.waste.length > 1);
      card.classList.toggle("deep", cards > 1);
      fill(label, h("span", {}, `${name} `), h("b", {}, cards));
      if (moved && pile && cards > was.count) {
        const from = this.#piles[0].card.offsetLeft - card.offsetLeft;
        animateCopy(card, { translate: [`${from}px 0`, "0 0"] }, DRAW_MS);
        card.animate({ opacity: [0, 0] }, DRAW_MS);
      }
    });
  }
}

/**
 * Move a copy that takes no taps. The card itself stays put, or it would catch another's tap.
 * @param {HTMLElement} card @param {PropertyIndexedKeyframes} frames @param {number} duration
 */
function animateCopy(card, frames, duration) {
  const copy = /** @type {HTMLElement} */ (card.cloneNode(true));
  copy.inert = true;
  copy.removeAttribute("data-card");
  copy.classList.add("copy");
  card.after(copy);
  copy.animate(frames, { duration, easing: "ease-out" }).onfinish = () => copy.remove();
}
