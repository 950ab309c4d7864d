// One go at a lesson: the moves made so far, and what to say about them.

/** @import { Lesson } from "./lesson_list.js" */
import { predict } from "../net/board.js";
import { t } from "../ui/sentences.js";
import { boardOf, isSame, legalMoves, moveOf, winningMove } from "./lesson_board.js";

export class LessonRun {
  /** @type {Move[]} */
  moves = [];
  #lesson;
  #boards;

  /** @param {Lesson} lesson @param {Move[]} moves Made on an earlier visit. Any that do not fit are dropped. */
  constructor(lesson, moves) {
    this.#lesson = lesson;
    this.#boards = [boardOf(lesson.id, lesson.position)];
    for (const move of moves) if (this.play(move)) break;
  }

  get board() {
    return this.#boards[this.moves.length];
  }

  /** @returns {"playing" | "cleared" | "lost"} */
  get state() {
    if (!this.board.left) return "cleared";
    return this.advice ? "playing" : "lost";
  }

  /** The guided deal's next move, or else any that wins. */
  get advice() {
    const step = this.#lesson.steps?.[this.moves.length];
    return step ? moveOf(step.move) : winningMove(this.board);
  }

  get words() {
    const { steps, puzzle, moral } = this.#lesson;
    const { moves, state } = this;
    if (state === "cleared") return moral;
    if (!puzzle) return steps?.[moves.length].words ?? "";
    if (!moves.length) return puzzle.question;
    const answer = [puzzle.right, puzzle.wrong].find(({ move }) => isSame(moveOf(move), moves[0]));
    if (answer && moves.length === 1) return answer.words;
    return state === "lost"
      ? t("After that move the board can no longer be cleared.")
      : t("The board can still be cleared. Carry on.");
  }

  /** The cards that explain the wrong answer, if that has just been given. */
  get blamed() {
    const wrong = this.#lesson.puzzle?.wrong;
    const isGiven = wrong && this.moves.length === 1 && isSame(moveOf(wrong.move), this.moves[0]);
    return isGiven ? wrong.marks : [];
  }

  /** Makes a move, or gives the reason not to. @param {Move} move */
  play(move) {
    const { advice, board } = this;
    const allowed = !advice ? [] : this.#lesson.steps ? [advice] : legalMoves(board);
    const found = allowed.find((one) => isSame(one, move));
    if (!found) return t("Not yet: make the marked move first.");
    this.#boards.push(predict(board, found));
    this.moves.push(found);
  }

  takeBack() {
    if (this.state === "lost" && this.moves.pop()) this.#boards.pop();
  }
}
