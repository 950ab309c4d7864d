// Days as players read them. A day is the server's, and is written YYYY-MM-DD.

import { DATE_LOCALE } from "../ui/sentences.js";
import { dayName, dayOf } from "../ui/words.js";

/** @param {string} day @param {Intl.DateTimeFormatOptions} parts */
export const dateWords = (day, parts) =>
  new Date(day).toLocaleDateString(DATE_LOCALE, { ...parts, timeZone: "UTC" });

/** Such as "Wednesday, January 16". @param {string} day */
export const longDate = (day) => dateWords(day, { weekday: "long", day: "numeric", month: "long" });

/** Names the day of a moment by this device's own time zone. @param {number} ms @param {number} now */
export function whenWords(ms, now) {
  const local = (/** @type {number} */ at) => dayOf(at - new Date(at).getTimezoneOffset() * 60_000);
  return dayName(local(ms), local(now));
}

/** Names a moment's day, and gives its time. @param {number} ms @param {number} now */
export function momentWords(ms, now) {
  const time = new Date(ms).toLocaleTimeString(DATE_LOCALE, { timeStyle: "short" });
  return `${whenWords(ms, now)}, ${time}`;
}
