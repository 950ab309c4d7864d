// The tournaments that a player can enter.

import { feltPanel, mainButtons, panel } from "../ui/components.js";
import { link } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { t } from "../ui/sentences.js";
import { newTournamentPage } from "./new_tournament.js";
import { tournamentList } from "./tournament_words.js";

/** @param {PageContext} context */
export async function tournamentsPage(context) {
  if (context.name === "new") return newTournamentPage(context);
  const { client } = context;
  const { tournaments } = await client.ask("tournaments");
  context.show(t("Tournaments"), "sheet", () => [
    feltPanel(
      h("span.emblem", icon("trophy")),
      h("h1", t("Tournaments")),
      h("p", t("Everyone plays the same deals, round by round. For a class, an office or a club.")),
      mainButtons(
        link("tournaments/new", t("Hold a tournament"), "button primary"),
        link("join", t("Enter by code")),
      ),
    ),
    panel(
      tournaments.length
        ? tournamentList(tournaments, client.connection.now())
        : h("p.faint.centred", t("None is open just now.")),
    ),
  ]);
}
