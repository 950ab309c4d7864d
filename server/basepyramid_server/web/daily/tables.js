// A table of daily results, and the links and words that go with one.

/** @import * as M from "../messages.js" */
import { avatar } from "../ui/avatars.js";
import { link } from "../ui/controls.js";
import { h, url } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { resultsTable } from "../ui/results_table.js";
import { t } from "../ui/sentences.js";
import { raceTime, who } from "../ui/words.js";

/**
 * A name that leads to its profile, unless it is hidden. The start of the id follows it if
 * `isTagged`, or if another here has the same.
 * @param {M.Member & {hidden?: boolean}} one @param {string} you @param {readonly M.Member[]} among
 */
export function playerLink(one, you, among, isTagged = false) {
  const hasTwin = among.some((other) => other.name === one.name && other.player !== one.player);
  const label = [avatar(one), who(one, you, [], isTagged || hasTwin)];
  return one.hidden
    ? h("span", "named", label)
    : link(`profile/${one.player}`, label, "plain named");
}

/** The first three places are medals. @param {{place: number}} row */
export const placeMark = ({ place }) =>
  h("span", place <= 3 ? `medal medal-${place}` : "medal", place);

/** The one measure of a run against a field. @param {number | null | undefined} percent */
export const beatenWords = (percent) =>
  typeof percent === "number" && t("You match or beat {percent}% of the others.", { percent });

/**
 * @param {string} label @param {readonly M.Entry[]} entries @param {string} you
 * @param {{weekly?: boolean, isFull?: boolean}} [options] A full table tags names, and links to replays.
 */
export function entriesTable(label, entries, you, { weekly = false, isFull = false } = {}) {
  /** @param {M.Entry} entry */
  function replay({ race, locked }) {
    if (locked) {
      const why = t("Opens when the day is over");
      return h(
        "span",
        { class: "faint", role: "img", "aria-label": why, title: why },
        icon("lock"),
      );
    }
    const words = { "aria-label": t("Replay"), title: t("Replay") };
    return (
      race && h("a", { href: url(`replay/${race}`), class: "chip replay", ...words }, icon("play"))
    );
  }
  return resultsTable(
    label,
    [...entries],
    [
      ["#", placeMark],
      [t("Player"), (entry) => playerLink(entry, you, entries, isFull), "wide"],
      weekly
        ? [t("Cards"), (entry) => entry.cards, "end"]
        : [t("Left"), (entry) => entry.left, "end"],
      [t("Time"), (entry) => (entry.ms ? raceTime(entry.ms) : "–"), "end"],
      isFull && !weekly && [t("Run"), replay, "end"],
    ],
    (entry) => entry.player === you,
  );
}

/** @param {"day" | "week" | "ladder" | "clubs"} current @param {string | null} [club] */
export function tabs(current, club) {
  const all = [
    ["day", t("Day"), url("leaderboard", { club })],
    ["week", t("Week"), url("leaderboard", { club, period: "week" })],
    ["ladder", t("Ratings"), url("ladder")],
    ["clubs", t("Clubs"), url("clubs")],
  ];
  const links = all.map(([name, label, href]) =>
    h("a", { href, "aria-current": name === current && "page" }, label),
  );
  return h("nav", { class: "tabs", "aria-label": t("Leaderboards") }, links);
}
