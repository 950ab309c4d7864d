// Sentences about a tournament, and its line in a list.

import { iconPicture, listRow, rowList, rowWords } from "../ui/components.js";
import { link } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { DATE_LOCALE, number, t } from "../ui/sentences.js";
import { asTyped, clock, factsLine, gameName, gradeName, raceTime, span } from "../ui/words.js";

const SOON_MS = 600_000;

/** A time in the viewer's own zone. @param {number} ms */
export function localTime(ms) {
  const day = /** @type {const} */ ({ weekday: "short", day: "numeric", month: "short" });
  return new Date(ms).toLocaleString(DATE_LOCALE, { ...day, hour: "numeric", minute: "2-digit" });
}

/** @param {number} value */
export const points = (value) => number(Math.round(value * 10) / 10);

export const pointsWords = () =>
  t("A round's winner gets 100 points, and the rest fewer by their place.");

/** @param {M.Tournament} tournament */
export const pauseWords = ({ paused, round_starts_at_ms: isOn }) =>
  paused && isOn ? t("A pause follows this round") : null;

/** @param {number} count */
export const entrantsWords = (count) => t("{count} entrant", "{count} entrants", { count });

/** A wait, rounded up so that it reaches 0:00 as it ends. @param {number} until @param {number} now */
export const countdown = (until, now) => clock(until - now + 999);

/** @param {M.RoundResult} run */
export function runWords({ left, ms }) {
  return left ? t("{left} left", { left }) : t("cleared in {time}", { time: raceTime(ms) });
}

/** @param {M.Field} field */
export function stillPlaying({ playing: count = 0, total }) {
  if (!total) return t("Nobody is playing yet");
  const values = { count, total };
  return t("{count} of {total} is still playing", "{count} of {total} are still playing", values);
}

/** @param {M.Tournament} tournament */
export function termsLine(tournament) {
  const { rounds, round, stage, pace, lifelines, grade, repeat } = tournament;
  const values = { count: rounds, round, time: span(tournament.time_limit_s * 1000) };
  const endedEarly = stage === "finished" && pace === "together" && round > 0 && round < rounds;
  return factsLine([
    tournament.variant !== "base" && gameName(tournament.variant),
    endedEarly
      ? t("Ended after round {round} of {count}", values)
      : t("{count} round of {time}", "{count} rounds of {time}", values),
    pace === "own" && t("At your own pace"),
    tournament.custom ? t("The organiser's deals") : grade && gradeName(grade),
    lifelines > 0 && t("{count} lifeline", "{count} lifelines", { count: lifelines }),
    repeat && (repeat === "daily" ? t("Every day") : t("Every week")),
    tournament.locked && stage !== "finished" && t("Locked"),
  ]);
}

/** What it is doing now. @param {M.Tournament} tournament @param {number} now */
export function stageWords(tournament, now) {
  const { stage, round, rounds, starts_at_ms: startsAt, closes_at_ms: closesAt } = tournament;
  const { next_round_at_ms: nextAt, round_starts_at_ms: dealtAt } = tournament;
  const when = (/** @type {number} */ ms) => ({ time: countdown(ms, now), date: localTime(ms) });
  if (stage === "finished") return round ? t("Finished") : t("Called off");
  if (stage === "waiting" && !startsAt) return t("Waiting to start");
  if (stage === "waiting" && startsAt)
    return startsAt < now + SOON_MS
      ? t("Starts in {time}", when(startsAt))
      : t("Starts {date}", when(startsAt));
  if (closesAt && now >= closesAt) return t("The last deals are being played");
  if (closesAt)
    return closesAt < now + SOON_MS
      ? t("Closes in {time}", when(closesAt))
      : t("Closes {date}", when(closesAt));
  if (nextAt && tournament.paused) return t("Paused after round {round}", { round });
  if (nextAt) return t("Round {round} in {time}", { round: round + 1, ...when(nextAt) });
  if (dealtAt && now < dealtAt) return t("Round {round} in {time}", { round, ...when(dealtAt) });
  return t("Round {round} of {rounds}", { round, rounds });
}

/** Its name, as a link, and a few words on how it stands. @param {{tournament: string, name: string}} one @param {Child} state */
export function tournamentRow({ tournament, name }, state) {
  const title = link(`t/${tournament}`, asTyped(name), "plain named");
  return listRow(tournament, title, h("span.state", state));
}

/** @param {M.Tournament[]} tournaments @param {number} now */
export function tournamentList(tournaments, now) {
  /** @param {M.Tournament} tournament */
  function row(tournament) {
    const { tournament: code, stage, round, rounds, pace, starts_at_ms: startsAt } = tournament;
    // A list is not redrawn each second, so it shows no countdown.
    let when = stageWords(tournament, now);
    if (stage === "waiting" && startsAt) when = localTime(startsAt);
    else if (stage === "running")
      when = pace === "own" ? t("Open now") : t("Round {round} of {rounds}", { round, rounds });
    const facts = factsLine([when, entrantsWords(tournament.entrants)]);
    return listRow(
      code,
      iconPicture("trophy"),
      rowWords(asTyped(tournament.name), facts),
      link(`t/${code}`, tournament.entered ? t("Return") : t("Open"), "chip"),
    );
  }
  return rowList(tournaments.map(row));
}
