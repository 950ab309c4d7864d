// The parts of a profile that show a player getting better.

/** @import * as M from "../messages.js" */
import { button, fill, h, link, svg, url } from "../ui/legacy.js";
import { resultsTable } from "../ui/results_table.js";
import { capital, DAY_MS, dayName, dayOf, raceTime } from "../ui/words.js";

/** @type {(title: string, ...parts: import("../ui/dom.js").Child[]) => HTMLElement} */
const box = (title, ...parts) => h("section", "box", h("h2", {}, title), ...parts);

/** @param {M.Profile} profile @param {string} today @param {boolean} isOwn */
export function progress({ ratings = [], days = [], grades = [], bots = [] }, today, isOwn) {
  const met = bots.filter((one) => one.wins + one.losses);
  return [
    ratings.length > 1 && box("Rating", ratingChart(ratings, today)),
    (isOwn || days.length > 0) && box("Daily challenges", calendar(days, today)),
    grades.some((one) => one.races || one.best_ms) &&
      box(
        "By difficulty",
        resultsTable("By difficulty", grades, [
          ["Deal", (one) => capital(one.grade)],
          ["Cleared", clearRate, "end"],
          ["Best", (one) => (one.best_ms ? raceTime(one.best_ms) : "–"), "end"],
        ]),
        h("small", "faint", "Fresh deals, played with no hint, undo or lifelines."),
      ),
    met.length > 0 &&
      box(
        "Against the bots",
        resultsTable("Against the bots", met, [
          ["Bot", (one) => capital(one.level)],
          ["Won", (one) => one.wins, "end"],
          ["Lost", (one) => one.losses, "end"],
        ]),
      ),
  ];
}

/** @param {M.GradeRecord} record */
function clearRate({ clears, races }) {
  return races ? `${Math.round((100 * clears) / races)}% of ${races}` : "–";
}

/** A step for each race, as many are often played in one sitting. @param {M.RatingPoint[]} points @param {string} today */
function ratingChart(points, today) {
  const ratings = points.map((point) => point.rating);
  const [low, high] = [Math.min(...ratings), Math.max(...ratings)];
  const y = (/** @type {number} */ rating) => (100 * (high - rating)) / Math.max(1, high - low);
  const d = ratings.map((rating, at) => `${at ? "L" : "M"}${at} ${y(rating).toFixed(1)}`).join("");
  const label = `From ${ratings[0]} to ${ratings.at(-1)}, over ${ratings.length} rated races`;
  const plot = { viewBox: `0 0 ${ratings.length - 1} 100`, preserveAspectRatio: "none" };
  const ends = [points[0], points[points.length - 1]];
  return h(
    "figure",
    "chart ratings",
    h("span", "most", high),
    h("span", "least", low),
    svg(
      "svg",
      { ...plot, role: "img", "aria-label": label },
      svg("path", { class: "line pen-0", d }),
    ),
    h(
      "figcaption",
      {},
      ends.map((point) => h("span", {}, dayName(dayOf(point.at_ms), today))),
    ),
  );
}

/** One month at a time. Each past day leads to its leaderboard, and from there to its deal. @param {M.DayRecord[]} days @param {string} today */
function calendar(days, today) {
  const played = new Map(days.map((one) => [one.day, one]));
  const element = h("div", "standing");
  const [year, thisMonth] = today.split("-").map(Number);
  /** @param {string} day */
  function cell(day) {
    const [run, number] = [played.get(day), Number(day.slice(8))];
    if (day > today) return h("span", "faint", number);
    const [mark, words] = !run
      ? ["", "not played"]
      : run.left
        ? [run.left, `${run.left} left`]
        : ["★", "cleared"];
    const parts = [
      number,
      h("small", { "aria-hidden": "true" }, mark),
      h("span", "unseen", `: ${words}`),
    ];
    const path = day === today ? "daily" : url("leaderboard", { day });
    return link(path, parts, !run ? "" : run.left ? "played" : "played cleared");
  }
  /** @param {number} month From January of this year, so it can be negative. */
  function draw(month) {
    const [first, next] = [Date.UTC(year, month), Date.UTC(year, month + 1)];
    const title = new Date(first).toLocaleDateString("en", {
      month: "long",
      year: "numeric",
      timeZone: "UTC",
    });
    const blanks = Array.from({ length: (new Date(first).getUTCDay() + 6) % 7 }, () => h("span"));
    const cells = Array.from({ length: (next - first) / DAY_MS }, (_, n) =>
      cell(dayOf(first + n * DAY_MS)),
    );
    /** @type {(label: string, name: string, to: number, disabled: boolean) => Node} */
    const turn = (label, name, to, disabled) =>
      button(label, () => draw(to), {
        "aria-label": name,
        "data-key": name,
        "data-to": to,
        disabled,
      });
    fill(
      element,
      h(
        "div",
        "between",
        turn("‹", "Earlier month", month - 1, month <= thisMonth - 13),
        h("b", {}, title),
        turn("›", "Later month", month + 1, month >= thisMonth - 1),
      ),
      h(
        "div",
        "calendar",
        [..."MTWTFSS"].map((letter) => h("b", "faint", letter)),
        blanks,
        cells,
      ),
      h("small", "faint", "★ is a clear. A small number is the cards left."),
    );
  }
  draw(thisMonth - 1);
  return element;
}
