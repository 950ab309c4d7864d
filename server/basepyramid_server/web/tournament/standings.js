// A tournament's standings: kept up to date, as a table, and as a podium.

/** @import * as M from "../messages.js" */
/** @import { Client } from "../net/client.js" */
/** @import { Child } from "../ui/dom.js" */
import { every, h } from "../ui/legacy.js";
import { resultsTable } from "../ui/results_table.js";
import { nameOf, who } from "../ui/words.js";
import { points } from "./tournament_words.js";

const LOOK_MS = 250;
// A crowd does not all ask in the same instant, nor often while people are still entering.
const SPREAD_AN_ENTRANT_MS = 2;
const GAP_AN_ENTRANT_MS = 30;

export class LiveStandings {
  /** @type {M.Standings | null} */
  page = null;
  offset = 0;
  #key = "";
  #notBefore = 0;

  /** @param {Client} client @param {AbortSignal} signal @param {number} limit @param {() => void} onChange */
  constructor(client, signal, limit, onChange) {
    let phase = "";
    every(LOOK_MS, signal, async () => {
      const it = client.tournament;
      if (!it) return;
      const [key, now] = [
        `${it.standings_version} ${it.entered} ${this.offset}`,
        performance.now(),
      ];
      const newPhase = `${it.stage} ${it.next_round_at_ms} ${it.entered} ${this.offset}`;
      if (phase && newPhase !== phase)
        this.#notBefore = now + Math.random() * SPREAD_AN_ENTRANT_MS * it.entrants;
      phase = newPhase;
      if (key === this.#key || now < this.#notBefore) return;
      [this.#key, this.#notBefore] = [key, now + Math.min(10_000, GAP_AN_ENTRANT_MS * it.entrants)];
      try {
        this.page = await client.ask("standings", {
          tournament: it.tournament,
          offset: this.offset,
          limit,
        });
        if (!signal.aborted) onChange();
      } catch {
        [this.#key, this.#notBefore] = ["", now + 2000];
      }
    });
  }
}

/** @param {M.Placing[]} entries @param {M.Tournament} it @param {string} you @param {(one: M.Placing) => Child} [more] */
export function standingsTable(entries, it, you, more) {
  const hasScores = entries.some((one) => one.rounds.some(Boolean));
  const last = (it.round_starts_at_ms ? it.round - 1 : it.round) - 1;
  /** @param {M.Placing} one */
  function lately({ rounds, moved = 0 }) {
    if (it.pace === "own") return `${rounds.filter(Boolean).length}/${it.rounds}`;
    const arrow =
      moved !== 0 &&
      h("small", moved > 0 ? "up" : "down", ` ${moved > 0 ? "▲" : "▼"}${Math.abs(moved)}`);
    return [rounds[last] ? `+${points(rounds[last].points)}` : "–", arrow];
  }
  return resultsTable(
    "Standings",
    entries,
    [
      hasScores && ["#", (one) => one.place],
      ["Player", (one) => who(one, you, []), "wide"],
      hasScores && [it.pace === "own" ? "Played" : `Round ${last + 1}`, lately],
      hasScores && ["Points", (one) => h("b", {}, points(one.points)), "end"],
      Boolean(more) && ["More", (one) => more?.(one), "end"],
    ],
    (one) => one.player === you,
  );
}

/** @param {M.Placing[]} entries From the first. */
export function podium(entries) {
  const steps = entries
    .filter((one) => one.place <= 3 && one.points > 0)
    .slice(0, 3)
    .map((one) =>
      h(
        "li",
        `step-${one.place}`,
        h("b", {}, nameOf(one)),
        h("span", {}, `${points(one.points)} points`),
        h("span", "block", one.place),
      ),
    );
  return steps.length > 0 && h("ol", { class: "podium", "aria-label": "Podium" }, steps);
}

/** Who did best in the round that has just ended. @param {M.Standings} page @param {M.Tournament} it */
export function roundLeaders({ round_leaders: best = [] }, it) {
  const runs = best.flatMap((one) => {
    const run = one.rounds[it.round - 1];
    return run ? [{ ...one, run }] : [];
  });
  return runs.map(({ run, ...one }) =>
    h(
      "li",
      {},
      h("b", {}, run.place),
      h("span", "who", nameOf(one)),
      h("span", "state", runWords(run)),
    ),
  );
}

/** @param {M.RoundResult} run */
export function runWords({ left, ms }) {
  return left ? `${left} left` : `cleared in ${(ms / 1000).toFixed(1)} s`;
}
