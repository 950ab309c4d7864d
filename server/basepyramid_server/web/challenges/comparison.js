// Two runs of one deal side by side: how each went, and the move that lost it.

import { BoardView } from "../board/board_view.js";
import { Refusal } from "../net/connection.js";
import { Timeline } from "../net/timeline.js";
import { buttonRow, smallPrint } from "../ui/components.js";
import { button, link } from "../ui/controls.js";
import { h, redraw, url } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { t } from "../ui/sentences.js";
import { nameOf, raceTime } from "../ui/words.js";
import { chart, swatch } from "../watch/chart.js";

/** @typedef {{entry: M.ChallengeEntry, replay?: M.Replay, timeline: Timeline, review?: M.Review, board: BoardView, why?: string}} Side */

/** @param {Client} client @param {M.ChallengeEntry[]} entries @returns {View} */
export function comparison(client, entries) {
  /** @type {Side[]} */
  const sides = entries.map((entry) => ({
    entry,
    timeline: new Timeline(),
    board: new BoardView(),
  }));

  // A connection has one review at a time.
  async function load() {
    for (const side of sides) await study(client, side);
  }
  load();

  /** @param {Side} side */
  function column({ entry, review, board, why }) {
    const name = entry.player === client.player ? t("You") : nameOf(entry);
    const cleared = t("Cleared in {time}.", { time: raceTime(entry.ms) });
    const picture = entry.left
      ? h("div.picture-of-run.in-middle", review && board.element)
      : h("div.picture-of-run.in-middle.felt", icon("trophy"));
    return h(
      "div.run",
      { key: entry.player },
      h("h3.named", swatch(entry, entries), name),
      picture,
      h("p.small-print", entry.left ? (review?.headline ?? why ?? t("Thinking…")) : cleared),
      buttonRow(
        why && button(t("Try again"), load, "chip"),
        review && link(url(`review/${entry.race}`, { player: entry.player }), t("Review"), "chip"),
        !why && link(`replay/${entry.race}`, t("Replay"), "chip"),
      ),
    );
  }

  return () => {
    const lines = sides.map(({ entry, timeline }) => timeline.at(entry.player, Infinity));
    const length = Math.max(...lines.map((line) => line.ms), 1000);
    const cards = sides[0].replay?.cards ?? 52;
    return [
      h("div.runs", sides.map(column)),
      sides[0].review?.withheld && smallPrint(sides[0].review.withheld),
      sides.every((side) => side.replay) && chart(lines, cards, length, length),
    ];
  };
}

/** @param {Client} client @param {Side} side */
async function study(client, side) {
  const { race, player, left } = side.entry;
  side.why = undefined;
  try {
    if (side.review) return;
    side.replay ??= await client.ask("replay", { race });
    side.timeline = Timeline.of(side.replay);
    if (!left || !race) return;
    side.review = await client.ask("review", { race, player });
    noteLoss(side);
    side.board.show(side.review.board);
    side.board.markMove("mistaken", side.review.mistake);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    side.why = error.message;
  } finally {
    redraw();
  }
}

/** Puts the move that lost a run on its timeline, which the chart marks. @param {Side} side */
function noteLoss({ timeline, replay, review }) {
  if (!review?.mistake) return;
  const { race, player, board } = review;
  const moves = replay?.players.find((run) => run.player === player)?.moves;
  const ms = moves?.find((move) => move.seq === board.seq + 1)?.ms ?? 0;
  timeline.addOutlook({ type: "outlook", race, player, seq: board.seq + 1, verdict: "loss", ms });
}
