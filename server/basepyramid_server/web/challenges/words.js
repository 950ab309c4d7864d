// How challenges, and matches played apart, are put into words.

import { faintLine } from "../ui/components.js";
import { t } from "../ui/sentences.js";
import { clock, DAY_MS, nameOf, span } from "../ui/words.js";

/** @param {M.Challenge} challenge @param {string | null} [player] */
export const entryOf = ({ entries }, player) => entries.find((one) => one.player === player);

/** @param {M.Challenge} challenge */
export const senderOf = ({ sender, name, generated_names: hidden }) => ({
  player: sender,
  name,
  hidden,
});

/** @param {M.Challenge} challenge @param {string} you */
export function titleOf(challenge, you) {
  if (challenge.sender === you) return t("Your challenge");
  return t("{name} challenges you", { name: nameOf(senderOf(challenge)) });
}

/** What there is to beat. @param {M.Challenge} challenge */
export function dareWords(challenge) {
  const sent = entryOf(challenge, challenge.sender);
  const values = { name: nameOf(senderOf(challenge)) };
  if (challenge.sender_is_playing)
    return t("{name} is playing it right now. You race it next.", values);
  if (!sent) return t("Nobody has set a score yet, so you set the pace.");
  return sent.left ? t("Can you leave fewer cards?") : t("Can you clear it faster?");
}

/** The line that goes with the link. @param {{left: number, ms: number}} run */
export function boast({ left, ms }) {
  if (!left) return t("I cleared it in {time}. Can you?", { time: clock(ms) });
  return t(
    "I got it down to {count} card. Can you do better?",
    "I got it down to {count} cards. Can you do better?",
    { count: left },
  );
}

/** @param {M.ChallengeEntry} mine @param {M.ChallengeEntry} rival */
export function duelWords(mine, rival) {
  const values = { name: nameOf(rival) };
  if (mine.place === rival.place) return t("You tied with {name}", values);
  return mine.place < rival.place ? t("You beat {name}", values) : t("{name} beat you", values);
}

/** @param {Child} name @param {M.Versus | null | undefined} versus */
export function recordAgainst(name, versus) {
  if (!versus || !(versus.wins + versus.losses + versus.ties)) return null;
  const values = { name, ...versus };
  if (versus.ties) return t("Against {name}: won {wins}, lost {losses}, tied {ties}", values);
  return t("Against {name}: won {wins}, lost {losses}", values);
}

/** Your record against the first two rivals in a result. @param {M.Standing[]} standings @param {M.Profile} profile Your own. */
export function recordsAgainst(standings, { rivals = [] }) {
  return standings
    .flatMap((line) => {
      const rival = !line.hidden && rivals.find((one) => one.player === line.player);
      return rival ? [faintLine(recordAgainst(nameOf(line), rival.versus))] : [];
    })
    .slice(0, 2);
}

/** @param {M.Challenge} challenge @param {Client["connection"]} connection */
export function closingWords({ closes_at_ms }, connection) {
  const ms = closes_at_ms - connection.now();
  if (ms <= 0) return t("Closed");
  if (connection.welcome?.temporary) return t("Open only while this server runs");
  if (ms < DAY_MS) return t("Closes in {time}", { time: span(ms) });
  return t("Open for {count} more day", "Open for {count} more days", {
    count: Math.round(ms / DAY_MS),
  });
}

/** Whether Start would give an attempt. @param {M.Challenge} challenge @param {number} now */
export const canTake = ({ attempt, full, closes_at_ms }, now) =>
  attempt === "none" && !full && now < closes_at_ms;

/** What a racer must know of a quick match whose runs are at different times. @param {M.Room} room */
export function apartWords({ apart, players, state }) {
  if (!apart) return null;
  const rival = players.find((one) => one.ghost);
  const values = { name: rival && nameOf(rival) };
  if (rival && state === "finished") return t("You raced the recorded run of {name}.", values);
  if (rival) return t("{name} started earlier. You race their recorded run.", values);
  return state === "finished"
    ? t("The next player to look for a match races this run. You will be told how it went.")
    : t("Nobody is here now, so you go first. A rival will race your recorded run.");
}
