// A player's own weeks: the share cleared and the median time at each grade, and their mistakes.

import { dateWords } from "../daily/dates.js";
import { named } from "../rooms/option_controls.js";
import { pen } from "../ui/avatars.js";
import { bar, sectionWith, smallPrint } from "../ui/components.js";
import { button, choice } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { figuresTable } from "../ui/results_table.js";
import { t } from "../ui/sentences.js";
import { clock, gradeName } from "../ui/words.js";

const GRADES = ["easy", "medium", "hard"];
const FIRST_WEEKS = 6;

/** @returns {Record<string, string>} */
const reasonNames = () => ({
  stranded: t("Stranded card"),
  deadlock: t("Deadlock"),
  tangle: t("Tangle"),
  wrong_card: t("Wrong card"),
  passed_over: t("Drew too soon"),
  other: t("Other"),
});

/** @param {readonly M.GradeWeek[]} grades */
const racesIn = (grades) => grades.reduce((races, one) => races + one.races, 0);

/** @param {M.Week} week */
const weekName = ({ monday }) => dateWords(monday, { day: "numeric", month: "short" });

/** @param {readonly M.Week[]} all @returns {View} */
export function weeksView(all) {
  const played = (/** @type {string} */ grade) =>
    racesIn(all.flatMap((week) => week.grades.filter((one) => one.grade === grade)));
  const grades = GRADES.filter(played);
  let grade = [...grades].sort((one, other) => played(other) - played(one))[0];
  let most = FIRST_WEEKS;
  const options = named(grades, gradeName);
  return () => {
    if (!grades.length) return null;
    const weeks = all.slice(-most);
    return sectionWith(
      t("Week by week"),
      all.length > most && button(t("All"), () => (most = all.length), "chip"),
      grades.length > 1
        ? choice(t("Deal"), options, grade, (chosen) => (grade = chosen))
        : h("b", gradeName(grade)),
      clearsTable(weeks, grade),
      mistakesTable(weeks),
      smallPrint(t("Fresh deals, played with no hint, undo, pause or lifelines.")),
    );
  };
}

/** @param {M.Week[]} weeks @param {string} grade */
function clearsTable(weeks, grade) {
  const rows = weeks.flatMap((week) =>
    week.grades.filter((one) => one.grade === grade).map((one) => ({ ...week, ...one })),
  );
  const slowest = Math.max(1, ...rows.map((row) => row.median_ms ?? 0));
  /** @type {(week: M.GradeWeek) => Child} */
  const share = ({ clears, races }) => [
    t("{clears} of {races}", { clears, races }),
    bar(clears / races),
  ];
  /** @type {(week: M.GradeWeek) => Child} */
  const median = ({ median_ms: ms }) => (ms === null ? "–" : [clock(ms), bar(ms / slowest)]);
  return figuresTable(t("Week by week"), rows, [
    [t("Week of"), weekName],
    [t("Cleared"), share, "drawn"],
    [t("Median time"), median, "drawn"],
  ]);
}

/** A bar is all of a week's games, of every grade. Each reason fills the share that it lost. @param {M.Week[]} weeks */
function mistakesTable(weeks) {
  const names = Object.entries(reasonNames()); // the first pen is green, so it is used last
  /** @param {M.Week} week */
  function mistakes({ mistakes: counts, grades }) {
    const made = names
      .map(([kind, name], at) => ({ name, count: Number(counts[kind] ?? 0), colour: pen(at + 1) }))
      .filter((one) => one.count);
    const games = racesIn(grades);
    const parts = made.map((one) => h("span", { ...one.colour, "--done": one.count / games }));
    const words = made.map((one) => h("small", one.colour, `${one.name}: ${one.count}`));
    return [h("span.bar", parts), made.length ? words : "–"];
  }
  if (!weeks.some((week) => Object.keys(week.mistakes).length)) return null;
  return figuresTable(t("Mistakes"), weeks, [
    [t("Week of"), weekName],
    [t("Mistakes"), mistakes, "drawn mistakes"],
    [t("Games"), (week) => racesIn(week.grades), "end"],
  ]);
}
