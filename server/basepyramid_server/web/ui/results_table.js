// A table of results.

import { h } from "./dom.js";
import { t } from "./sentences.js";
import { raceTime } from "./words.js";

/**
 * @template Row
 * @param {string} label
 * @param {Row[]} rows
 * @param {([string, (row: Row) => Child, string?] | false)[]} columns Heading, cell and class.
 * @param {(row: Row) => boolean} [isMine]
 * @param {(row: any) => string} [keyOf] What tells a row from the others.
 */
export function resultsTable(label, rows, columns, isMine, keyOf = (row) => row.player) {
  const shown = columns.filter((column) => column !== false);
  const headings = shown.map(([heading, , kind]) =>
    h("th", { scope: "col", class: kind }, heading),
  );
  const line = (/** @type {Row} */ row) =>
    h(
      "tr",
      { class: isMine?.(row) && "mine", key: keyOf(row) },
      shown.map(([, cell, kind]) => h("td", { class: kind }, cell(row))),
    );
  const table = h(
    "table",
    { "aria-label": label },
    h("thead", {}, h("tr", {}, headings)),
    h("tbody", {}, rows.map(line)),
  );
  // With large text it scrolls sideways, which a keyboard must be able to do too.
  return h("div", { class: "scrolls", tabindex: 0 }, table);
}

/** The columns of a run's score. @returns {[string, (run: {left: number, ms: number}) => Child, string][]} */
export const scoreColumns = () => [
  [t("Left"), (run) => run.left, "end"],
  [t("Time"), (run) => (run.ms ? raceTime(run.ms) : "–"), "end"],
];
