// One puzzle: the moves of the present try, and what the server said of them.

import { faceUpBoard, winningMove } from "../learn/lesson_board.js";
import { predict } from "../net/board.js";
import { t } from "../ui/sentences.js";

export class PuzzleRun {
  /** @type {"playing" | "judging" | "solved" | "lost"} */
  state = "playing";
  /** Of the present try, once it has been judged. @type {M.PuzzleResult | undefined} */
  result;
  /** Of the first try, which is the one that counts. @type {M.PuzzleResult | undefined} */
  firstResult;
  /** @type {Move[]} */
  #moves = [];
  #puzzle;
  #opening;
  #submit;

  /** @param {M.Puzzle} puzzle @param {(moves: Move[]) => void} submit Is given a try when it ends. */
  constructor(puzzle, submit) {
    this.#puzzle = puzzle;
    this.#submit = submit;
    this.#opening = faceUpBoard(puzzle.puzzle, puzzle);
  }

  /** A trap's board never moves. A lost endgame goes back to the move that lost it. */
  get board() {
    const made = this.state === "lost" ? this.result?.made : undefined;
    return this.#moves.slice(0, made).reduce(predict, this.#opening);
  }

  /** An endgame has hints once it is no longer scored. */
  get advice() {
    const isAllowed = this.firstResult && this.#puzzle.kind === "clear" && this.state === "playing";
    return isAllowed ? winningMove(this.board) : undefined;
  }

  get mistake() {
    return this.result?.mistake;
  }

  get blamed() {
    return this.result?.reason_cards ?? [];
  }

  /** @param {Move} move */
  play(move) {
    if (this.#puzzle.kind === "trap") {
      if (!move.cards) return t("The answer to this puzzle is one pair.");
      this.#end([move]);
    } else {
      this.#moves.push(move);
      if (!this.board.left || !winningMove(this.board)) this.#end(this.#moves);
    }
  }

  /** @param {M.PuzzleResult} result */
  hear(result) {
    this.result = result;
    this.firstResult ??= result;
    this.state = result.solved ? "solved" : "lost";
  }

  restart() {
    [this.state, this.result, this.#moves] = ["playing", undefined, []];
  }

  /** @param {Move[]} moves */
  #end(moves) {
    this.state = "judging";
    this.#submit(moves);
  }
}
