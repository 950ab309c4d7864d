// How things are put into words.

import { h } from "./dom.js";

export const DAY_MS = 86_400_000;

const RANK_NAMES = { A: "Ace", T: "10", J: "Jack", Q: "Queen", K: "King" };
const SUIT_NAMES = { C: "clubs", D: "diamonds", H: "hearts", S: "spades" };

/** @type {Record<string, string>} */
export const WATCHING = {
  live: "boards live",
  delayed: "boards 30 s late",
  progress: "progress only",
};

/** @type {Record<string, string>} */
export const UNRANKED = {
  bot: "A declared bot's run is unranked.",
  too_fast: "That run was faster than hands can move, so it is unranked.",
  struck: "This score has been struck.",
};

/** @param {string} card */
export const rank = (card) => (card[0] === "T" ? "10" : card[0]);

/** @param {string} card */
export const rankName = (card) => Reflect.get(RANK_NAMES, card[0]) ?? card[0];

/** @param {string} card */
export const cardName = (card) => `${rankName(card)} of ${Reflect.get(SUIT_NAMES, card[1])}`;

/** @param {number} number @param {string} noun */
export const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

/** @param {string} variant */
export const gameName = (variant) => (variant === "base" ? "Base Pyramid" : capital(variant));
/** @param {string} status */
export const statusWord = (status) => status.replace("_", " ");

/** @param {number} change */
export const signed = (change) => (change < 0 ? `−${-change}` : `+${change}`);

/** @param {number} ms */
export function clock(ms) {
  const seconds = Math.floor(Math.max(0, ms) / 1000);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

/** @param {number} ms */
export function raceTime(ms) {
  return `${clock(ms)}.${String(Math.floor((ms % 1000) / 10)).padStart(2, "0")}`;
}

/** A wait, such as `5 h 12 min`. @param {number} ms */
export function span(ms) {
  const seconds = Math.ceil(Math.max(0, ms) / 1000);
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  if (seconds < 60) return `${seconds} s`;
  return hours ? `${hours} h ${minutes} min` : `${minutes} min`;
}

/** @param {{status: string, left: number, ms: number}} run */
export function score({ status, left, ms }) {
  return left ? `${statusWord(status)}, ${left} left` : `cleared in ${raceTime(ms)}`;
}

/** A mark for each lifeline left, and a hollow one for each spent. @param {number} left @param {number} all */
export function lifelineMarks(left, all) {
  const traits = {
    class: "lifelines",
    role: "img",
    "aria-label": `${count(left, "lifeline")} left`,
  };
  return h("span", traits, "●".repeat(left) + "○".repeat(Math.max(0, all - left)));
}

/** @param {string} word */
export const capital = (word) => word[0].toUpperCase() + word.slice(1);

/** @param {number} ms */
export const dayOf = (ms) => new Date(ms).toISOString().slice(0, 10);

/** @param {string} day @param {number} by */
export const shiftDay = (day, by) => dayOf(Date.parse(day) + by * DAY_MS);

/** @param {string} day @param {string} today */
export function dayName(day, today) {
  if (day === today) return "Today";
  if (day === shiftDay(today, -1)) return "Yesterday";
  return new Date(day).toLocaleDateString("en", { dateStyle: "medium", timeZone: "UTC" });
}

/** @typedef {{player: string, name: string, bot?: boolean, ghost?: boolean, twin?: boolean, hidden?: boolean}} Somebody */

/** Names that have changed since the page fetched them, by player. @type {Map<string, string>} */
const renames = new Map();

export const forgetRenames = () => renames.clear();

/** Puts a changed name in place wherever it shows. @param {import("../messages.js").Event | null} event */
export function showRename(event) {
  if (event?.type !== "renamed") return;
  renames.set(event.player, event.name);
  for (const name of document.querySelectorAll(`[data-name-of="${CSS.escape(event.player)}"]`))
    name.textContent = event.name;
}

/** A name, isolated from the direction of the text round it. @param {Somebody} one */
export function nameOf({ player, name, hidden }) {
  const person = !hidden && player.replace("ghost-", "");
  return h("bdi", { "data-name-of": person }, (person && renames.get(person)) || name);
}

/**
 * A name with its labels. The start of the id follows it if `always`, or if another's name looks
 * the same.
 * @param {Somebody} one @param {string} you @param {Somebody[]} among
 */
export function who(one, you, among, always = false) {
  const twins = among.filter((other) => one.twin && other.twin && other.player !== one.player);
  let length = 4;
  while (twins.some((twin) => twin.player.startsWith(one.player.slice(0, length)))) length++;
  const role = one.player === you ? "you" : one.ghost ? "ghost" : one.bot && "bot";
  return h(
    "span",
    "who",
    nameOf(one),
    !one.ghost &&
      (always || twins.length > 0) &&
      h("small", "tag", ` #${one.player.slice(0, length)}`),
    role && h("small", "role", ` ${role}`),
  );
}
