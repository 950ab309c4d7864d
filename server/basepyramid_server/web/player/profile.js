// A player's profile.

import { figure } from "../daily/daily.js";
import { reportName } from "../room/people.js";
/** @import * as M from "../messages.js" */
/** @import { PageContext } from "../app/router.js" */
import { button, fill, h, link, url } from "../ui/legacy.js";
import { resultsTable } from "../ui/results_table.js";
import { count, dayName, dayOf, raceTime, score, signed, who } from "../ui/words.js";
import { progress } from "./progress.js";
import { settings } from "./settings.js";

/** @param {PageContext} context */
export async function profilePage(context) {
  const { client } = context;
  const it = await client.ask("profile", { player: context.name || null });
  const today = dayOf(client.connection.now());
  /** @param {M.Outcome} race */
  function outcome(race) {
    const place =
      race.players > 1 && race.kind !== "tournament" && `#${race.place} of ${race.players}`;
    const stake = race.unranked
      ? "unranked"
      : race.rating_change !== null && signed(race.rating_change);
    const facts = [dayName(dayOf(race.started_at_ms), today), race.kind, place, stake];
    return [
      h("div", {}, score(race)),
      h("small", "faint wraps", facts.filter(Boolean).join(" · ")),
    ];
  }
  const title = h("h1", {}, who(it, "", [], true));
  client.listen((event) => {
    if (event?.type === "profile" && event.player === it.player)
      fill(title, who(event, "", [], true));
  }, context.signal);
  const tournaments = (it.tournaments ?? []).map((one) => {
    const place =
      one.place && `#${one.place} of ${one.entrants}${one.stage === "finished" ? "" : " so far"}`;
    const name = link(`t/${one.tournament}`, h("bdi", {}, one.name), "grows");
    return h("li", {}, name, h("span", "state", place || one.stage));
  });
  const recent = resultsTable("Recent races", it.recent, [
    ["Race", outcome, "wide"],
    [
      "Run",
      ({ race }) =>
        race && [
          link(`replay/${race}`, "Replay", "chip"),
          link(url("ghost", { race, player: it.player }), "Ghost", "chip"),
        ],
      "end",
    ],
  ]);
  context.show(
    "Profile",
    "sheet",
    title,
    h(
      "section",
      "box",
      h(
        "dl",
        "figures",
        figure(it.provisional ? "Provisional rating" : "Rating", it.rating),
        figure("Won, lost, tied", `${it.wins}–${it.losses}–${it.ties}`),
        figure("Cleared", `${it.clears} of ${it.races}`),
        figure("Daily streak", count(it.streak, "day")),
        figure("Best streak", count(it.best_streak, "day")),
        figure("Best time", it.best.length ? raceTime(it.best[0].ms) : "–"),
      ),
      it.best.length > 1 &&
        h(
          "p",
          "faint centred",
          `Next best: ${it.best
            .slice(1)
            .map((race) => raceTime(race.ms))
            .join(", ")}`,
        ),
    ),
    progress(it, today, it.player === client.player),
    h(
      "section",
      "box",
      h("h2", {}, "Recent races"),
      it.recent.length ? recent : h("p", "faint", "None yet."),
    ),
    tournaments.length > 0 &&
      h("section", "box", h("h2", {}, "Tournaments"), h("ul", "rows", tournaments)),
    it.player === client.player
      ? settings(context)
      : h(
          "div",
          "actions",
          button("Report name", () => reportName(client, it), "chip"),
        ),
  );
}
