// A lesson's or a puzzle's board, and the taps and keys that play it.

/** @import { KnownBoard } from "../net/board.js" */
/** @import { Input } from "../net/inputs.js" */
import { complaintWords, partnerWords } from "../board/board_input.js";
import { BoardView } from "../board/board_view.js";
import { keyOf } from "../board/keyboard.js";
import { Inputs, inputFor } from "../net/inputs.js";
import { celebrate } from "../ui/confetti.js";
import { h } from "../ui/dom.js";
import { announce } from "../ui/notices.js";
import { sound } from "../ui/sounds.js";
import { moveWords } from "../ui/words.js";

/**
 * @typedef {object} Run One go at a board.
 * @property {KnownBoard} board
 * @property {string} state It takes moves while this is "playing".
 * @property {Move | undefined} advice
 * @property {M.PlainMove | null} [mistake] A move to mark as the one that lost.
 * @property {string[]} blamed The cards that say why.
 * @property {(move: Move) => string | undefined} play Makes a move, or gives the reason not to.
 */

export class LessonTable {
  #view = new BoardView((...inputs) => this.#give(...inputs));
  element = this.#view.element;
  #fault = "";
  #run;
  #inputs;
  #isGuided;
  #onChange;
  #isHinted = false;

  /** @param {Run} run @param {boolean} isGuided @param {() => void} onChange @param {AbortSignal} signal */
  constructor(run, isGuided, onChange, signal) {
    this.#run = run;
    this.#isGuided = isGuided;
    this.#onChange = onChange;
    this.#inputs = new Inputs(
      () => run.board,
      (move) => this.#play(move),
      (complaint) => this.#refuse(complaintWords(complaint, run.board)),
    );
    addEventListener("keydown", (event) => this.#press(event), { signal });
    // Firefox presses a focused card as Space comes up, whatever became of its going down.
    this.element.addEventListener("keyup", (event) => event.key === " " && event.preventDefault());
  }

  get picked() {
    return this.#inputs.picked;
  }

  /** Why the last input did nothing, or else what the picked card pairs with. */
  message() {
    if (this.#fault) return h("p.bad", this.#fault);
    return this.picked && h("p", partnerWords(this.picked));
  }

  /** Marks a move that wins. */
  hint() {
    const { advice } = this.#run;
    if (!advice) return;
    this.#isHinted = true;
    announce(moveWords(advice));
    this.#give({ kind: "unpick" });
  }

  /** @param {Input[]} inputs */
  #give(...inputs) {
    if (this.#run.state !== "playing") return;
    this.#fault = "";
    for (const input of inputs) this.#inputs.add(input);
    this.show();
  }

  /** @param {Move} move */
  #play(move) {
    const refusal = this.#run.play(move);
    if (refusal) return this.#refuse(refusal);
    const isCleared = this.#run.state === "cleared";
    if (move.cards) sound(isCleared ? "finish" : "pair");
    if (isCleared) celebrate();
    this.#isHinted = false;
  }

  /** @param {string} words */
  #refuse(words) {
    this.#fault = words;
    sound("refusal");
    announce(words);
  }

  /** Draws the run as it now is. */
  show() {
    const { board, mistake, blamed } = this.#run;
    this.#view.show(board, this.picked, this.#isGuided || this.#isHinted ? this.#run.advice : null);
    this.#view.markMove("mistaken", mistake);
    this.#view.markCards("needed", blamed);
    this.#onChange();
  }

  /** The keys of a race, except that Space presses any button that is off the board. @param {KeyboardEvent} event */
  #press(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const key = keyOf(event);
    const control = document.activeElement?.closest("button, a");
    if (key === "tab" || (key === " " && control && !this.element.contains(control))) return;
    if (key.startsWith("arrow")) this.#view.moveFocus(/left|up/.test(key) ? -1 : 1);
    else if (!event.repeat) {
      const input = inputFor(key);
      if (input) this.#give(input);
      else if (key === "t") this.hint();
      else return;
    }
    event.preventDefault();
  }
}

/** Puts the focus on what to do next, once that has been drawn. */
export function focusOnNextStep() {
  requestAnimationFrame(() =>
    /** @type {HTMLElement | null} */ (document.querySelector(".lesson-foot .primary"))?.focus(),
  );
}
