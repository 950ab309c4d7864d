// A player's clubs, and an invitation to one.

/** @import * as M from "../messages.js" */
/** @import { PageContext } from "../app/router.js" */
import { recoveryOffer } from "../player/account.js";
import { NameField, needsName } from "../player/naming.js";
import { publicLink } from "../room/invitation.js";
import { askFor } from "../ui/controls.js";
import { button, h, link, url } from "../ui/legacy.js";
import { attempt, copy, dialog } from "../ui/notices.js";
import { count, nameOf } from "../ui/words.js";
import { playerLink, tabs } from "./leaderboards.js";

/** @param {PageContext} context */
export async function clubsPage(context) {
  const { client } = context;
  const { clubs } = await client.ask("clubs");
  const again = () => context.become("clubs");
  const naming = needsName(client) ? new NameField(client, context.signal) : null;
  const isNamed = async () => !naming || naming.settle();
  /** @param {string} typed */
  const join = async (typed) =>
    (await isNamed()) && client.ask("join_club", { invitation: typed }).then(again);
  /** @param {string} name */
  const create = async (name) =>
    (await isNamed()) && client.ask("create_club", { name }).then(again);
  context.show(
    "Clubs",
    "sheet",
    h("h1", {}, "Clubs"),
    tabs("Clubs", null),
    clubs.map((one) => club(context, one)),
    recoveryOffer(client),
    h(
      "section",
      "box",
      h("p", "faint", "A club has daily and weekly tables of its own."),
      naming?.element,
      askFor("A new club's name", "Create", create),
      askFor("An invitation code", "Join", join),
    ),
  );
}

/** @param {PageContext} context @param {M.Club} club */
function club(context, { club, name, invitation, members }) {
  const { client } = context;
  /** @type {(title: string, words: string, verb: string, act: () => Promise<unknown>) => () => Promise<unknown>} */
  const asking = (title, words, verb, act) => async () =>
    (await dialog(title, h("p", {}, words), verb)) &&
    attempt(act().then(() => context.become("clubs")));
  /** @param {M.Member} one @param {number} at */
  function member(one, at) {
    const remove = asking(`Remove ${one.name}?`, "The invitation will change.", "Remove", () =>
      client.ask("remove_member", { club, player: one.player }),
    );
    return h(
      "li",
      {},
      playerLink(one, client.player, members),
      h("span", "state", at ? "" : "Owner"),
      at > 0 && members[0].player === client.player && button("Remove", remove, "chip"),
    );
  }
  const leave = asking(`Leave ${name}?`, "You will need an invitation to return.", "Leave", () =>
    client.ask("leave_club", { club }),
  );
  return h(
    "section",
    "box",
    h("div", "between", h("h2", {}, h("bdi", {}, name)), h("span", "code", invitation)),
    h("ul", "rows", members.map(member)),
    h(
      "div",
      "actions",
      link(url("leaderboard", { club }), "Tables", "button primary"),
      button("Copy invitation", () => copy(publicLink(client, `invite/${invitation}`))),
      members[0].player === client.player &&
        link(url("tournaments/new", { club }), "Hold a tournament"),
      button("Leave", leave),
    ),
  );
}

/** Opening the link joins nothing. @param {PageContext} context */
export async function invitePage(context) {
  const { client, signal } = context;
  const club = await client.ask("invitation", { invitation: context.name });
  const naming = needsName(client) && !club.joined ? new NameField(client, signal) : null;
  async function join() {
    if (naming && !(await naming.settle())) return;
    await client.ask("join_club", { invitation: context.name });
    context.become("clubs");
  }
  context.show(
    "Invitation",
    "sheet",
    h(
      "section",
      "box centred",
      h("h1", {}, club.joined ? "You are in " : "You are invited to ", h("bdi", {}, club.name)),
      h(
        "p",
        {},
        nameOf(club.owner),
        ` owns this club, and it has ${count(club.members, "member")}.`,
      ),
      h("p", {}, "Its members compare their daily challenges."),
      naming?.element,
      h(
        "div",
        "actions",
        club.joined
          ? link("clubs", "Your clubs", "button primary")
          : button("Join the club", () => attempt(join()), "primary"),
        link("", "Home"),
      ),
    ),
  );
}
