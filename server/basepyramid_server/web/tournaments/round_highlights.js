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

/** @param {Client} client @param {AbortSignal} signal */
export function roundHighlights(client, signal) {
  const board = new BoardView();
  /** @type {{race: string, askedAt: number, timeline?: Timeline, trap?: M.Trap | null}} */
  let shown = { race: "", askedAt: 0 };
  every(FRAME_MS, signal, () => board.element.isConnected && redraw());

  /** @param {typeof shown} found @param {string} tournament @param {number} round */
  async function fillIn(found, tournament, round) {
    const replay = await client.lookUp("replay", { race: found.race });
    if (!replay) return;
    found.timeline = Timeline.of(replay);
    found.trap = await client.lookUp("round_trap", { tournament, round });
  }

  /** @param {M.Tournament} tournament @param {M.Standings} page @param {number} round */
  return ({ tournament }, { round_leaders: [best] = [] }, round) => {
    const run = best?.rounds[round - 1];
    if (!run?.ms) return null;
    const now = performance.now();
    // A delayed round's replays are locked at first.
    if (run.race !== shown.race || (!shown.timeline && now > shown.askedAt + RETRY_MS)) {
      shown = { race: run.race, askedAt: now };
      fillIn(shown, tournament, round);
    }
    const { timeline, trap, askedAt } = shown;
    const speed = Math.max(1, Math.ceil(run.ms / RUN_MS));
    const ms = ((now - askedAt) % (run.ms / speed + REST_MS)) * speed;
    const frame = timeline?.at(best.player, Math.min(ms, run.ms + 1)).frame;
    if (!frame) return null;
    board.show(frame.board);
    board.markTaken(frame.before);
    const title = t("The best run: {name}, at {speed}×", { name: nameOf(best), speed });
    const costliest = trap?.move && h("section.round-trap", trapWords(trap));
    return h("div.highlights", h("section.panel", h("h2", title), board.element), costliest);
  };
}
