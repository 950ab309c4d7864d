// Sentences about a tournament, and its line in a list.

/** @import * as M from "../messages.js" */
import { h, link } from "../ui/legacy.js";
import { clock, count, gameName, span } from "../ui/words.js";

/** A time in the viewer's own zone. @param {number} ms */
export function localTime(ms) {
  const parts = {
    weekday: "short",
    day: "numeric",
    month: "short",
    hour: "numeric",
    minute: "2-digit",
  };
  return new Date(ms).toLocaleString([], /** @type {Intl.DateTimeFormatOptions} */ (parts));
}

/** @param {number} value */
export const points = (value) => String(Math.round(value * 10) / 10);

/** @param {M.Tournament} it */
export function termsLine(it) {
  const terms = [
    gameName(it.variant),
    `${count(it.rounds, "round")} of ${span(it.time_limit_s * 1000)}`,
    it.pace === "own" && "at your own pace",
    it.custom ? "the organiser's deals" : it.grade,
    it.lifelines > 0 && count(it.lifelines, "lifeline"),
    it.repeat,
    it.locked && "locked",
  ];
  return terms.filter(Boolean).join(" · ");
}

/** What it is doing now. @param {M.Tournament} it @param {number} now */
export function stageWords(it, now) {
  /** @param {number} ms */
  const within = (ms) => (ms - now < 600_000 ? `in ${clock(ms - now + 999)}` : localTime(ms));
  if (it.stage === "finished") return it.round ? "Finished" : "Called off";
  if (it.stage === "waiting")
    return it.starts_at_ms ? `Starts ${within(it.starts_at_ms)}` : "Waiting to start";
  if (it.closes_at_ms)
    return now < it.closes_at_ms
      ? `Closes ${within(it.closes_at_ms)}`
      : "The last deals are being played";
  if (it.next_round_at_ms)
    return it.paused
      ? `Paused after round ${it.round}`
      : `Round ${it.round + 1} ${within(it.next_round_at_ms)}`;
  const startsAt = it.round_starts_at_ms ?? 0;
  return now < startsAt
    ? `Round ${it.round} ${within(startsAt)}`
    : `Round ${it.round} of ${it.rounds}`;
}

/** @param {M.Tournament[]} tournaments @param {number} now */
export function tournamentList(tournaments, now) {
  /** @param {M.Tournament} it */
  function row(it) {
    const when =
      it.stage === "waiting" && it.starts_at_ms ? localTime(it.starts_at_ms) : stageWords(it, now);
    const facts = h("small", "faint", `${when} · ${count(it.entrants, "entrant")}`);
    const name = h("div", "grows", h("div", {}, h("b", {}, h("bdi", {}, it.name))), facts);
    return h("li", {}, name, link(`t/${it.tournament}`, it.entered ? "Return" : "Open", "chip"));
  }
  return h("ul", "rows", tournaments.map(row));
}
