// This tab's copy of the player's inbox. The server words each item, and decides when it goes.

import { redraw, url } from "../ui/dom.js";

const RETRY_MS = 3000;

/** @type {M.InboxItem[]} */
let items = [];
/** Those that this tab was the first to show, until the player has had a look. @type {Set<string>} */
export const fresh = new Set();
/** The race whose own result screen has been shown here. */
let shownResult = "";

export const allItems = () => items;

/** All but any that would only lead to the page that is open. */
export const inboxItems = () =>
  items.filter((one) => one.race !== shownResult && url(one.path) !== location.href);

/** @param {string} challenge */
export const isYourTurnAt = (challenge) =>
  items.some((one) => one.kind === "your_turn" && one.challenge === challenge);

export const inboxCount = () => items.filter((one) => one.race !== shownResult).length;

/** @param {Client} client */
export function followInbox(client) {
  async function ask() {
    const { welcome } = client.connection;
    const retry = () => client.connection.online && client.connection.welcome === welcome && ask();
    if (!(await client.lookUp("inbox"))) setTimeout(retry, RETRY_MS);
  }
  /** What a page in view has shown is not pushed. */
  function markSeen() {
    const shown = document.hidden ? [] : items.filter((one) => !one.seen && !fresh.has(one.item));
    for (const one of shown) fresh.add(one.item);
    // A result is never pushed, and most are about to be taken out by their own screen.
    const seen = shown.filter((one) => one.kind !== "result").map((one) => one.item);
    if (seen.length) client.lookUp("inbox", { seen });
  }
  client.listen((event) => {
    if (event?.type === "welcome") ask();
    if (event?.type !== "inbox") return;
    items = event.items;
    markSeen();
  });
  document.addEventListener("visibilitychange", () => {
    markSeen();
    redraw();
  });
}

/** Takes a race's result out of the inbox, if its own screen is in view. @param {Client} client */
export function noteResultShown(client) {
  const { result, room } = client.state;
  const hasRun = result?.standings.some((line) => line.player === client.player);
  if (!result || !hasRun || room?.tournament || document.hidden) return;
  if (result.race === shownResult) return;
  shownResult = result.race;
  client.ask("result_seen", { race: result.race }).catch(() => (shownResult = ""));
}

/** @param {Client} client @param {M.InboxItem} item */
export const dismiss = (client, { item }) => client.ask("inbox", { done: [item] });
