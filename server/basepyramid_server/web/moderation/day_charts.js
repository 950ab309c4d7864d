// The operator's charts: a bar a day, for each of four counts.

import { dateWords } from "../daily/dates.js";
import { pen } from "../ui/avatars.js";
import { section } from "../ui/components.js";
import { choice, more } from "../ui/controls.js";
import { h, svg } from "../ui/dom.js";
import { figuresTable } from "../ui/results_table.js";
import { t } from "../ui/sentences.js";

/** @typedef {"players" | "new_players" | "races" | "dailies"} Count */

const shortDate = (/** @type {M.DayCounts} */ { day }) =>
  dateWords(day, { day: "numeric", month: "short" });

/** @returns {(all: M.DayCounts[]) => Child} */
export function dayCharts() {
  const chosen = { days: 28 };
  return (all) => {
    const days = all.slice(-chosen.days);
    /** @type {[Count, string][]} */
    const counts = [
      ["players", t("Players")],
      ["new_players", t("New players")],
      ["races", t("Races")],
      ["dailies", t("Dailies")],
    ];
    /** @type {[number, string][]} */
    const periods = [
      [28, t("Four weeks")],
      [all.length, t("A year")],
    ];
    /** @type {(count: [Count, string]) => [string, (day: M.DayCounts) => Child, string]} */
    const column = ([count, title]) => [title, (day) => day[count], "end"];
    const table = figuresTable(t("By day"), [...days].reverse(), [
      [t("Day"), shortDate],
      ...counts.map(column),
    ]);
    return section(
      t("By day"),
      choice(t("Period"), periods, chosen.days, (days) => Object.assign(chosen, { days })),
      counts.map(([count, title], colour) => chart(title, days, count, colour)),
      h("p.between.faint.small-print", h("span", shortDate(days[0])), t("Today")),
      more(t("The numbers"), table),
    );
  };
}

/** @param {string} title @param {M.DayCounts[]} days @param {Count} count @param {number} colour Which of the theme's colours. */
function chart(title, days, count, colour) {
  const values = days.map((day) => day[count]);
  const most = Math.max(...values);
  const bars = values.map((value, at) => `M${at} 0v${-value}h.85V0z`).join("");
  const box = `0 ${-(most || 1)} ${values.length} ${most || 1}`;
  const words = t("Today {today}, at most {most}", { today: values[values.length - 1], most });
  const heading = h("p.between", h("b", title), h("small.faint", words));
  const plot = { viewBox: box, preserveAspectRatio: "none", "aria-hidden": "true" };
  return h("div.day-chart", pen(colour), heading, svg("svg", plot, svg("path", { d: bars })));
}
