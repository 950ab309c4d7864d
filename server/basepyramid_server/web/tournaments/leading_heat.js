// Keeps a connection in the heat that is most worth watching, for as long as a round is on.

import { every } from "../ui/timers.js";

const LOOK_MS = 250;
const ASKING_GAP_MS = 1000;
const LINGER_MS = 3000; // on a heat that has finished
const HOLD_MS = 10_000; // on one whose players have lost the lead

/**
 * Gives a function that gives the heat to show now, if there is one.
 * @param {Client} client @param {() => M.Tournament} current @param {AbortSignal} signal
 * @param {boolean} project Whether to watch as a stranger, which only its organiser may.
 */
export function followLeadingHeat(client, current, signal, project) {
  let [askedAt, endedAt, isAsking] = [-Infinity, 0, false];

  /** The client's room, until its result has been up for a moment. @param {number} now */
  function running(now) {
    const { room, result } = client.state;
    endedAt = result ? endedAt || now : 0;
    return endedAt && now > endedAt + LINGER_MS ? null : room;
  }

  /** @param {M.Tournament} tournament @param {number} now */
  function wantsAnother(tournament, now) {
    const [room, field] = [running(now), client.tournaments.fieldOf(tournament)];
    if (!room) return true;
    // A delayed heat is seen out, as the field's scores are from 30 s later.
    if (tournament.watching === "delayed") return false;
    if (room.round !== tournament.round) return true;
    const leader = field?.leader?.player;
    return leader && now > askedAt + HOLD_MS && !room.players.some((one) => one.player === leader);
  }

  every(LOOK_MS, signal, async () => {
    const [tournament, now] = [current(), client.connection.now()];
    const hasBegun =
      now > (tournament.round_starts_at_ms ?? now) || client.tournaments.fieldOf(tournament);
    if (!hasBegun || isAsking || now < askedAt + ASKING_GAP_MS || !wantsAnother(tournament, now))
      return;
    [askedAt, isAsking] = [now, true];
    await client.lookUp("watch_leaders", { tournament: tournament.tournament, project });
    isAsking = false;
  });

  return () => {
    const [tournament, now] = [current(), client.connection.now()];
    const room = running(now);
    const isOfThisRound = room?.round === tournament.round;
    if (room && !isOfThisRound && tournament.watching !== "delayed") return null;
    // The standings stay up through a delayed heat's long countdown, until they would tell its end.
    const isEarly = room?.state === "countdown" && now < (room.starts_at_ms ?? 0) - LINGER_MS;
    return isEarly && isOfThisRound && tournament.round_starts_at_ms ? null : room;
  };
}
