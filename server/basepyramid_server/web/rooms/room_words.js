// Puts into words what the server says of a room, and of where this person stands in it.

import { list, t } from "../ui/sentences.js";
import { clock, gameName, gradeName, nameOf, raceTime, span, watchingWords } from "../ui/words.js";

const MOST_NAMED = 3;

/** How your own run ended. @param {string} status */
export const outcomeWords = (status) =>
  ({
    cleared: t("You cleared the board!"),
    stuck: t("You are stuck: no pair is in reach."),
    resigned: t("You resigned."),
    timed_out: t("You ran out of time."),
  })[status];

/** @param {M.Standing[]} standings @param {string} you @returns {Child} */
export function headline([first, second], you) {
  if (!second && !first.left) return t("Cleared in {time}!", { time: raceTime(first.ms) });
  if (!second) return t("{count} card left", "{count} cards left", { count: first.left });
  if (second.place === 1) return t("A tie");
  if (first.player === you) return t("You win!");
  return t("{name} wins", { name: nameOf(first) });
}

/** How a series stands, or who took it. @param {Pick<M.Result, "series" | "series_winner">} result @param {string} you @returns {Child} */
export function seriesWords({ series, series_winner: winner }, you) {
  if (!series) return null;
  const [first, second] = series.score;
  const score = `${first?.wins ?? 0}–${second?.wins ?? 0}`;
  const values = { name: first && nameOf(first), score, target: series.first_to };
  if (winner === you) return t("You take the series, {score}!", values);
  if (winner) return t("{name} takes the series, {score}.", values);
  if (series.leader === you) return t("You lead {score}, first to {target}.", values);
  if (series.leader) return t("{name} leads {score}, first to {target}.", values);
  return t("Level at {score}, first to {target}.", values);
}

/** The values for a sentence about some people: `names`, such as "Ann, Bob and 2 others", and `count`. @param {Somebody[]} people */
export function naming(people) {
  const named = people.length > MOST_NAMED ? people.slice(0, MOST_NAMED - 1) : people;
  const rest = people.length - named.length;
  const others = rest ? [t("{count} other", "{count} others", { count: rest })] : [];
  return { names: list([...named.map(nameOf), ...others]), count: people.length };
}

/** @param {M.Room} room @param {string[]} [ids] */
export const playersOf = (room, ids = []) => room.players.filter((one) => ids.includes(one.player));

/** The options, of which only those that differ from the usual are named. @param {M.Room} room */
export function optionsLine(room) {
  const { lifelines = 0, first_to: target } = room;
  const grade = room.state === "finished" ? room.asked_grade : room.grade;
  return [
    gameName(room.variant),
    grade && gradeName(grade),
    target && t("first to {target}", { target }),
    lifelines && t("{count} lifeline", "{count} lifelines", { count: lifelines }),
    span(room.time_limit_s * 1000),
    room.custom && t("chosen deal"),
    room.public && t("public"),
    room.locked && t("locked"),
    room.watching !== "live" && t("spectators see {what}", { what: watchingWords(room.watching) }),
  ]
    .filter(Boolean)
    .join(" · ");
}

/** What a lobby is waiting for. @param {Client} client @param {M.Room} room @returns {Child} */
export function waitingFor({ state: { you }, connection }, room) {
  const people = naming(playersOf(room, you.people));
  switch (you.waiting_for) {
    case "options":
      return t("The host is changing the options. The race waits for them.");
    case "deal":
      return t("All ready. Finding a deal that can be won…");
    case "players":
      if (room.open) return t("Waiting for a friend.");
      return t("Waiting for {count} more player.", "Waiting for {count} more players.", {
        count: you.missing ?? 1,
      });
    case "ready":
      return t("Waiting for {names} to be ready.", people);
    case "return": {
      if (!you.until_ms) return t("Waiting for {names} to come back.", people);
      const wait = span(you.until_ms - connection.now());
      const values = { ...people, wait };
      return t("Waiting for {names} to come back. The race starts without them in {wait}.", values);
    }
    case "start":
      return t("Waiting for the host to start the race.");
    default:
      return t("The race starts when everyone is ready.");
  }
}

/** How someone with no seat stands. @param {M.Situation} you */
export function partWords({ part, line }) {
  if (part === "next") return t("You are in the next race.");
  if (part === "locked_out")
    return t("The host has locked this room to new players. You can watch.");
  if (part !== "in_line") return null;
  if (line === 1) return t("Every seat is taken. You get the next one that is free.");
  return t("Every seat is taken. You are number {place} in line for one.", { place: line ?? 0 });
}

/** What has happened to you since you were last ready. @param {M.Situation} you */
export const newsWords = ({ news }) =>
  ({
    next_race: t("The next race is open."),
    new_options: t("The host has changed the options. Press Ready if they suit you."),
    left_out: t("The race started without you. You keep your wins."),
    seat_taken: t("You were away, so your seat has gone to someone else."),
  })[news ?? ""];

/** Why the time to go has dropped, if it has. @param {M.Room} room @returns {Child} */
export function whyShortened(room) {
  if (room.shortened_by === "last_player") return t("Only you are still playing, so time is cut.");
  const cleared = naming(room.players.filter((one) => one.status === "cleared"));
  return room.shortened_by && t("{names} cleared, so the time to finish is cut.", cleared);
}

/** What a player who has finished is waiting for, and what is at stake. @param {Client} client @returns {Child} */
export function whileOthersPlay({ state: { room, you }, connection }) {
  if (!room) return null;
  const stake = {
    at_risk: t("{names} can still overtake you.", naming(playersOf(room, you.threats))),
    safe: t("Your place is safe."),
    last: t("Nobody is behind you."),
  }[you.stake ?? ""];
  const time = clock((room.ends_at_ms ?? 0) - connection.now() + 999);
  const wait =
    you.waiting_for === "bots"
      ? t("The result comes in a moment.")
      : t("The race ends within {time}.", { time });
  return sentences(stake, wait, t("If you leave, you keep your score and are told the result."));
}

/** Those that are there, with a space after each. @param {Child[]} all */
export const sentences = (...all) => all.map((one) => (one ? [one, " "] : null));
