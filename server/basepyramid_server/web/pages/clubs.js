// A player's clubs, and an invitation to one.

/** @import * as M from "../messages.js" */
/** @import { PageContext } from "../router.js" */
import { button, h, link, url } from "../parts/dom.js";
import { askFor, attempt, copy, dialog } from "../parts/notices.js";
import { playerLink, tabs } from "./leaderboards.js";
import { publicLink } from "./lobby.js";

/** @param {PageContext} context */
export async function clubsPage(context) {
  const { client } = context;
  const { clubs } = await client.ask("clubs");
  const again = () => context.become("clubs");
  /** @param {string} typed */
  const join = (typed) =>
    client.ask("join_club", { invitation: typed.split("/").at(-1) ?? "" }).then(again);
  context.show(
    "Clubs",
    "sheet",
    h("h1", {}, "Clubs"),
    tabs("Clubs", null),
    clubs.map((one) => club(context, one)),
    h(
      "section",
      "box",
      h("p", "faint", "A club has daily and weekly tables of its own."),
      askFor("A new club's name", "Create", (name) =>
        client.ask("create_club", { name }).then(again),
      ),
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
    h("ul", "seats", members.map(member)),
    h(
      "div",
      "actions",
      link(url("leaderboard", { club }), "Tables", "button primary"),
      button("Copy invitation", () => copy(publicLink(client, `invite/${invitation}`))),
      button("Leave", leave),
    ),
  );
}

/** Opening the link joins nothing. @param {PageContext} context */
export function invitePage(context) {
  const join = () =>
    attempt(
      context.client
        .ask("join_club", { invitation: context.name })
        .then(() => context.become("clubs")),
    );
  context.show(
    "Invitation",
    "sheet",
    h(
      "section",
      "box centred",
      h("h1", {}, "You are invited to a club"),
      h("p", {}, "Its members compare their daily challenges."),
      h("div", "actions", button("Join the club", join, "primary"), link("", "Home")),
    ),
  );
}
