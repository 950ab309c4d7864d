// A player's profile. It leads with what this player does most.

import { settings } from "../accounts/settings.js";
import { challengePersonButton, muteButton } from "../challenges/personal.js";
import { recordAgainst } from "../challenges/words.js";
import { reportButton } from "../moderation/report.js";
import { weeksView } from "../progress/weeks.js";
import { drills } from "../puzzles/drills.js";
import { tournamentRow } from "../tournaments/tournament_words.js";
import { avatar } from "../ui/avatars.js";
import { faintLine, figures, listSection, twoColumns } from "../ui/components.js";
import { iconButton, link } from "../ui/controls.js";
import { byId, h } from "../ui/dom.js";
import { t } from "../ui/sentences.js";
import { nameOf, who } from "../ui/words.js";
import { pursuits } from "./pursuits.js";
import { recentRaces } from "./recent_races.js";

const FIGURES = 3;

/** @param {PageContext} context */
export async function profilePage(context) {
  const { client } = context;
  const profile = await client.ask("profile", { player: context.name.slice(0, 100) || null });
  const isOwn = profile.player === client.player;
  const done = pursuits(profile, isOwn, client.connection.now());
  const weeks = weeksView(profile.weeks ?? []);
  const ownSettings = isOwn && settings(context);
  context.show(t("Profile"), isOwn ? "spread" : "sheet", () => {
    const person = { player: profile.player, name: isOwn ? client.name : profile.name };
    const best = done.flatMap((one) => one.figures).slice(0, FIGURES);
    const header = h(
      "section.box.felt.centred.profile-head",
      isOwn && iconButton("sliders", t("Settings"), () => byId("settings").scrollIntoView()),
      avatar(person),
      h("h1", who(person, "", [], true)),
      profile.insight && h("p.good", profile.insight),
      drills(profile.weakness),
      best.length ? figures(best) : faintLine(t("No races yet.")),
      h("p", recordAgainst(nameOf(person), profile.versus)),
      profile.can_challenge && challengePersonButton(context, profile.player, "primary"),
      isOwn && !best.length && link("daily", t("Play today's deal"), "button primary"),
    );
    const record = [header, weeks(), done.map((one) => one.view())];
    const races = [recentRaces(profile, client), tournaments(profile.tournaments ?? [])];
    if (!ownSettings) {
      const report = reportButton(client, nameOf(profile), { player: profile.player });
      return [record, races, h("div.centred-row", muteButton(client, profile), report)];
    }
    const own = h("div.stack", { id: "settings" }, ownSettings());
    return twoColumns([record], [races, own]);
  });
}

/** @param {readonly M.TournamentPlace[]} entered */
function tournaments(entered) {
  /** @param {M.TournamentPlace} one */
  function placeWords({ place, entrants, stage }) {
    if (!place) return { waiting: t("Not begun"), running: t("On now") }[stage] ?? t("Finished");
    if (stage === "finished") return t("#{place} of {entrants}", { place, entrants });
    return t("#{place} of {entrants} so far", { place, entrants });
  }
  const rows = entered.map((one) => tournamentRow(one, placeWords(one)));
  return listSection(t("Tournaments"), rows);
}
