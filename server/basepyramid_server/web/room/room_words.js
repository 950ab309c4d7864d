// Sentences about a room: what it is waiting for, and how each person in it stands.

/** @import * as M from "../messages.js" */
/** @import { State } from "../net/state.js" */
/** @import { Somebody } from "../ui/words.js" */
/** @import { Child } from "../ui/dom.js" */
import { clock, count, nameOf, raceTime, watchingWords } from "../ui/words.js";

const MOST_NAMED = 3;
/** @type {Record<string, string>} */
export const OUTCOMES = {
  cleared: "You cleared the board!",
  stuck: "You are stuck: no pair is in reach.",
  resigned: "You resigned.",
  timed_out: "You ran out of time.",
};

/** @param {M.Standing[]} standings @param {string} you */
export function headline(standings, you) {
  const [first, second] = standings;
  if (!second)
    return first.left ? `${count(first.left, "card")} left` : `Cleared in ${raceTime(first.ms)}!`;
  if (second.place === 1) return "A tie";
  return first.player === you
    ? "You win!"
    : [nameOf(first), first.ghost ? "'s ghost wins" : " wins"];
}

/** Such as "Ann, Bob and 2 others". @param {Somebody[]} people @returns {Child[]} */
export function names(people) {
  const named = people.length > MOST_NAMED ? people.slice(0, MOST_NAMED - 1) : people;
  /** @type {Child[]} */
  const parts = named.map(nameOf);
  if (named !== people) parts.push(`${people.length - named.length} others`);
  return parts.flatMap((part, at) => [at > 0 && (at < parts.length - 1 ? ", " : " and "), part]);
}

/**
 * Some people's names, and the ending that fits their number. With nobody, it is empty.
 * @param {Somebody[]} people @param {string} one @param {string} several
 */
export function about(people, one, several) {
  return people.length ? [...names(people), ` ${people.length > 1 ? several : one} `] : [];
}

/** @param {M.Room} room */
export function optionsLine(room) {
  return [
    room.public ? "Public" : "Private",
    room.variant !== "base" && room.variant,
    room.grade,
    room.first_to && `first to ${room.first_to}`,
    room.lifelines && `${room.lifelines} ${room.lifelines === 1 ? "lifeline" : "lifelines"}`,
    room.locked && "locked",
    room.custom && "custom deal",
    `${clock(room.time_limit_s * 1000)} limit`,
    `spectators see ${watchingWords(room.watching)}`,
  ]
    .filter(Boolean)
    .join(" · ");
}

/** Whether asking for a seat would get one at once. @param {State} state @param {M.Room} room */
export function hasVacancy({ presence }, room) {
  const yields = (/** @type {M.Player} */ one) =>
    one.looking || (presence.away.includes(one.player) && !one.ready && one.player !== room.host);
  return room.players.length < room.seats || room.players.some(yields);
}

/** The players whom Start now would leave out. @param {State} state @param {M.Room} room */
export function unready({ presence, player }, room) {
  return room.players.filter(
    (one) => one.player !== player && (!one.ready || presence.away.includes(one.player)),
  );
}

/** What a lobby is waiting for. @param {State} state @param {M.Room} room @returns {Child[]} */
export function waitingFor(state, room) {
  if (room.waiting_for === "deal") return ["All ready. The server is proving a deal winnable."];
  const others = unready(state, room);
  const away = others.filter((one) => state.presence.away.includes(one.player));
  const empty = room.seats - room.players.length;
  if (away.length) return ["Waiting for ", ...names(away), " to come back."];
  if (others.length) return ["Waiting for ", ...names(others), " to be ready."];
  if (empty > (state.waiter ? 1 : 0)) return [`Waiting for ${count(empty, "more player")}.`];
  return ["The race starts when everyone is ready."];
}

/** How someone who has asked for a seat stands. @param {State} state @param {M.Room} room */
export function turnWords({ player }, room) {
  const line = (room.waiters ?? []).filter((one) => !one.looking);
  const ahead = line.findIndex((one) => one.player === player);
  const free = room.seats - room.players.filter((one) => !one.gone).length;
  if (room.locked) return "You are waiting for a seat. The host has locked the room.";
  if (ahead < free) return "You have a seat in the next race.";
  return ahead > free
    ? `Every seat is taken. You are number ${ahead - free + 1} in line for one.`
    : "Every seat is taken. You get the next one that is free.";
}

/** Why the time to go has dropped, if it has. @param {M.Room} room @returns {Child[]} */
export function whyShortened(room) {
  if (room.shortened_by === "last_player") return ["Only you are still playing, so time is cut."];
  const cleared = room.players.filter((one) => one.status === "cleared");
  return room.shortened_by ? [...names(cleared), " cleared, so the time to finish is cut."] : [];
}

/**
 * What a player who has finished is waiting for, and what is at stake.
 * @param {M.Player} me @param {M.Room} room @param {number} now @returns {Child[]}
 */
export function whileOthersPlay(me, room, now) {
  const playing = room.players.filter((one) => one.status === "playing");
  // Those with fewer cards are ahead already, and nobody can beat a clear that has been made.
  const threats = me.left ? playing.filter((one) => one.left >= me.left) : [];
  const wait = playing.every((one) => one.player.startsWith("house-") || one.ghost)
    ? "The result comes in a moment."
    : `The race ends within ${clock((room.ends_at_ms ?? now) - now + 999)}.`;
  return [
    ...(threats.length ? [...names(threats), " can still overtake you."] : ["Your place is safe."]),
    ` ${wait} If you leave, you keep your score and are told the result.`,
  ];
}

/** @param {M.Outcome} outcome */
export function outcomeWords({ place, players, left, rating_change: change }) {
  const rated = change === null ? "" : ` Rating ${change < 0 ? "−" : "+"}${Math.abs(change)}.`;
  return players > 1
    ? `Your race is over: you came #${place} of ${players}.${rated}`
    : `Your race is over, with ${count(left, "card")} left.`;
}
