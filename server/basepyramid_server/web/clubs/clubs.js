// A player's clubs, and an invitation to one.

import { NameField, needsName } from "../accounts/naming.js";
import { tabs } from "../careers/tables.js";
import { reportButton } from "../moderation/report.js";
import { faintLine, feltPanel, iconPicture, panel, tile } from "../ui/components.js";
import { askFor, button, link, more } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { t } from "../ui/sentences.js";
import { asTyped, nameOf } from "../ui/words.js";

/** @param {M.Club} club */
function clubTile({ club, name, members }) {
  const size = t("{count} member", "{count} members", { count: members.length });
  return tile(`club/${club}`, icon("people"), asTyped(name), size);
}

/** Asks a newcomer's name first, and then goes to the club that a request adds. @param {PageContext} context */
function joining(context) {
  const { client, signal } = context;
  const name = needsName(client) ? new NameField(client, signal) : null;
  /** @param {() => Promise<M.Clubs>} ask */
  async function enter(ask) {
    if (name && !(await name.settle())) return;
    const before = (await client.ask("clubs")).clubs.map((one) => one.club);
    const added = (await ask()).clubs.find((one) => !before.includes(one.club));
    context.become(added ? `club/${added.club}` : "clubs");
  }
  return { name, enter };
}

/** @param {PageContext} context */
export async function clubsPage(context) {
  const { client, signal } = context;
  let { clubs } = await client.ask("clubs");
  const { name, enter } = joining(context);
  client.listen((event) => {
    if (event?.type === "removed_from_club") clubs = clubs.filter((one) => one.club !== event.club);
  }, signal);
  const create = (/** @type {string} */ typed) =>
    enter(() => client.ask("create_club", { name: typed }));
  const join = (/** @type {string} */ invitation) =>
    enter(() => client.ask("join_club", { invitation }));
  context.show(t("Clubs"), "sheet", () => [
    h("h1", t("Clubs")),
    tabs("clubs"),
    h("div.tiles", clubs.map(clubTile)),
    h(
      clubs.length ? "section.box" : "section.box.felt",
      h("h2", t("Start a club")),
      faintLine(t("Your family, office or class gets its own leaderboards for the daily.")),
      name?.view(),
      askFor(t("A new club's name"), t("Create"), create),
    ),
    panel(more(t("I have an invitation code"), askFor(t("An invitation code"), t("Join"), join))),
  ]);
}

/** Opening the link joins nothing. @param {PageContext} context */
export async function invitePage(context) {
  const { client } = context;
  const invitation = context.name;
  const club = await client.ask("invitation", { invitation });
  if (club.joined) return context.become(club.club ? `club/${club.club}` : "clubs");
  const { name, enter } = joining(context);
  const join = () => enter(() => client.ask("join_club", { invitation }));
  const facts = () => ({ owner: nameOf(club.owner), count: club.members });
  context.show(t("Invitation"), "sheet", () => [
    feltPanel(
      iconPicture("people"),
      h("h1", t("You are invited to {club}", { club: asTyped(club.name) })),
      h(
        "p",
        t(
          "{owner} owns this club, and it has {count} member.",
          "{owner} owns this club, and it has {count} members.",
          facts(),
        ),
      ),
      faintLine(t("Everyone plays the same deal each day, and sees how the others did.")),
      name?.view(),
      button(t("Join the club"), join, "primary large"),
    ),
    h(
      "div.centred-row",
      link("link", t("Played before? Sign in"), "chip"),
      club.club && reportButton(client, asTyped(club.name), { club: club.club }),
    ),
  ]);
}
