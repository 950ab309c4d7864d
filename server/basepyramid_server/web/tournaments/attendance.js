// Keeps a player in their tournaments on every page: awake, told, and dealt what they came back to.

import { button, link } from "../ui/controls.js";
import { toast } from "../ui/notices.js";
import { t } from "../ui/sentences.js";
import { keepAwake } from "../ui/wake_lock.js";
import { asTyped } from "../ui/words.js";

const SOON_MS = 3_600_000;

/** @param {Client} client @returns {import("../app/banner.js").News} */
export function attendTournaments(client) {
  const { tournaments } = client;
  /** @type {M.Tournament[]} */
  let before = [];
  /** @type {AbortController | null} */
  let awake = null;
  const current = () => tournaments.own.filter((one) => isAtHand(one, client.connection.now()));

  client.listen((event) => {
    if (event?.type !== "tournament" && event?.type !== "tournaments") return;
    for (const { watch_code: code, name } of before) {
      const isOut = ["removed", "barred", "members_only"].includes(
        tournaments.find(code)?.entry ?? "",
      );
      if (isOut) toast(t("You are no longer in {name}.", { name: asTyped(name) }));
    }
    before = tournaments.own;

    const waits = current().some((one) => one.pace === "together");
    if (!waits) awake?.abort();
    else if (!awake || awake.signal.aborted) {
      awake = new AbortController();
      keepAwake(awake.signal);
    }

    // The round's clock is running, so there is nothing to gain by asking first.
    const missed = before.find(hasBegunWithout);
    if (missed && tournaments.plays && !document.hidden && !client.isPlaying)
      client.lookUp("next_deal", { tournament: missed.tournament });
  });
  document.addEventListener("visibilitychange", () => {
    if (!document.hidden && client.connection.online) tournaments.catchUp();
  });
  tournaments.setPlaying(true);

  return () => {
    const tournament = tournaments.own.find(hasBegunWithout) ?? current()[0];
    if (!tournament || !tournaments.plays) return null;
    const values = { name: asTyped(tournament.name), round: tournament.round };
    if (hasBegunWithout(tournament)) {
      const play = () => client.ask("next_deal", { tournament: tournament.tournament });
      return [t("Round {round} of {name} is on.", values), button(t("Play now"), play)];
    }
    return [t("You are in {name}.", values), link(`t/${tournament.tournament}`, t("Return"))];
  };
}

/** @param {M.Tournament} tournament */
const hasBegunWithout = ({ pace, turn }) => pace === "together" && turn === "open";

/** Whether there is, or will soon be, something to play in it. @param {M.Tournament} tournament @param {number} now */
function isAtHand({ stage, pace, turn, starts_at_ms: startsAt }, now) {
  if (stage === "waiting") return (startsAt ?? now) < now + SOON_MS;
  return pace === "together" || turn === "open" || turn === "dealt";
}
