// A lesson on the screen: its words, its board, and the taps and keys that play it.

import { BoardView } from "../board/board_view.js";
import { keyOf } from "../board/keyboard.js";
import { pairs } from "../board/rules.js";
/** @import { Move } from "../net/board.js" */
/** @import { Complaint, Input } from "../net/inputs.js" */
/** @import { Attempt } from "./lesson_attempt.js" */
import { PAIR_SUM, RANKS, value } from "../net/board.js";
import { CARD_KEYS, Inputs } from "../net/inputs.js";
import { button, fill, h } from "../ui/legacy.js";
import { announce } from "../ui/notices.js";
import { sound } from "../ui/sounds.js";
import { cardName, rank, rankName } from "../ui/words.js";

const FAULTS = {
  covered: "That card is covered. Those on top of it must go first.",
  no_card: "No card is open there.",
  stock_empty: "The stock is empty, so there is nothing to draw.",
  stock_left: "↻ works once the stock is empty.",
  last_pass: "There is no pass after the third.",
  too_many: "",
};

export class LessonView {
  #table = new BoardView((...inputs) => this.#give(...inputs));
  field = h("div", "field", this.#table.element);
  words = h("p", { class: "coaching", role: "status" });
  footer = h("div", "message");
  #attempt;
  #inputs;
  #isGuided;
  #onChange;
  #next;
  #takeBack = button("Take it back", () => this.#undo(), "primary");
  #fault = "";
  #isHinted = false;

  /**
   * @param {Attempt} attempt
   * @param {{isGuided: boolean, next: HTMLElement, onChange: () => void, signal: AbortSignal}} options
   * `next` is offered once the board is cleared.
   */
  constructor(attempt, { isGuided, next, onChange, signal }) {
    this.#attempt = attempt;
    this.#isGuided = isGuided;
    this.#next = next;
    this.#onChange = onChange;
    this.#inputs = new Inputs(
      () => attempt.board,
      (move) => this.#play(move),
      (complaint) => this.#refuse(wordsFor(complaint)),
    );
    addEventListener("keydown", (event) => this.#press(event), { signal });
    // Firefox presses a focused card as Space comes up, whatever became of its going down.
    this.field.addEventListener("keyup", (event) => event.key === " " && event.preventDefault());
    this.#show();
  }

  /** Mark a move that wins. */
  hint() {
    const { advice } = this.#attempt;
    if (!advice) return;
    this.#isHinted = true;
    announce(advice.cards ? `Pair ${advice.cards.map(cardName).join(" with ")}.` : advice.action);
    this.#give({ kind: "unpick" });
  }

  /** @param {Input[]} inputs */
  #give(...inputs) {
    if (this.#attempt.state !== "playing") return;
    this.#fault = "";
    for (const input of inputs) this.#inputs.add(input);
    this.#show();
    this.footer.querySelector("button")?.focus();
  }

  /** @param {Move} move */
  #play(move) {
    if (!this.#attempt.play(move)) return this.#refuse("Not yet: make the marked move first.");
    if (move.cards) sound(this.#attempt.state === "cleared" ? "finish" : "pair");
    this.#isHinted = false;
    this.#onChange();
  }

  #undo() {
    if (this.#attempt.state !== "lost") return;
    this.#attempt.takeBack();
    this.#onChange();
    this.#show();
  }

  /** @param {string} words */
  #refuse(words) {
    this.#fault = words;
    sound("refusal");
    announce(words);
  }

  #show() {
    const { board, state, words, advice, blamed } = this.#attempt;
    const { picked } = this.#inputs;
    const marked = this.#isGuided || this.#isHinted ? advice : undefined;
    this.#table.show(board, picked, marked?.cards ?? blamed);
    this.field.dataset.advised = marked?.action ?? "";
    this.words.dataset.state = state;
    fill(this.words, words);
    if (state !== "playing") fill(this.footer, state === "lost" ? this.#takeBack : this.#next);
    else if (this.#fault) fill(this.footer, h("p", "bad", this.#fault));
    else if (picked) {
      const partner = RANKS[PAIR_SUM - value(picked) - 1];
      fill(this.footer, h("p", {}, `${rankName(picked)} pairs with any ${rankName(partner)}.`));
    } else fill(this.footer, pairs());
  }

  /** The keys of a race, except that Space presses any button that is off the board. @param {KeyboardEvent} event */
  #press(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const key = keyOf(event);
    const control = document.activeElement?.closest("button, a");
    if (key === "tab" || (key === " " && control && !this.field.contains(control))) return;
    if (key.startsWith("arrow")) this.#table.moveFocus(/left|up/.test(key) ? -1 : 1);
    else if (!event.repeat) {
      const input = inputFor(key);
      if (input) this.#give(input);
      else if (key === "t") this.hint();
      else return;
    }
    event.preventDefault();
  }
}

/** @param {string} key @returns {Input | null} */
function inputFor(key) {
  if (CARD_KEYS.includes(key)) return { kind: "key", at: key };
  if (key === " ") return { kind: "draw" };
  if (key === "r") return { kind: "recycle" };
  return key === "escape" ? { kind: "unpick" } : null;
}

/** @param {Complaint} complaint */
function wordsFor({ about, cards = [] }) {
  if (about !== "sum") return FAULTS[about];
  return `${cards.map(rank).join(" and ")} make ${value(cards[0]) + value(cards[1])}, not 13.`;
}
