// Addresses that start something, and then give way to its room.

/** @import { Visit } from "../router.js" */
import { every, fill, h, link } from "../parts/dom.js";
import { announce } from "../parts/notices.js";
import { clock } from "../parts/words.js";
import { roomPath } from "./room.js";

/** @param {Visit} visit */
export async function friendPage(visit) {
  await visit.client.ask("create", { seats: 2 });
  visit.become(roomPath(visit.client));
}

/** @param {Visit} visit */
export async function botPage(visit) {
  await visit.client.ask("create", { seats: 2, bots: 1 });
  await readyUp(visit);
}

/** @param {Visit} visit */
export async function practicePage(visit) {
  const day = visit.query.get("day");
  if (day) {
    await visit.client.ask("practice", { day });
    visit.become(roomPath(visit.client));
  } else {
    await visit.client.ask("create", { seats: 1, countdown_s: 0, time_limit_s: 3600 });
    await readyUp(visit);
  }
}

/** @param {Visit} visit */
export async function ghostPage(visit) {
  const [day, race, player] = ["day", "race", "player"].map((name) => visit.query.get(name));
  await visit.client.ask("ghost", { day, race, player });
  visit.become(roomPath(visit.client));
}

/** @param {Visit} visit */
export async function retryPage(visit) {
  const { query } = visit;
  const from = {
    race: query.get("race") ?? "",
    seq: Number(query.get("seq")),
    player: query.get("player"),
  };
  await visit.client.ask("retry", from);
  visit.become(roomPath(visit.client));
}

/** @param {Visit} visit */
async function readyUp(visit) {
  visit.signal.throwIfAborted();
  await visit.client.ask("ready");
  visit.become(roomPath(visit.client));
}

/** @param {Visit} visit */
export async function quickPage(visit) {
  const { client, signal } = visit;
  await client.ask("quick");
  if (signal.aborted) return client.ask("cancel");
  const [waited, offer] = [h("p", "big"), h("div", "offer")];
  visit.show(
    "Quick match",
    "sheet",
    h(
      "section",
      "box centred",
      h("h1", {}, "Looking for a rival"),
      waited,
      h("p", "faint", "The longer you wait, the wider the range of ratings."),
      offer,
      h("div", "actions", link("", "Cancel")),
    ),
  );
  every(250, signal, () => {
    const { queue } = client.state;
    if (queue) fill(waited, clock(client.link.now() - queue.since_ms));
    if (queue?.offer_bot && !offer.firstChild) {
      fill(
        offer,
        h("p", {}, "Nobody is here just now."),
        link("bot", "Race a bot, unrated", "button primary"),
      );
      announce("Nobody is here just now. You can race a bot instead.");
    }
  });
  await client.until(() => !client.state.queue, signal);
  visit.become(client.state.room ? roomPath(client) : "");
}
