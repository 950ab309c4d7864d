// What an operator can do to a player, a club, a room or a tournament.

import { longDate, momentWords } from "../daily/dates.js";
import { Refusal } from "../net/connection.js";
import { publicLink } from "../rooms/invitation.js";
import {
  buttonRow,
  code,
  faintLine,
  listRow,
  listSection,
  notedWords,
  panel,
} from "../ui/components.js";
import { askFor, button, link } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { agreesTo, closeDialogs, copy, dialog, toast } from "../ui/notices.js";
import { t } from "../ui/sentences.js";
import { asTyped, factsLine, scoreOf, who } from "../ui/words.js";

/** @typedef {M.Requests["admin_act"]["action"]} Action */

/** Gives each action's button, and a warning for those that ask first. @returns {Record<Action, string[]>} */
const actionWords = () => ({
  rename: [t("Rename")],
  rename_club: [t("Rename")],
  free_name: [t("Let them choose a name")],
  dismiss: [t("Dismiss")],
  dismiss_club: [t("Dismiss")],
  link: [t("Sign-in link")],
  unban: [t("Lift the ban")],
  ban: [t("Ban"), t("They are disconnected, and taken off every table, until you lift the ban.")],
  delete: [t("Delete"), t("Their name, rating and results will go. This cannot be undone.")],
  strike: [t("Strike"), t("That attempt leaves the leaderboards. This cannot be undone.")],
  close: [t("Close room"), t("Its race ends, unrated, and everyone is sent away.")],
  close_club: [t("Close club"), t("The club is deleted. Its members keep their results.")],
  end_tournament: [t("End"), t("It ends as it stands, and does not repeat.")],
});

/** Gives a maker of buttons, each of which does one action and then calls `after`. @param {Client} client @param {(action: Action) => unknown} after */
export function actionButton(client, after) {
  /** @param {Action} action @param {string} target @param {string} name The target's. */
  return (action, target, name, day = "") => {
    const [label, warning] = actionWords()[action];
    /** @param {string} value */
    async function send(value) {
      const done = await client.ask("admin_act", { action, target, value });
      closeDialogs();
      await after(action);
      if (done.link) await showLink(client, name, done.link);
      else toast(t("Done."));
    }
    async function begin() {
      if (action.startsWith("rename"))
        await dialog(asTyped(name), askFor(t("New name"), label, send));
      else if (!warning || (await agreesTo(asTyped(name), warning, label))) await send(day);
    }
    return button(label, begin, "chip");
  };
}

/** @param {Client} client @param {string} name @param {string} secret */
function showLink(client, name, secret) {
  const address = publicLink(client, `link?page=profile#${secret}`);
  const words = t("It works once, for 10 minutes. Whoever opens it becomes {name}.", {
    name: asTyped(name),
  });
  return dialog(t("Sign-in link"), [
    h("p", code(address)),
    faintLine(words),
    buttonRow(button(t("Copy link"), () => copy(address), "primary")),
  ]);
}

/** @param {Client} client @param {M.FoundPlayer} one */
export function playerRow(client, one) {
  const when = one.seen_at_ms && momentWords(one.seen_at_ms, client.connection.now());
  const facts = factsLine([
    one.operator && t("Operator"),
    one.banned && t("Banned"),
    when ? t("Last seen: {when}", { when }) : false,
  ]);
  return notedWords(who(one, client.player, [], true), facts);
}

/** @param {PageContext} context */
export async function playerPage(context) {
  const { client } = context;
  async function load() {
    const { players } = await client.ask("admin_players", { name: context.name.slice(0, 100) });
    const one = players.find(({ player }) => player === context.name);
    if (!one)
      throw new Refusal("no_such_player", t("There is no such player. They may have left."));
    return { one, profile: await client.ask("profile", { player: one.player }) };
  }
  let state = await load();
  const actOn = actionButton(client, async (action) => {
    if (action === "delete") context.become("admin");
    else state = await load();
  });
  context.show(t("Your server"), "sheet", () => {
    const { one, profile } = state;
    /** @type {(action: Action, day?: string) => Child} */
    const act = (action, day) => actOn(action, one.player, one.name, day);
    const attempts = profile.recent.filter((run) => run.kind === "daily" && !run.unranked);
    const attempt = (/** @type {M.Outcome} */ run) =>
      listRow(
        String(run.day),
        h("span.row-words", factsLine([longDate(String(run.day)), scoreOf(run)])),
        act("strike", String(run.day)),
      );
    return [
      buttonRow(
        link("admin", t("Your server"), "chip"),
        link(`profile/${one.player}`, t("Profile"), "chip"),
      ),
      panel(
        h("h1", playerRow(client, one)),
        buttonRow(
          !one.operator && !one.banned && act("link"),
          act("rename"),
          one.name_fixed && act("free_name"),
          one.banned ? act("unban") : !one.operator && act("ban"),
          !one.operator && act("delete"),
        ),
      ),
      listSection(t("Dailies"), attempts.map(attempt)),
    ];
  });
}
