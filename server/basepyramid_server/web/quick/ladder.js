// The table of ratings.

import { spreadsheetButton } from "../careers/spreadsheet.js";
import {
  leaderLine,
  offsetIn,
  PAGE_ROWS,
  pager,
  placeMark,
  playerLink,
  tabs,
} from "../careers/tables.js";
import { faintLine, feltPanel, footnote, panel } from "../ui/components.js";
import { link } from "../ui/controls.js";
import { h, url } from "../ui/dom.js";
import { resultsTable } from "../ui/results_table.js";
import { t } from "../ui/sentences.js";

/** @param {PageContext} context */
export async function ladderPage(context) {
  const { client } = context;
  const table = await client.ask("ladder", { offset: offsetIn(context.query), limit: PAGE_ROWS });
  if (table.offset && !table.entries.length) return context.become("ladder");
  const { entries, total } = table;
  const rating = (/** @type {M.Rung} */ rung) => `${rung.rating}${rung.provisional ? "?" : ""}`;
  context.show(t("Ratings"), "sheet", () => [
    h("h1", t("Ratings")),
    tabs("ladder"),
    feltPanel(
      total > 0 &&
        !table.offset &&
        leaderLine(entries[0], t("Rated {rating}", { rating: entries[0].rating })),
      faintLine(
        total
          ? t("Win quick matches to climb.")
          : t("Nobody has a rating yet. A quick match gives you one."),
      ),
      link("quick", t("Quick match"), "button primary"),
    ),
    total > 0 &&
      panel(
        resultsTable(t("Ratings"), entries, client.player, [
          ["#", placeMark],
          [t("Player"), (rung) => playerLink(rung, client.player, entries, true), "wide"],
          [t("Rating"), rating, "end"],
        ]),
        pager(table, (changes) => url("ladder", changes), spreadsheetButton(client, "ladder")),
      ),
    footnote(t("A rating with a ? is provisional: it needs more races.")),
  ]);
}
