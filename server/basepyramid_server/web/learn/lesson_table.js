// A lesson's board, and the taps and keys that play it.

/** @import { Move } from "../net/board.js" */
/** @import { Input } from "../net/inputs.js" */
/** @import { LessonRun } from "./lesson_run.js" */
import { complaintWords } from "../board/board_input.js";
import { BoardView } from "../board/board_view.js";
import { keyOf } from "../board/keyboard.js";
import { moveWords } from "../board/move_words.js";
import { Inputs, inputFor } from "../net/inputs.js";
import { celebrate } from "../ui/confetti.js";
import { announce } from "../ui/notices.js";
import { t } from "../ui/sentences.js";
import { sound } from "../ui/sounds.js";

export class LessonTable {
  #view = new BoardView((...inputs) => this.#give(...inputs));
  element = this.#view.element;
  /** Why the last input did nothing, if so. */
  fault = "";
  #run;
  #inputs;
  #isGuided;
  #onChange;
  #isHinted = false;

  /** @param {LessonRun} run @param {boolean} isGuided @param {() => void} onChange @param {AbortSignal} signal */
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
    this.#show();
  }

  get picked() {
    return this.#inputs.picked;
  }

  /** The move that is pointed out on the board, if any. */
  get marked() {
    return this.#isGuided || this.#isHinted ? this.#run.advice : undefined;
  }

  /** Marks a move that wins. */
  hint() {
    const { advice } = this.#run;
    if (!advice) return;
    this.#isHinted = true;
    announce(moveWords(advice));
    this.#give({ kind: "unpick" });
  }

  takeBack() {
    if (this.#run.state !== "lost") return;
    this.#run.takeBack();
    this.#show();
    this.#onChange();
  }

  /** @param {Input[]} inputs */
  #give(...inputs) {
    if (this.#run.state !== "playing") return;
    this.fault = "";
    for (const input of inputs) this.#inputs.add(input);
    this.#show();
    this.#onChange();
  }

  /** @param {Move} move */
  #play(move) {
    if (!this.#run.play(move)) return this.#refuse(t("Not yet: make the marked move first."));
    const isCleared = this.#run.state === "cleared";
    if (move.cards) sound(isCleared ? "finish" : "pair");
    if (isCleared) celebrate();
    this.#isHinted = false;
  }

  /** @param {string} words */
  #refuse(words) {
    this.fault = words;
    sound("refusal");
    announce(words);
  }

  #show() {
    this.#view.show(this.#run.board, this.picked, this.marked);
    this.#view.markCards("mistaken", this.#run.blamed);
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
