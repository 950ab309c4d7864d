// A race as far as it is known: each player's boards, discards and verdicts, by time. No I/O.
// A live race, a delayed one and a replay are all shown from one of these.

import { apply } from "./board.js";

/** @typedef {{ms: number, board: M.Board, before?: M.Board, removed?: string[]}} Frame */
/** @typedef {{frames: Frame[], discards: {ms: number, left: number}[], outlooks: M.Outlook[]}} Run */
/**
 * How one player stands at a moment.
 * @typedef {{player: string, frame?: Frame, left?: number, ms: number, spent: number, outlooks: M.Outlook[], discards: Run["discards"]}} Standing
 */

export class Timeline {
  /** @type {Map<string, Run>} */
  #runs = new Map();

  /** @param {M.Replay} replay */
  static of(replay) {
    const timeline = new Timeline();
    for (const { player, moves, rewinds = [] } of replay.players) {
      timeline.addBoard({ ...replay.board, player }, 0);
      // Moves that arrived together are set a little apart, so that each can be stepped to.
      let ms = 0;
      for (const step of [...moves, ...rewinds].sort((a, b) => a.seq - b.seq)) {
        ms = Math.max(step.ms, ms + 0.001);
        if ("to" in step) {
          const { board } = timeline.#run(player).frames[step.to];
          timeline.addBoard({ ...board, seq: step.seq, rewound_to: step.to }, ms);
        } else timeline.addDiff({ ...step, ms });
      }
    }
    return timeline;
  }

  /** The time of every move, in order. */
  get moments() {
    const frames = [...this.#runs.values()].flatMap((run) => run.frames.slice(1));
    return frames.map((frame) => frame.ms).sort((a, b) => a - b);
  }

  /** The time of the last thing that is known to have happened. */
  get length() {
    const runs = [...this.#runs.values()];
    const last = runs.flatMap((run) => [run.frames.at(-1), run.discards.at(-1)]);
    return Math.max(0, ...last.map((one) => one?.ms ?? 0));
  }

  /** @param {M.Board} board @param {number} [ms] If it is not known, the board is the latest. */
  addBoard(board, ms) {
    const run = this.#run(board.player);
    run.frames = run.frames.filter((frame) => frame.board.seq < board.seq);
    run.outlooks = run.outlooks.filter((one) => one.seq <= board.seq);
    run.frames.push({ ms: ms ?? board.ms ?? run.frames.at(-1)?.ms ?? 0, board });
    if (!run.discards.length) run.discards.push({ ms: 0, left: board.left });
  }

  /** @param {M.Diff} diff */
  addDiff(diff) {
    const { frames } = this.#run(diff.player);
    const before = frames.at(-1)?.board;
    if (!before) return;
    frames.push({ ms: diff.ms, board: apply(before, diff), before, removed: diff.removed });
    this.addScore(diff.player, diff.left, diff.ms);
  }

  /** @param {string} player @param {number} left @param {number} ms */
  addScore(player, left, ms) {
    const { discards } = this.#run(player);
    const last = discards.at(-1);
    if (last && left < last.left) discards.push({ ms: Math.max(ms, last.ms), left });
  }

  /** @param {M.History} history */
  setHistory({ players }) {
    for (const { player, ms, left } of players)
      this.#run(player).discards = ms.map((at, n) => ({ ms: at, left: left[n] }));
  }

  /** @param {M.Outlook} outlook */
  addOutlook(outlook) {
    const run = this.#run(outlook.player);
    const { ms } =
      run.frames.find((one) => isTimed(one) && one.board.seq === outlook.seq) ?? outlook;
    run.outlooks = [...run.outlooks.filter((one) => one.seq < outlook.seq), { ...outlook, ms }];
  }

  /** @param {string} player @param {number} ms @returns {Standing} */
  at(player, ms) {
    const run = this.#run(player);
    const frame = run.frames.findLast((one) => one.ms <= ms) ?? run.frames[0];
    const discards = run.discards.filter((one) => one.ms <= ms);
    const outlooks = run.outlooks.filter((one) => frame && one.seq <= frame.board.seq);
    const spent = run.frames.filter((one) => one.ms <= ms && one.board.rewinding).length;
    return { player, frame, discards, outlooks, spent, ms: 0, ...discards.at(-1) };
  }

  /** @param {string} player */
  #run(player) {
    const run = this.#runs.get(player) ?? { frames: [], discards: [], outlooks: [] };
    this.#runs.set(player, run);
    return run;
  }
}

/** Whether a frame's time is that of its own step. @param {Frame} frame */
const isTimed = ({ before, board }) => Boolean(before) || board.rewound_to !== undefined;

/** @param {M.Outlook} outlook */
export const isLosingMove = ({ verdict, seq }) => verdict === "loss" && seq > 0;
