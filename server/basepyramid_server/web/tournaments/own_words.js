// Tells a player where they stand in a tournament, and what happens to them next.

/** @import { LiveStandings } from "./standings.js" */
import { outcomeWords } from "../rooms/room_words.js";
import { t } from "../ui/sentences.js";
import { points } from "./tournament_words.js";

/** Whether the player has a board that another device or tab holds. @param {Client} client @param {M.Tournament} tournament */
export function isPlayingElsewhere(client, tournament) {
  if (tournament.turn !== "dealt" || ownSeat(client, tournament)) return false;
  const runners = client.tournaments.fieldOf(tournament)?.runners;
  return !runners || runners.some((one) => one.player === client.player && one.playing);
}

/** @param {Client} client @param {M.Tournament} tournament @param {LiveStandings} standings @returns {(string | false | null | undefined)[]} Sentences. */
export function ownWords(client, tournament, standings) {
  const { entry, stage, pace } = tournament;
  const me = standings.page?.me;
  if (entry === "left") return [t("You have left, and keep your points.")];
  if (entry !== "entered") return [outsiderWords(tournament)];
  if (stage === "waiting") return [t("You are in. Have this site open when it starts.")];
  const struck = (me?.rounds ?? []).map(
    (run, at) =>
      run?.unranked === "struck" &&
      t("The organiser struck your round {round}.", { round: at + 1 }),
  );
  if (tournament.round_starts_at_ms) return [...roundWords(client, tournament), ...struck];
  if (!me || !standings.isOf(tournament)) return [];
  const values = { place: me.place, total: tournament.entrants, points: points(me.points) };
  const hasPlayed = me.rounds.some(Boolean);
  if (stage === "finished") {
    if (!hasPlayed) return [tournament.round > 0 && t("You played no round.")];
    return [t("You came #{place} of {total}, with {points} points.", values), ...struck];
  }
  return [
    pace === "own" ? ownPaceWords(client, tournament) : lastRoundWords(tournament.round, me),
    hasPlayed && t("You are #{place} of {total}, with {points} points.", values),
    ...struck,
  ];
}

/** @param {M.Tournament} tournament */
function outsiderWords(tournament) {
  const { entry, can_enter: canEnter, round, rounds, pace, stage } = tournament;
  if (entry === "barred") return t("The organiser has removed you from this tournament.");
  if (entry === "removed")
    return canEnter
      ? t("The organiser removed you. If you enter again, you have your points back.")
      : t("The organiser removed you.");
  if (stage === "finished" || tournament.tournament === tournament.watch_code) return null;
  if (entry === "members_only")
    return t("This is for a club's members, and you are not one. You can watch.");
  if (entry === "locked") return t("It is locked to new entrants. You can watch.");
  if (entry === "full") return t("It is full. You can watch.");
  if (pace === "own" || !round) return t("Everyone plays the same deals.");
  return round < rounds
    ? t("Enter now, and you play from the next round.")
    : t("This is the last round.");
}

/** @param {Client} client @param {M.Tournament} tournament */
function roundWords(client, tournament) {
  const { turn, round, rounds } = tournament;
  const field = client.tournaments.fieldOf(tournament);
  if (turn === "open")
    return [t("This round began without you. You can play the time that is left.")];
  if (turn === "late" && round < rounds) return [t("You play from the next round.")];
  if (turn === "late") return [t("The last round began without you.")];
  if (isPlayingElsewhere(client, tournament)) return [t("Your board is on another device or tab.")];
  const ending = outcomeWords(ownSeat(client, tournament)?.status ?? "");
  return [
    ending,
    field?.place
      ? t("You are #{place} of {total} in this round.", { place: field.place, total: field.total })
      : null,
    ending && t("Your replay and review will be here when the round ends."),
  ];
}

/** @param {number} round @param {M.Placing} me */
function lastRoundWords(round, me) {
  const run = me.rounds[round - 1];
  if (!run) return t("You did not play round {round}.", { round });
  return run.place ? t("You were #{place} in round {round}.", { place: run.place, round }) : null;
}

/** @param {Client} client @param {M.Tournament} tournament */
function ownPaceWords(client, tournament) {
  if (isPlayingElsewhere(client, tournament)) return t("Your board is on another device or tab.");
  if (tournament.turn === "played") return t("You have played every round.");
  const ending = outcomeWords(ownSeat(client, tournament)?.status ?? "");
  return ending ?? (tournament.turn === "open" && t("Play each round when you like."));
}

/** The player's seat on this device in the latest round, and not in an earlier one. @param {Client} client @param {M.Tournament} tournament */
function ownSeat({ state: { room, me }, seated }, tournament) {
  const latest = tournament.pace === "own" ? tournament.dealt : tournament.round;
  return seated && room?.tournament === tournament.tournament && room.round === latest
    ? me
    : undefined;
}
