// A replay, with its controls.

/** @import * as M from "../messages.js" */
/** @import { Client } from "../net/client.js" */
import { Timeline } from "../net/timeline.js";
import { button, every, fill, h } from "../ui/legacy.js";
import { raceTime } from "../ui/words.js";
import { RaceView } from "./race_view.js";

const SPEEDS = [0.25, 0.5, 1, 2, 4, 8, 16];
const FRAME_MS = 50;

export class Playback {
  playing = true;
  time = h("span", "time");
  #race;
  /** The time of every move, in order. @type {number[]} */
  #moments;
  /** @type {number} */
  #length;
  #ms = 0;
  #view = new RaceView();
  #toggle = button("Pause", () => this.toggle(), "primary");
  #loss = button("✕", () => this.#nextLoss(), {
    "aria-label": "Next losing move",
    title: "Next losing move",
    disabled: true,
  });
  #seek;
  #speed = h(
    "select",
    { "aria-label": "Speed" },
    SPEEDS.map((speed) => h("option", { value: speed, selected: speed === 1 }, `${speed}×`)),
  );

  /** @param {M.Replay} replay @param {Client} client @param {AbortSignal} signal */
  constructor(replay, client, signal) {
    const timeline = Timeline.of(replay);
    this.timeline = timeline;
    this.#race = {
      racers: replay.standings,
      timeline,
      cards: replay.cards ?? 52,
      you: client.player,
      lifelines: replay.lifelines,
    };
    [this.#moments, this.#length] = [timeline.moments, timeline.length];
    this.#seek = h("input", {
      type: "range",
      max: Math.ceil(this.#length),
      "aria-label": "Position",
    });
    this.#seek.addEventListener("input", () => this.#goTo(Number(this.#seek.value)));
    this.boards = this.#view.element;
    this.controls = h(
      "div",
      "controls",
      this.#toggle,
      button("‹", () => this.step(-1), { "aria-label": "Previous move" }),
      button("›", () => this.step(1), { "aria-label": "Next move" }),
      this.#loss,
      this.#speed,
      this.#seek,
    );
    /** Settles once the solver's verdicts are on the timeline, or cannot be had. */
    this.analysed = client.ask("outlooks", { race: replay.race }).then(
      ({ outlooks }) => {
        for (const outlook of outlooks) timeline.addOutlook(outlook);
        this.#loss.disabled = !timeline.losses.length;
      },
      () => {},
    );
    let ticked = performance.now();
    every(FRAME_MS, signal, () => {
      const elapsed = performance.now() - ticked;
      ticked += elapsed;
      if (this.playing) this.#goTo(this.#ms + elapsed * Number(this.#speed.value));
    });
    every(500, signal, () => this.playing || this.#draw()); // the view may be waiting to change boards
  }

  get ended() {
    return this.#ms >= this.#length;
  }

  toggle() {
    if (this.ended) this.#ms = 0;
    this.playing = !this.playing;
    this.#draw();
  }

  /** Pause a move later or earlier. @param {number} by */
  step(by) {
    const made = this.#moments.filter((ms) => ms <= this.#ms);
    const earlier = made.findLast((ms) => ms < (made.at(-1) ?? 0)) ?? 0;
    this.playing = false;
    this.#goTo(by > 0 ? (this.#moments[made.length] ?? this.#length) : earlier);
  }

  /** Pause on a move that lost a board, and follow its player. @param {M.Outlook} loss */
  showLoss({ player, ms }) {
    this.playing = false;
    this.#goTo(ms);
    this.#view.pick(player);
  }

  #nextLoss() {
    const { losses } = this.timeline;
    const at = losses.findIndex(
      ({ ms, player }) => ms === this.#ms && player === this.#view.picked,
    );
    this.showLoss((at < 0 ? losses.find(({ ms }) => ms > this.#ms) : losses[at + 1]) ?? losses[0]);
  }

  /** @param {number} ms */
  #goTo(ms) {
    this.#ms = Math.min(ms, this.#length);
    this.playing &&= !this.ended;
    this.#draw();
  }

  #draw() {
    const upTo = this.ended ? Infinity : this.#ms;
    this.#view.show(this.#race, this.#ms, { upTo, length: this.#length });
    const made = this.#moments.filter((ms) => ms <= this.#ms).length;
    this.#seek.value = String(this.#ms);
    this.#seek.setAttribute("aria-valuetext", `Move ${made} of ${this.#moments.length}`);
    fill(this.#toggle, this.playing ? "Pause" : "Play");
    fill(this.time, raceTime(Math.floor(this.#ms)));
  }
}
