// What the leaderboards and the ladder are made of.

import { avatar } from "../ui/avatars.js";
import { buttonRow, faintLine } from "../ui/components.js";
import { link } from "../ui/controls.js";
import { h, labelled, url } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { resultsTable, scoreColumns } from "../ui/results_table.js";
import { t } from "../ui/sentences.js";
import { nameOf, who } from "../ui/words.js";

export const PAGE_ROWS = 20;

/**
 * A name that leads to its profile, unless it is hidden. The start of the id follows it if
 * `isTagged`, or if another here has the same.
 * @param {M.Member & {hidden?: boolean}} one @param {string} you @param {readonly M.Member[]} among
 */
export function playerLink(one, you, among, isTagged = false) {
  const hasTwin = among.some((other) => other.name === one.name && other.player !== one.player);
  const label = [avatar(one), who(one, you, [], isTagged || hasTwin)];
  return one.hidden ? h("span.named", label) : link(`profile/${one.player}`, label, "plain named");
}

/** The first three places are medals. @param {{place: number}} row */
export const placeMark = ({ place }) => h(`span.medal.medal-${place}`, place);

/** The one measure of a run against a field. The last is spared it. @param {number | null | undefined} percent */
export const beatenWords = (percent) =>
  !!percent && t("You match or beat {percent}% of the others.", { percent });

/**
 * @param {string} label @param {readonly M.Entry[]} entries @param {string} you
 * @param {{weekly?: boolean, isFull?: boolean}} [options] A full table tags names, and links to replays.
 */
export function entriesTable(label, entries, you, { weekly = false, isFull = false } = {}) {
  /** @param {M.Entry} entry */
  function replay({ race, locked }) {
    const why = labelled(t("Opens when the day is over"));
    if (locked) return h("span.faint", { role: "img", ...why }, icon("lock"));
    const traits = { href: url(`replay/${race}`), class: "chip replay", ...labelled(t("Replay")) };
    return race && h("a", traits, icon("play"));
  }
  const [left, time] = scoreColumns();
  return resultsTable(label, entries, you, [
    ["#", placeMark],
    [t("Player"), (entry) => playerLink(entry, you, entries, isFull), "wide"],
    weekly ? [t("Cards"), (entry) => entry.cards, "end"] : left,
    time,
    isFull && !weekly && [t("Run"), replay, "end"],
  ]);
}

/** @param {"day" | "week" | "ladder" | "clubs"} current @param {string | null} [club] @param {string | null} [day] */
export function tabs(current, club, day) {
  const all = [
    ["day", t("Day"), url("leaderboard", { day, club })],
    ["week", t("Week"), url("leaderboard", { day, club, period: "week" })],
    ["ladder", t("Ratings"), url("ladder")],
    ["clubs", t("Clubs"), url("clubs")],
  ];
  const links = all.map(([name, label, href]) =>
    h("a", { href, "aria-current": name === current && "page" }, label),
  );
  return h("nav.tabs", { "aria-label": t("Leaderboards") }, links);
}

/** @param {M.Member} leader @param {Child} score */
export function leaderLine(leader, score) {
  const words = [h("p.eyebrow", t("In first place")), h("b", nameOf(leader))];
  return h("div.table-leader.row", avatar(leader), h("div", words, faintLine(score)));
}

/** Anything but a row's number means the first page. @param {URLSearchParams} query */
export function offsetIn(query) {
  return Number(query.get("offset")?.match(/^\d{1,9}$/) ?? 0);
}

/** @param {M.Leaderboard | M.Ladder} table @param {(changes: {offset: number}) => string} here @param {Child} last */
export function pager({ offset, total, my_offset: mine }, here, last) {
  const page = (/** @type {number} */ at, /** @type {string} */ label) =>
    link(here({ offset: at - (at % PAGE_ROWS) }), label, "chip");
  return h(
    "div.between",
    h("small.faint", t("{count} player", "{count} players", { count: total })),
    buttonRow(
      offset > 0 && page(Math.max(0, offset - PAGE_ROWS), t("Higher")),
      offset + PAGE_ROWS < total && page(offset + PAGE_ROWS, t("Lower")),
      mine !== null && (mine < offset || mine >= offset + PAGE_ROWS) && page(mine, t("My place")),
      last,
    ),
  );
}
