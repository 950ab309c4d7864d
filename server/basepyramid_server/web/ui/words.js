// How things are put into words.

import { isMember } from "../net/site.js";
import { LEVELS, VARIANTS } from "../variants.js";
import { h } from "./dom.js";
import { DATE_LOCALE, number, t } from "./sentences.js";

export const DAY_MS = 86_400_000;

/** @param {string} watching */
export const watchingWords = (watching) =>
  ({ live: t("boards live"), delayed: t("boards 30 s late") })[watching] ?? t("progress only");

/** @param {string | null | undefined} why */
export const unrankedWords = (why) =>
  ({
    bot: t("A declared bot's run is unranked."),
    too_fast: t("That run was faster than hands can move, so it is unranked."),
    made_up: t("Made up. It counts for your streak."),
    struck: t("This score has been struck."),
  })[why ?? ""];

/** What is printed on a card. @param {string} card */
export const rank = (card) => (card[0] === "T" ? "10" : card[0]);

/** @param {string} card */
export const rankName = (card) =>
  ({ A: t("Ace"), J: t("Jack"), Q: t("Queen"), K: t("King") })[card[0]] ?? rank(card);

/** @param {string} card */
export function cardName(card) {
  const values = { rank: rankName(card) };
  if (card[1] === "C") return t("{rank} of clubs", values);
  if (card[1] === "D") return t("{rank} of diamonds", values);
  return card[1] === "H" ? t("{rank} of hearts", values) : t("{rank} of spades", values);
}

/** A move, as advice. @param {{action: string, cards?: string[]}} move */
export function moveWords({ action, cards = [] }) {
  const [card, other] = cards.map(cardName);
  if (action === "pair") return t("Pair the {card} with the {other}.", { card, other });
  return action === "draw" ? t("Draw.") : t("Recycle the waste.");
}

/** @param {string} status */
export const statusWord = (status) =>
  ({
    playing: t("playing"),
    cleared: t("cleared"),
    stuck: t("stuck"),
    resigned: t("resigned"),
  })[status] ?? t("timed out");

/** @param {string} variant */
export const gameName = (variant) => VARIANTS[variant]?.name() ?? variant;

/** @param {string} level */
export const botName = (level) => LEVELS[level]?.name() ?? level;

/** @param {string | null | undefined} grade */
export const gradeName = (grade) =>
  ({ easy: t("Easy"), medium: t("Medium"), hard: t("Hard") })[grade ?? ""] ?? t("Any");

/** @param {number} change */
export const signed = (change) => (change < 0 ? `−${-change}` : `+${change}`);

