// The ways in which a player plays: the daily, bots, rated matches, friends and clearing deals.
// Each gives a profile a few figures and a section.

import { calendar } from "../daily/calendar.js";
import { whenWords } from "../daily/dates.js";
import { botFace, pen } from "../ui/avatars.js";
import { figures, listRow, listSection, rowList, section, sectionWith } from "../ui/components.js";
import { link } from "../ui/controls.js";
import { h, svg } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { figuresTable } from "../ui/results_table.js";
import { t } from "../ui/sentences.js";
import { botName, dayOf, gradeName, raceTime } from "../ui/words.js";
import { playerLink } from "./tables.js";

/** @typedef {{races: number, figures: [string, Child][], view: View}} Pursuit */

const RIVALS = 5;
const sum = (/** @type {number[]} */ numbers) => numbers.reduce((all, one) => all + one, 0);

/** @param {{wins: number, losses: number, ties?: number}} record */
export function recordWords({ wins, losses, ties }) {
  if (ties) return t("{wins} won, {losses} lost, {ties} tied", { wins, losses, ties });
  return t("{wins} won, {losses} lost", { wins, losses });
}

/** Those that this player has taken part in, the most played first. @param {M.Profile} profile @param {boolean} isOwn @param {number} now */
export function pursuits(profile, isOwn, now) {
  const ways = [daily(profile, now), bots(profile, isOwn), rated(profile, now), rivals(profile)];
  const all = [...ways.sort((one, other) => other.races - one.races), clearing(profile)];
  return all.filter((one) => one.races > 0);
}

/** @param {M.Profile} profile @param {number} now @returns {Pursuit} */
function daily(profile, now) {
  const month = calendar(profile, profile.today ?? dayOf(now));
  return {
    races: profile.days?.length ?? 0,
    figures: [
      [t("Daily streak"), profile.streak],
      [t("Best streak"), profile.best_streak],
    ],
    view: () => section(t("Daily challenges"), month()),
  };
}

/** @param {M.Profile} profile @param {boolean} isOwn @returns {Pursuit} */
function bots({ bots: all = [] }, isOwn) {
  const met = all.filter((one) => one.wins + one.losses);
  const beaten = all.filter((one) => one.wins);
  const strongest = beaten.at(-1);
  /** @param {M.BotRecord} one */
  const row = (one) =>
    listRow(
      one.level,
      botFace(one.level),
      h("b", botName(one.level)),
      one.wins > 0 && h("span.good", { role: "img", "aria-label": t("Beaten") }, icon("check")),
      h("span.state", recordWords(one)),
    );
  return {
    races: sum(met.map((one) => one.wins + one.losses)),
    figures: strongest
      ? [
          [t("Bots beaten"), t("{beaten} of {all}", { beaten: beaten.length, all: all.length })],
          [t("Strongest beaten"), botName(strongest.level)],
        ]
      : [],
    view: () =>
      sectionWith(
        t("Against the bots"),
        isOwn && link("bots", t("Race one"), "chip"),
        rowList(met.map(row)),
      ),
  };
}

/** @param {M.Profile} profile @param {number} now @returns {Pursuit} */
function rated(profile, now) {
  const { wins, losses, ties, rating, provisional, ratings = [] } = profile;
  return {
    races: wins + losses + ties,
    figures: [[provisional ? t("Provisional rating") : t("Rating"), rating]],
    view: () =>
      sectionWith(
        t("Quick matches"),
        h("span.faint", recordWords(profile)),
        ratings.length > 1 ? ratingChart(ratings, now) : figures([[t("Rating"), rating]]),
      ),
  };
}

/** Rated races are counted above. @param {M.Profile} profile @returns {Pursuit} */
function rivals({ rivals: all = [], player, wins, losses, ties }) {
  const races = sum(all.map(({ versus }) => versus.wins + versus.losses + versus.ties));
  const won = sum(all.map(({ versus }) => versus.wins));
  const row = (/** @type {M.Rival} */ one) =>
    listRow(one.player, playerLink(one, player, all), h("span.state", recordWords(one.versus)));
  return {
    races: all.length && Math.max(0.5, races - wins - losses - ties),
    figures: won ? [[t("Wins over rivals"), won]] : [],
    view: () => listSection(t("Rivals"), all.slice(0, RIVALS).map(row)),
  };
}

/** @param {M.Profile} profile @returns {Pursuit} */
function clearing({ races, clears, best, grades = [] }) {
  /** @type {[string, Child][]} */
  const fastest = best.slice(0, 1).map((run) => [t("Best time"), raceTime(run.ms)]);
  const share = (/** @type {{clears: number, races: number}} */ one) =>
    one.races ? t("{clears} of {races}", { clears: one.clears, races: one.races }) : "–";
  const table = () =>
    figuresTable(t("By difficulty"), grades, [
      [t("Deal"), (one) => gradeName(one.grade)],
      [t("Cleared"), share, "end"],
      [t("Best"), (one) => (one.best_ms ? raceTime(one.best_ms) : "–"), "end"],
    ]);
  return {
    races,
    figures: [...fastest, [t("Cleared"), share({ clears, races })]],
    view: () =>
      grades.some((one) => one.races || one.best_ms) &&
      section(
        t("By difficulty"),
        table(),
        h("small.faint", t("Fresh deals, played with no hint, undo, pause or lifelines.")),
      ),
  };
}

/** A step for each race, as many are often played in one sitting. @param {readonly M.RatingPoint[]} points @param {number} now */
function ratingChart(points, now) {
  const ratings = points.map((point) => point.rating);
  const [low, high] = [Math.min(...ratings), Math.max(...ratings)];
  const y = (/** @type {number} */ rating) => (100 * (high - rating)) / Math.max(1, high - low);
  const d = ratings.map((rating, at) => `${at ? "L" : "M"}${at} ${y(rating).toFixed(1)}`).join("");
  const ends = [points[0], points[points.length - 1]];
  const values = { first: ends[0].rating, last: ends[1].rating, races: ratings.length };
  const label = t("From {first} to {last}, over {races} rated races", values);
  const plot = { viewBox: `0 0 ${ratings.length - 1} 100`, preserveAspectRatio: "none" };
  const line = svg("path.line", { d, ...pen(0) });
  const days = ends.map((point) => h("span", whenWords(point.at_ms, now)));
  return h(
    "figure.chart.ratings",
    h("span.most", high),
    h("span.least", low),
    svg("svg", { ...plot, role: "img", "aria-label": label }, line),
    h("figcaption", days),
  );
}
