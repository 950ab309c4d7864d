// A replay, with its controls.

/** @import { TurningPoint } from "./story.js" */
import { Timeline } from "../net/timeline.js";
import { iconButton } from "../ui/controls.js";
import { h, redraw } from "../ui/dom.js";
import { t } from "../ui/sentences.js";
import { every } from "../ui/timers.js";
import { raceTime } from "../ui/words.js";
import { RaceView } from "./race_view.js";
import { turningPoints } from "./story.js";

const SPEEDS = [0.25, 0.5, 1, 2, 4, 8, 16];
const FRAME_MS = 50;

export class Playback {
  playing = true;
  #speed = 1;
  /** Whether the solver may speak of this deal. If the seed is secret, its answer says so. */
  hasHelp;
  #race;
  /** The time of every move, in order. @type {number[]} */
  #moments;
  /** @type {number} */
  #length;
  #ms = 0;
  #view = new RaceView();

  /** @param {M.Replay} replay @param {Client} client @param {AbortSignal} signal */
  constructor(replay, client, signal) {
    const timeline = Timeline.of(replay);
    const { standings: racers, cards = 52, lifelines } = replay;
    this.#race = { racers, timeline, cards, you: client.player, lifelines, isOver: true };
    if (racers.some((one) => one.player === client.player)) this.#view.pick(client.player);
    [this.#moments, this.#length] = [timeline.moments, timeline.length];
    this.hasHelp = Boolean(replay.seed || replay.deck);
    client.ask("outlooks", { race: replay.race }).then(
      ({ outlooks }) => {
        for (const outlook of outlooks) timeline.addOutlook(outlook);
        this.hasHelp = true;
      },
      () => {}, // it plays as well without the solver's verdicts
    );
    let ticked = performance.now();
    every(FRAME_MS, signal, () => {
      const elapsed = performance.now() - ticked;
      ticked += elapsed;
      if (this.playing) this.#goTo(this.#ms + elapsed * this.#speed);
    });
    every(500, signal, redraw); // the view may be waiting to change boards
  }

  get ended() {
    return this.#ms >= this.#length;
  }

  get turningPoints() {
    return turningPoints(this.#race);
  }

  time() {
    return h("span", { translate: "no" }, raceTime(Math.floor(this.#ms)));
  }

  boards() {
    const upTo = this.ended ? Infinity : this.#ms;
    return this.#view.view(this.#race, this.#ms, { upTo, length: this.#length });
  }

  controls() {
    const values = { move: this.#movesMade().length, moves: this.#moments.length };
    const points = this.turningPoints;
    const marks = points.map(({ kind, ms }) =>
      h("i", { class: `of-${kind}`, "--x": ms / (this.#length || 1) }),
    );
    const fast = { "data-repeats": true };
    const words = this.playing ? t("Pause") : t("Play back");
    const speeds = SPEEDS.map((speed) =>
      h("option", { value: speed, selected: speed === this.#speed }, `${speed}×`),
    );
    /** @param {{target: HTMLSelectElement}} event */
    const onchange = ({ target }) => (this.#speed = Number(target.value));
    const slider = h("input", {
      type: "range",
      max: Math.ceil(this.#length),
      value: this.#ms,
      "aria-label": t("Position"),
      "aria-valuetext": t("Move {move} of {moves}", values),
      oninput: ({ target }) => this.#goTo(Number(target.value)),
    });
    return h(
      "div.controls.felt.centred-row",
      iconButton("back", t("Previous move"), () => this.step(-1), fast),
      iconButton(this.playing ? "pause" : "play", words, () => this.toggle(), {
        class: "round primary",
        key: "toggle",
      }),
      iconButton("next", t("Next move"), () => this.step(1), fast),
      iconButton("flag", t("Next turning point"), () => this.#nextPoint(), {
        ...fast,
        disabled: !points.length,
      }),
      h("select", { "aria-label": t("Speed"), onchange }, speeds),
      h("div.track", slider, marks),
    );
  }

  toggle() {
    if (this.ended) this.#ms = 0;
    this.playing = !this.playing;
  }

  /** Pause a move later or earlier. @param {number} by */
  step(by) {
    const made = this.#movesMade();
    const earlier = made.findLast((ms) => ms < (made.at(-1) ?? 0)) ?? 0;
    this.playing = false;
    this.#goTo(by > 0 ? (this.#moments[made.length] ?? this.#length) : earlier);
  }

  /** Pause on a turning point, and follow its player. @param {TurningPoint} point */
  jumpTo({ player, ms }) {
    this.playing = false;
    this.#goTo(ms);
    this.#view.pick(player);
  }

  #movesMade() {
    return this.#moments.filter((ms) => ms <= this.#ms);
  }

  #nextPoint() {
    const points = this.turningPoints;
    const at = points.findLastIndex(
      ({ ms, player }) => ms === this.#ms && player === this.#view.picked,
    );
    this.jumpTo((at < 0 ? points.find(({ ms }) => ms > this.#ms) : points[at + 1]) ?? points[0]);
  }

  /** @param {number} ms */
  #goTo(ms) {
    this.#ms = Math.min(ms, this.#length);
    this.playing &&= !this.ended;
    redraw();
  }
}