/** @param {number} ms */
export function clock(ms) {
  const seconds = Math.floor(Math.max(0, ms) / 1000);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

/** @param {number} ms */
export function raceTime(ms) {
  const point = number(0.5)[1];
  return `${clock(ms)}${point}${String(Math.floor((ms % 1000) / 10)).padStart(2, "0")}`;
}

/** A wait, such as `5 h 12 min`. @param {number} ms */
export function span(ms) {
  const seconds = Math.ceil(Math.max(0, ms) / 1000);
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  if (seconds < 60) return t("{seconds} s", { seconds });
  return hours ? t("{hours} h {minutes} min", { hours, minutes }) : t("{minutes} min", { minutes });
}

/** A score in a word or two. @param {{left: number, ms: number}} run */
export function scoreOf({ left, ms }) {
  if (left) return t("{count} card left", "{count} cards left", { count: left });
  return t("Cleared in {time}", { time: clock(ms) });
}

/** @param {Child[]} facts Those that are false are left out. */
export const factsLine = (facts) =>
  facts.filter(Boolean).map((fact, at) => [at > 0 && " · ", fact]);

/** A mark for each lifeline left, and a hollow one for each spent. @param {number} left @param {number} all */
export function lifelineMarks(left, all) {
  const words = t("{count} lifeline left", "{count} lifelines left", { count: left });
  const traits = { class: "lifelines", role: "img", "aria-label": words };
  return h("span", traits, "●".repeat(left) + "○".repeat(Math.max(0, all - left)));
}

/** @param {number} ms */
export const dayOf = (ms) => new Date(ms).toISOString().slice(0, 10);

/** @param {string} day @param {number} by */
export const shiftDay = (day, by) => dayOf(Date.parse(day) + by * DAY_MS);

/** @param {string} day @param {string} today */
export function dayName(day, today) {
  if (day === today) return t("Today");
  if (day === shiftDay(today, -1)) return t("Yesterday");
  return new Date(day).toLocaleDateString(DATE_LOCALE, { dateStyle: "medium", timeZone: "UTC" });
}

/** @typedef {{player: string, name: string, bot?: boolean, ghost?: boolean, twin?: boolean, hidden?: boolean, removed?: boolean, forfeit?: string | null}} Somebody */

/** Names that have changed, or been hidden, since the page fetched them. @type {Map<string, M.Renamed>} */
const renames = new Map();

export const forgetRenames = () => renames.clear();

/** Notes a changed name, for wherever it shows. @param {M.Event | null} event */
export function noteRename(event) {
  if (event?.type === "renamed") renames.set(event.player, event);
  // No `renamed` comes when a hidden name is shown again.
  for (const { player, hidden } of peopleIn(event)) {
    if (!hidden && renames.get(player)?.hidden) renames.delete(player);
  }
}

/** @param {M.Event | null} event @returns {Somebody[]} */
function peopleIn(event) {
  if (event?.type === "room") return event.players;
  if (event?.type === "replay") return event.standings;
  return event?.type === "standings" ? event.entries : [];
}

/** A name, isolated from the direction of the text round it. @param {Somebody} one */
export function nameOf(one) {
  if (!isMember(one.player)) return asTyped(plainName(one));
  return h("bdi.member", { translate: "no", title: t("Member") }, plainName(one));
}

/**
 * A name as text, as it is now. Every name that is shown comes through here. Those that the server
 * gives are English in the protocol, and are translated.
 * @param {Partial<Somebody> & {name: string}} one With no `player`, a bot is known by its name alone.
 */
export function plainName({ player = "house-", name: fetched, hidden, removed, forfeit }) {
  if (removed || forfeit === "removed") return t("Removed player");
  const name = (!hidden && renames.get(player.replace("ghost-", ""))?.name) || fetched;
  if (isMember(player)) return name;
  const [, level = "", nth = ""] = name.match(/^([A-Z][a-z]+)( \d+)?$/) ?? [];
  if (/^(ghost-)?house-/.test(player) && Object.hasOwn(LEVELS, level.toLowerCase())) {
    return botName(level.toLowerCase()) + nth;
  }
  if (/^Guest \d{4}$/.test(name)) return t("Guest {number}", { number: name.slice(-4) });
  if (name === "Deleted player") return t("Deleted player");
  return name === "Banned player" ? t("Banned player") : name;
}

/** Text that a player wrote, such as a club's name. A translator leaves it alone. @param {string} text */
export const asTyped = (text) => h("bdi", { translate: "no" }, text);

/**
 * A name with its labels. The start of the id follows it if `always`, or if another's name looks
 * the same.
 * @param {Somebody} one @param {string} you @param {Somebody[]} among
 */
export function who(one, you, among, always = false) {
  const twins = among.filter((other) => one.twin && other.twin && other.player !== one.player);
  let length = 4;
  while (twins.some((twin) => twin.player.startsWith(one.player.slice(0, length)))) length++;
  const role = one.player === you ? t("you") : one.ghost ? t("recorded") : one.bot && t("bot");
  return h(
    "span.who",
    nameOf(one),
    !one.ghost &&
      (always || twins.length > 0) &&
      h("small.tag", { translate: "no" }, ` #${one.player.slice(0, length)}`),
    role && h("small.role", ` ${role}`),
  );
}
