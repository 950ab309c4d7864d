// Brings a tab from before an upgrade up to date. It has all its files and the server still speaks
// its messages, so it can wait until a reload would cost the player nothing.

import { reload } from "../net/saved.js";

let isOutdated = false;

/**
 * After each reconnection, asks whether any node still serves this script, which is named by its
 * content. An upgrade always breaks the connection.
 * @param {Client} client
 */
export function watchForUpgrades(client) {
  let hasConnected = false;
  client.listen(async (event) => {
    hasConnected ||= event === null; // with no network, the page came from the service worker
    if (event?.type !== "welcome") return;
    const isReconnection = hasConnected;
    hasConnected = true;
    if (!isReconnection) return;
    const asking = fetch(import.meta.url, { method: "HEAD", cache: "no-store" });
    isOutdated = (await asking.catch(() => null))?.status === 404;
  });
}

/**
 * Gives a page that an outdated tab opens by reloading, unless it has a place to lose.
 * @param {Page} page @returns {Page}
 */
export function reloadingIfOutdated(page) {
  return (context) => {
    const { hasPart, tournaments, state, connection } = context.client;
    const isPlayingOne = tournaments.own.some(
      (one) => one.round_starts_at_ms || one.next_round_at_ms,
    );
    const isBusy = (hasPart && state.room?.state !== "finished") || isPlayingOne || state.queue;
    return isOutdated && connection.online && !isBusy ? reload() : page(context);
  };
}
