// What the projector shows of a round in the break after it: its best run and its costliest move.

import { BoardView } from "../board/board_view.js";
import { trapWords } from "../daily/field.js";
import { Timeline } from "../net/timeline.js";
import { h, redraw } from "../ui/dom.js";
import { t } from "../ui/sentences.js";
import { every } from "../ui/timers.js";
import { nameOf } from "../ui/words.js";

const RUN_MS = 14_000; // so that it fits in the usual break
const [REST_MS, RETRY_MS, FRAME_MS] = [2000, 5000, 100];

export class RoundHighlights {
  #board = new BoardView();
  /** @type {{race: string, askedAt: number, timeline?: Timeline, trap?: M.Trap | null}} */
  #round = { race: "", askedAt: 0 };
  #client;

  /** @param {Client} client @param {AbortSignal} signal */
  constructor(client, signal) {
    this.#client = client;
    every(FRAME_MS, signal, () => this.#board.element.isConnected && redraw());
  }

  /** @param {M.Tournament} tournament @param {M.Standings} page @param {number} round */
  view({ tournament }, { round_leaders: [best] = [] }, round) {
    const run = best?.rounds[round - 1];
    if (!run?.ms) return null;
    const now = performance.now();
    // A delayed round's replays are locked at first.
    const isDue = !this.#round.timeline && now > this.#round.askedAt + RETRY_MS;
    if (run.race !== this.#round.race || isDue) this.#fetch(tournament, round, run.race);
    const { timeline, trap, askedAt } = this.#round;
    const speed = Math.max(1, Math.ceil(run.ms / RUN_MS));
    const ms = ((now - askedAt) % (run.ms / speed + REST_MS)) * speed;
    const frame = timeline?.at(best.player, Math.min(ms, run.ms + 1)).frame;
    if (!frame) return null;
    this.#board.show(frame.board);
    this.#board.markTaken(frame.before);
    const title = t("The best run: {name}, at {speed}×", { name: nameOf(best), speed });
    return h(
      "div.highlights",
      h("section.panel", h("h2", title), this.#board.element),
      trap?.move && h("section.round-trap", trapWords(trap)),
    );
  }

  /** @param {string} tournament @param {number} round @param {string} race */
  async #fetch(tournament, round, race) {
    const found = { race, askedAt: performance.now() };
    this.#round = found;
    const replay = await this.#client.lookUp("replay", { race });
    if (!replay) return;
    Object.assign(found, { timeline: Timeline.of(replay) });
    Object.assign(found, { trap: await this.#client.lookUp("round_trap", { tournament, round }) });
  }
}
