// Two runs of one deal side by side: how each went, and the move that lost it.

/** @import * as M from "../messages.js" */
/** @import { Client } from "../net/client.js" */
/** @import { View } from "../ui/dom.js" */
import { BoardView } from "../board/board_view.js";
import { Refusal } from "../net/connection.js";
import { button, link } from "../ui/controls.js";
import { h, redraw, url } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { t } from "../ui/sentences.js";
import { nameOf, raceTime } from "../ui/words.js";
import { chart, swatch } from "../watch/chart.js";

/** @typedef {{entry: M.ChallengeEntry, replay?: M.Replay, review?: M.Review, board: BoardView, why?: string}} Side */

/** @param {Client} client @param {M.ChallengeEntry[]} entries @returns {View} */
export function comparison(client, entries) {
  /** @type {Side[]} */
  const sides = entries.map((entry) => ({ entry, board: new BoardView() }));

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
      ? h("div", "picture-of-run", review && board.element)
      : h("div", "picture-of-run felt", icon("trophy"));
    return h(
      "div",
      { class: "run", key: entry.player },
      h("h3", "named", swatch(entry, entries), name),
      picture,
      h("p", "small-print", entry.left ? (review?.headline ?? why ?? t("Thinking…")) : cleared),
      h(
        "div",
        "actions",
        why && button(t("Try again"), load, "chip"),
        review && link(url(`review/${entry.race}`, { player: entry.player }), t("Review"), "chip"),
        !why && link(`replay/${entry.race}`, t("Replay"), "chip"),
      ),
    );
  }

  return () => {
    const lines = sides.map(lineOf);
    const length = Math.max(...lines.map(({ discards }) => discards.at(-1)?.ms ?? 0), 1000);
    const cards = sides[0].replay?.cards ?? 52;
    return [
      h("div", "runs", sides.map(column)),
      sides.every((side) => side.replay) && chart(lines, cards, length, length),
    ];
  };
}

/** @param {Client} client @param {Side} side */
async function study(client, side) {
  const { race, player, left } = side.entry;
  side.why = undefined;
  try {
    side.replay ??= await client.ask("replay", { race });
    if (!left || !race || side.review) return;
    side.review = await client.ask("review", { race, player });
    side.board.show(side.review.board);
    side.board.markMove("mistaken", side.review.mistake);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    side.why = error.message;
  } finally {
    redraw();
  }
}

/** @param {Side} side @returns {any} What `chart` needs of a seat. */
function lineOf({ entry, replay, review }) {
  const moves = replay?.players.find((run) => run.player === entry.player)?.moves ?? [];
  const discards = [{ ms: 0, left: replay?.board.left ?? 0 }];
  for (const { ms, left } of moves) {
    if (left < discards[discards.length - 1].left) discards.push({ ms, left });
  }
  const losing = moves.filter((move) => review?.mistake && move.seq === review.board.seq + 1);
  const outlooks = losing.map(({ seq, ms }) => ({ verdict: "loss", seq, ms }));
  return { player: entry.player, discards, outlooks };
}
