// On a friends-only server, a newcomer gives the join code before any page is shown.

import { decoded } from "../net/codes.js";
import { Refusal, tokenFor } from "../net/connection.js";
import { ROOT } from "../net/identity.js";
import { SITE, siteName } from "../net/site.js";
import { pageAfterLink } from "../own_site/arrival.js";
import { signInLink } from "../own_site/guests.js";
import { faintLine, feltPanel, panel } from "../ui/components.js";
import { askFor } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { t } from "../ui/sentences.js";
import { asTyped } from "../ui/words.js";
import { become } from "./switching.js";

/** @param {Page} page @returns {Page} */
export function forFriendsOnly(page) {
  return async (context) => {
    const { client, router, signal } = context;
    // With no network there is no answer to wait for, and the lessons need none.
    const willHear = isKeptOut(client) || navigator.onLine;
    const words = willHear ? joinCodeIn(location.hash) : null;
    if (words) history.replaceState(history.state, "", location.pathname + location.search);
    if (SITE.friendsOnly && willHear) await answerToHello(context);
    if (isKeptOut(client)) await letIn(context, words);
    // Someone whom the server no longer knows, when their page reconnects, is a newcomer again.
    client.listen(() => isKeptOut(client) && router.reopen(), signal);
    return page(context);
  };
}

/** Leaves out punctuation that follows the link in a sentence. @param {string} link */
function joinCodeIn(link) {
  const found = link.match(/#join=([^\s<>"]*[^\s<>".,;:!?)])/);
  return found && decoded(found[1]);
}

/** @param {PageContext} context */
const answerToHello = ({ client, signal }) =>
  client.until(() => client.connection.online || client.connection.stopped, signal);

/** @param {Client} client */
const isKeptOut = (client) => client.connection.stopped === "join_code";

/** Returns once they are in. @param {PageContext} context @param {string | null} invitedWith */
async function letIn(context, invitedWith) {
  const { client, signal } = context;
  const { connection } = client;
  /** @param {string} words Or a whole invitation, pasted. */
  async function give(words) {
    connection.joinCode = (joinCodeIn(words) ?? words).slice(0, 200);
    connection.restart();
    await answerToHello(context);
    if (isKeptOut(client)) throw new Refusal("locked", connection.why);
  }
  const isLink = context.section === "link";
  /** @param {string} code */
  const signIn = async (code) =>
    become(await tokenFor(code), isLink ? pageAfterLink() : location.href.slice(ROOT.href.length));

  let why = "";
  try {
    if (invitedWith) return await give(invitedWith);
    if (isLink && location.hash) await signIn(location.hash.slice(1));
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    why = error.message;
  }
  const asIs = { autocapitalize: "none", spellcheck: "false" };
  context.show(t("Friends only"), "sheet", () => [
    feltPanel(
      h("h1", t("{site} is for friends only", { site: asTyped(siteName()) })),
      faintLine(why || t("Ask whoever invited you for its join code. You need it only once.")),
      askFor(t("Join code"), t("Come in"), give, asIs),
    ),
    panel(
      h("h2", t("Already play here?")),
      signInLink("button"),
      askFor(t("A code from your other device, or your recovery code"), t("Sign in"), signIn, asIs),
    ),
  ]);
  await client.until(() => connection.online, signal);
}
