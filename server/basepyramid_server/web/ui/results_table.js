// A table of results.

import { h } from "./dom.js";
import { t } from "./sentences.js";
import { raceTime } from "./words.js";

/** @template Row @typedef {[heading: string, cell: (row: Row) => Child, kind?: string] | false} Column */

/**
 * A table with a row for each player, in which yours is marked.
 * @template {{player?: string}} Row
 * @param {string} label @param {readonly Row[]} rows @param {string} you @param {Column<Row>[]} columns
 */
export function resultsTable(label, rows, you, columns) {
  const shown = columns.filter((column) => column !== false);
  const headings = shown.map(([heading, , kind]) =>
    h("th", { scope: "col", class: kind }, heading),
  );
  const lines = rows.map((row) => {
    const cells = shown.map(([, cell, kind]) => h("td", { class: kind }, cell(row)));
    return h("tr", { class: row.player === you && "mine", key: row.player }, cells);
  });
  const head = h("thead", h("tr", headings));
  const table = h("table", { "aria-label": label }, head, h("tbody", lines));
  // With large text it scrolls sideways, which a keyboard must be able to do too.
  return h("div.scrolls", { tabindex: 0 }, table);
}

/** A table whose rows are not players. @type {<Row>(label: string, rows: readonly Row[], columns: Column<Row>[]) => Child} */
export const figuresTable = (label, rows, columns) =>
  resultsTable(label, /** @type {any[]} */ (rows), "", columns);

/** The columns of a run's score. @returns {[string, (run: {left: number, ms: number}) => Child, string][]} */
export const scoreColumns = () => [
  [t("Left"), (run) => run.left, "end"],
  [t("Time"), (run) => (run.ms ? raceTime(run.ms) : "–"), "end"],
];
