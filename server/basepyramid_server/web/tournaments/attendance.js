// Keeps a player in their tournaments on every page: awake, warned, and dealt what they came back to.

import { agreesTo } from "../ui/notices.js";
import { t } from "../ui/sentences.js";
import { keepAwake } from "../ui/wake_lock.js";
import { asTyped } from "../ui/words.js";

const SOON_MS = 3_600_000;
const RACE_MS = 600_000; // the usual time limit

/** @param {Client} client */
export function attendTournaments(client) {
  const { tournaments } = client;
  /** @type {AbortController | null} */
  let awake = null;

  client.listen((event) => {
    if (event?.type !== "tournament" && event?.type !== "tournaments") return;
    const waits = tournaments.own.some((one) => dealsWithin(client, one, SOON_MS));
    if (!waits) awake?.abort();
    else if (!awake || awake.signal.aborted) {
      awake = new AbortController();
      keepAwake(awake.signal);
    }

    // The round's clock is running, so there is nothing to gain by asking first.
    const missed = tournaments.own.find((one) => one.pace === "together" && one.turn === "open");
    if (missed && tournaments.plays && !document.hidden && !client.isPlaying)
      client.lookUp("next_deal", { tournament: missed.tournament });
  });
  document.addEventListener("visibilitychange", () => {
    if (!document.hidden && client.connection.online) tournaments.catchUp();
  });
  tournaments.setPlaying(true);
}

/** Asks before a race that could keep the player out of a round. @param {Client} client */
export async function mayMissRound(client) {
  const near = client.tournaments.own.find((one) => dealsWithin(client, one, RACE_MS));
  if (!near) return true;
  const words = t("A round of {name} may begin while you race, and it will not wait for you.", {
    name: asTyped(near.name),
  });
  return agreesTo(t("Start another race?"), words, t("Start"), { isHarmless: true });
}

/** Takes up a round that has begun without the player. @param {Client} client @param {M.InboxItem} item */
export async function playRound(client, { tournament }) {
  if (client.isPlaying && client.state.room?.kind !== "practice") {
    const words = t("You resign this race, and are dealt the round.");
    if (!(await agreesTo(t("Leave this race?"), words, t("Resign")))) return;
    await client.lookUp("leave");
  }
  await client.ask("next_deal", { tournament: String(tournament) });
}

/** Whether a round could be dealt unasked within this time. @param {Client} client @param {M.Tournament} tournament @param {number} ms */
function dealsWithin({ connection }, { stage, pace, starts_at_ms: startsAt }, ms) {
  const isNear = stage === "running" || (startsAt ?? 0) < connection.now() + ms;
  return pace === "together" && isNear;
}
