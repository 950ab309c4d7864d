// A replay, with its controls.

/** @import * as M from "../messages.js" */
import { apply } from "../net/board.js";
import { button, every, fill, h } from "./dom.js";
import { RaceView } from "./race_view.js";
import { raceTime } from "./words.js";

const SPEEDS = [0.25, 0.5, 1, 2, 4, 8, 16];
const FRAME_MS = 50;

export class Playback {
  playing = true;
  #replay;
  #you;
  /** Everyone's, in order of time. */
  #moves;
  #length;
  #made = 0;
  #ms = 0;
  #runs;
  #show = new RaceView();
  #toggle = button("Pause", () => this.toggle(), "primary");
  #time = h("span", "time");
  #seek;
  #speed = h(
    "select",
    { "aria-label": "Speed" },
    SPEEDS.map((speed) => h("option", { value: speed, selected: speed === 1 }, `${speed}×`)),
  );

  /** @param {M.Replay} replay @param {string} you @param {AbortSignal} signal */
  constructor(replay, you, signal) {
    this.#replay = replay;
    this.#you = you;
    this.#moves = replay.players.flatMap((run) => run.moves).sort((a, b) => a.ms - b.ms);
    this.#length = this.#moves.at(-1)?.ms ?? 0;
    this.#runs = replay.players.map(({ player, moves }) => {
      const boards = [replay.board];
      for (const move of moves) boards.push(apply(boards[boards.length - 1], move));
      const discards = [
        { ms: 0, left: replay.board.left },
        ...moves.filter((move) => move.removed.length),
      ];
      return {
        boards,
        discards: { player, ms: discards.map((d) => d.ms), left: discards.map((d) => d.left) },
      };
    });
    this.#seek = h("input", { type: "range", max: this.#length, "aria-label": "Position" });
    this.#seek.addEventListener("input", () => this.#goTo(Number(this.#seek.value)));
    this.boards = this.#show.element;
    this.controls = h(
      "div",
      "controls",
      this.#toggle,
      button("‹", () => this.step(-1), { "aria-label": "Previous move" }),
      button("›", () => this.step(1), { "aria-label": "Next move" }),
      this.#speed,
      this.#seek,
      this.#time,
    );
    let ticked = performance.now();
    every(FRAME_MS, signal, () => {
      const elapsed = performance.now() - ticked;
      ticked += elapsed;
      if (this.playing) this.#goTo(this.#ms + elapsed * Number(this.#speed.value));
    });
  }

  get ended() {
    return this.#made === this.#moves.length;
  }

  toggle() {
    if (this.ended) [this.#made, this.#ms] = [0, 0];
    this.playing = !this.playing;
    this.#draw();
  }

  /** Pause a move later or earlier. @param {number} by */
  step(by) {
    this.playing = false;
    this.#made = Math.min(Math.max(0, this.#made + by), this.#moves.length);
    this.#ms = this.#moves[this.#made - 1]?.ms ?? 0;
    this.#draw();
  }

  /** @param {number} ms */
  #goTo(ms) {
    this.#ms = Math.min(ms, this.#length);
    this.#made = this.#moves.filter((move) => move.ms <= this.#ms).length;
    this.playing &&= !this.ended;
    this.#draw();
  }

  #draw() {
    const made = this.#moves.slice(0, this.#made);
    const runners = this.#replay.standings.map((line, seat) => {
      const { boards, discards } = this.#runs[seat];
      const board = boards[made.filter((move) => move.player === line.player).length];
      return {
        ...line,
        board,
        discards,
        left: board.left,
        status: this.ended ? line.status : board.status,
      };
    });
    this.#show.show(runners, this.#you, this.#replay.cards ?? 52, this.#ms, this.#length);
    this.#seek.value = String(this.#ms);
    this.#seek.setAttribute("aria-valuetext", `Move ${this.#made} of ${this.#moves.length}`);
    fill(this.#toggle, this.playing ? "Pause" : "Play");
    fill(this.#time, raceTime(this.#ms));
  }
}
