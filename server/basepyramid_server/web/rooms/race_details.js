// What is a tap away on a result: the chart, the boards that were not cleared, and the seed.

import { BoardView } from "../board/board_view.js";
import { Timeline } from "../net/timeline.js";
import { code, smallPrint } from "../ui/components.js";
import { more } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { t } from "../ui/sentences.js";
import { who } from "../ui/words.js";
import { chart, swatch } from "../watch/chart.js";

/** @param {Client} client @param {M.Room} room @param {M.Result} result @returns {View} */
export function raceDetails(client, room, { race, standings, seed }) {
  let { timeline } = client.state;
  let hasAsked = false;
  /** @type {Map<string, BoardView>} */
  const boards = new Map();

  /** The boards that were not shown during the race are in its replay, unless that is locked. */
  async function open() {
    if (hasAsked) return;
    hasAsked = true;
    const replay = await client.lookUp("replay", { race });
    if (replay) timeline = Timeline.of(replay);
    for (const { player } of standings) {
      const board = timeline.at(player, Infinity).frame?.board;
      if (!board?.left) continue;
      const view = new BoardView();
      view.show(board);
      boards.set(player, view);
    }
  }

  /** @param {M.Standing} line */
  function finalBoard(line) {
    const view = boards.get(line.player);
    const left = timeline.at(line.player, Infinity).frame?.board.left ?? line.left;
    const score =
      left > line.left
        ? t("{left} left, best {best}", { left, best: line.left })
        : t("{left} left", { left });
    const caption = h("figcaption", who(line, client.player, standings), " ", score);
    return view && h("figure", { key: line.player }, caption, view.element);
  }

  return () => {
    const last = Math.max(...standings.map((line) => line.ms));
    const lines = standings.map(({ player }) => timeline.at(player, Infinity));
    const key = standings.map((line) =>
      h("span.named", swatch(line, standings), who(line, client.player, standings)),
    );
    const deal = seed
      ? t("Seed {seed}", { seed: code(seed) })
      : room.custom
        ? t("A chosen deck")
        : t("The seed is secret while others can still play this deal.");
    const details = more(
      t("Chart, boards and seed"),
      last > 0 && [chart(lines, room.cards, last, last), h("div.actions.small-print", key)],
      h("div.finals", standings.map(finalBoard)),
      smallPrint(deal),
    );
    return h("div", { onclick: () => void open() }, details);
  };
}
