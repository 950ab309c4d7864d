// A board on the screen. Its cards stay the same elements from move to move, so they can animate.

/** @import * as M from "../messages.js" */
import { canRecycle, isBase, isExposed, PASSES } from "../net/board.js";
import { button, fill, h, svg } from "./dom.js";
import { cardName, count, rank } from "./words.js";

// As in the terminal. The slots that share a key cover one another, so at most one is exposed.
const PYRAMID_KEYS = "asdfghj";
const BASE_KEYS = "zxcvbnm";
const PILE_KEYS = "kl";

const stillness = matchMedia("(prefers-reduced-motion: reduce)");

/** @typedef {{pick: (card: string) => void, turn: () => void}} BoardInput */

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
  #turn;
  #input;
  /** @type {M.Board | null} */
  #shown = null;

  /** @param {BoardInput} [input] Without them it is only for looking at. */
  constructor(input) {
    this.#input = input;
    this.#turn = input && button("Draw", input.turn, "turn primary");
    this.element.classList.add(input ? "playable" : "small");
    // A click leaves the focus alone, so that Space goes on drawing.
    this.#table.addEventListener("mousedown", (event) => event.preventDefault());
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
    for (const element of [...this.#slots, ...this.#piles.map((pile) => pile.card)]) {
      element.classList.toggle("advised", advised.includes(element.dataset.card ?? ""));
    }
    fill(this.#passes, h("span", {}, "Pass "), `${board.pass}/${PASSES}`);
    this.#passes.classList.toggle("last", board.pass === PASSES);
    if (this.#turn) {
      fill(this.#turn, canRecycle(board) ? "Recycle" : "Draw");
      this.#turn.setAttribute("aria-disabled", String(!board.stock.count && !canRecycle(board)));
    }
    this.#shown = board;
    if (focused instanceof HTMLElement && focused.inert) this.moveFocus(1, focused);
  }

  /** The exposed card that has this key on it. @param {string} key */
  cardAt(key) {
    return this.#open().find((element) => element.dataset.key === key)?.dataset.card;
  }

  /** To the next or the previous exposed card. @param {1 | -1} step */
  moveFocus(step, from = document.activeElement) {
    const open = this.#open();
    const all = [...this.#slots, ...this.#piles.map((pile) => pile.card)];
    if (step < 0) all.reverse();
    const after = all.indexOf(/** @type {HTMLElement} */ (from)) + 1;
    [...all.slice(after), ...all].find((element) => open.includes(element))?.focus();
  }

  #open() {
    const all = [...this.#slots, ...this.#piles.map((pile) => pile.card)];
    return all.filter((element) => !element.inert && element.classList.contains("open"));
  }

  /** @param {M.Board} board */
  #lay(board) {
    this.#shown = null;
    this.#slots = board.layout.map(({ row, col }, slot) => {
      const base = isBase(board, slot);
      const place = board.layout.slice(0, slot).filter((other) => other.row === row).length;
      const key = (base ? BASE_KEYS : PYRAMID_KEYS)[place];
      return this.#card(base ? "base" : "", key, { "--col": col, "--row": row });
    });
    this.#piles = [board.stock, ...board.waste].map((_, pile) => ({
      card: this.#card(
        "pile",
        board.waste.length > 1 && pile ? BASE_KEYS[pile - 1] : PILE_KEYS[pile],
        { "--pile": pile },
      ),
      label: h("span", { class: "count", "--pile": pile }),
    }));
    const hasBase = board.layout.some((_, slot) => isBase(board, slot));
    this.#table.classList.toggle("baseless", !hasBase);
    this.#table.replaceChildren(
      ...(hasBase ? [h("div", "tray")] : []),
      ...this.#slots,
      ...this.#piles.flatMap(({ card, label }) => [card, label]),
      this.#passes,
      this.#turn ?? "",
    );
  }

  /** @param {string} kind @param {string} key @param {Record<string, number>} place */
  #card(kind, key, place) {
    const traits = { class: `card ${kind}`, ...place };
    const input = this.#input;
    if (!input) return h("span", { ...traits, role: "img" });
    const element = h("button", { ...traits, type: "button", "data-key": key });
    element.addEventListener("click", () => {
      if (element.dataset.card) input.pick(element.dataset.card);
      else if (element.matches(".again, .closed")) input.turn();
    });
    return element;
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
    if (this.#input) {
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
        lift(card);
      }
      const place = top ? name.toLowerCase() : `${name}, ${count(cards, "card")}`;
      this.#dress(card, top, place, top !== null, top !== null && top === picked);
      card.classList.toggle("empty", !cards);
      card.classList.toggle("back", cards > 0 && !top);
      card.classList.toggle("closed", !pile && board.waste.length > 1);
      card.classList.toggle("deep", cards > 1);
      card.classList.toggle("again", !pile && canRecycle(board));
      fill(label, h("span", {}, `${name} `), h("b", {}, cards));
      if (moved && pile && cards > was.count) {
        const from = this.#piles[0].card.offsetLeft - card.offsetLeft;
        card.animate({ translate: [`${from}px 0`, "0 0"] }, { duration: 110, easing: "ease-out" });
      }
    });
  }
}

/** Float a copy of a pile's top card away, leaving the pile free at once. @param {HTMLElement} card */
function lift(card) {
  const copy = /** @type {HTMLElement} */ (card.cloneNode(true));
  copy.inert = true;
  copy.removeAttribute("data-card");
  copy.classList.add("lifted");
  card.after(copy);
  const away = { opacity: [1, 0], scale: [1, 1.2], translate: ["0 0", "0 -30%"] };
  copy.animate(away, { duration: 180, easing: "ease-out" }).onfinish = () => copy.remove();
}
