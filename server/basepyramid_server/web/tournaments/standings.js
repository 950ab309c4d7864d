// A tournament's standings: kept up to date, as a table, and as a podium.

import { avatar } from "../ui/avatars.js";
import { listRow } from "../ui/components.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { resultsTable } from "../ui/results_table.js";
import { t } from "../ui/sentences.js";
import { every } from "../ui/timers.js";
import { plainName, who } from "../ui/words.js";
import { points, runWords } from "./tournament_words.js";

const LOOK_MS = 100;
// A crowd does not all ask in the same instant, nor often while people are still entering.
const SPREAD_AN_ENTRANT_MS = 2;
const GAP_AN_ENTRANT_MS = 30;

/** How many `together` rounds are in its standings. @param {M.Tournament} tournament */
const roundsScored = ({ round, round_starts_at_ms: isOn }) => (isOn ? round - 1 : round);

/** What makes earlier standings untrue, and not just a little old. @param {M.Tournament} tournament */
const phaseOf = (tournament) =>
  `${tournament.stage === "finished"} ${roundsScored(tournament)} ${tournament.entered}`;

export class LiveStandings {
  /** @type {M.Standings | null} */
  page = null;
  offset = 0;
  /** How many rounds `page` holds. */
  rounds = 0;
  #phase = "";

  /** @param {Client} client @param {() => M.Tournament} current @param {number} limit @param {AbortSignal} signal */
  constructor(client, current, limit, signal) {
    let [asked, seen, notBefore] = ["", "", 0];
    every(LOOK_MS, signal, async () => {
      const [tournament, now, { offset }] = [current(), performance.now(), this];
      const phase = `${phaseOf(tournament)} ${offset}`;
      const key = `${tournament.standings_version} ${phase}`;
      if (seen && phase !== seen)
        notBefore = now + Math.random() * SPREAD_AN_ENTRANT_MS * tournament.entrants;
      seen = phase;
      if (key === asked || now < notBefore) return;
      [asked, notBefore] = [key, now + Math.min(10_000, GAP_AN_ENTRANT_MS * tournament.entrants)];
      try {
        const code = tournament.tournament;
        this.page = await client.ask("standings", { tournament: code, offset, limit });
        [this.#phase, this.rounds] = [phaseOf(tournament), roundsScored(tournament)];
        if (offset >= this.page.total) this.offset = 0;
      } catch {
        [asked, notBefore] = ["", now + 2000];
      }
    });
  }

  /** @param {string} player */
  rowOf(player) {
    return [...(this.page?.entries ?? []), this.page?.me].find((row) => row?.player === player);
  }

  /** Whether the page has every round that has ended. @param {M.Tournament} tournament */
  isOf(tournament) {
    return this.#phase === phaseOf(tournament);
  }
}

/** A name, with the start of its id if another entrant's looks the same. @param {M.Placing | M.Runner} one @param {string} [you] */
export const entrant = (one, you = "") => who(one, you, [], one.twin);

/** How many places somebody gained or lost in the last round. @param {number} [moved] */
export function movement(moved = 0) {
  const count = Math.abs(moved);
  const words = moved > 0 ? t("up {count}", { count }) : t("down {count}", { count });
  const traits = { class: moved > 0 ? "moved up" : "moved down", role: "img", "aria-label": words };
  return moved !== 0 && h("small", traits, moved > 0 ? "▲" : "▼", count);
}

/** What the last round added, or at `own` pace how many have been played. @param {M.Placing} one @param {M.Tournament} tournament @param {number} scored */
export function lately({ rounds }, tournament, scored) {
  if (tournament.pace === "own") return `${rounds.filter(Boolean).length}/${tournament.rounds}`;
  const run = rounds[scored - 1];
  return run ? `+${points(run.points)}` : "–";
}

/**
 * @param {M.Placing[]} entries @param {M.Tournament} tournament @param {number} scored Rounds.
 * @param {string} you @param {((one: M.Placing) => Child) | false} manage
 */
export function standingsTable(entries, tournament, scored, you, manage) {
  const hasScores = entries.some((one) => one.rounds.some(Boolean));
  const latest = tournament.pace === "own" ? t("Played") : t("Round {round}", { round: scored });
  return resultsTable(t("Standings"), entries, you, [
    hasScores && ["#", (one) => [h("b", one.place), " ", movement(one.moved)]],
    [t("Player"), (one) => h("div.named", avatar(one), entrant(one, you)), "wide"],
    hasScores && [latest, (one) => lately(one, tournament, scored), "end faint lately"],
    hasScores && [t("Points"), (one) => h("b", points(one.points)), "end"],
    manage && [t("More"), manage, "end"],
  ]);
}

/** @param {M.Placing[]} entries From the first. */
export const onPodium = (entries) =>
  entries.filter((one) => one.place <= 3 && one.points > 0).slice(0, 3);

/** @param {M.Placing[]} entries From the first. */
export function podium(entries) {
  const steps = onPodium(entries).map((one) =>
    h(
      "li",
      { class: `step-${one.place}`, key: one.player },
      h(
        "div.laureate.centred",
        one.place === 1 && icon("trophy"),
        avatar(one),
        h("b", { "--letters": plainName(one).length }, entrant(one)),
        h("span.faint", t("{points} points", { points: points(one.points) })),
      ),
      h("span.block.in-middle", one.place),
    ),
  );
  return steps.length > 0 && h("ol.podium", { "aria-label": t("Podium") }, steps);
}

/** Who did best in the round that has just ended. @param {M.Standings} page @param {number} round */
export function roundLeaders({ round_leaders: best = [] }, round) {
  const rows = best.map((one) => {
    const run = one.rounds[round - 1];
    if (!run) return null;
    const medal = h(`b.medal.medal-${run.place}`, run.place);
    return listRow(one.player, medal, entrant(one), h("span.state", runWords(run)));
  });
  return rows.some(Boolean) && h("ul.rows.best", rows);
}
