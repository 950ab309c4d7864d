// Addresses that start something, and then give way to its room.

import { offerToLearn } from "../board/rules.js";
/** @import { PageContext } from "../app/router.js" */
import { every, fill, h, link } from "../ui/legacy.js";
import { announce } from "../ui/notices.js";
import { clock } from "../ui/words.js";
import { mayLeaveRoom, roomPath } from "./room_actions.js";

/**
 * Wraps a page that enters a new room, so that it first asks about any seat that it would give up.
 * @param {import("../app/router.js").Page} page @returns {import("../app/router.js").Page}
 */
export function leavingRoom(page) {
  return async (context) =>
    (await mayLeaveRoom(context.client)) ? page(context) : context.become(roomPath(context.client));
}

/** @param {PageContext} context */
export async function friendPage(context) {
  await context.client.ask("create", { seats: 2, grade: "easy" });
  context.become(roomPath(context.client));
}

/** @param {PageContext} context */
export async function botPage(context) {
  const { query } = context;
  const level = /** @type {"steady"} */ (query.get("level") ?? "steady"); // the server checks it
  const lifelines = Number(query.get("lifelines"));
  await context.client.ask("create", {
    seats: 2,
    bots: 1,
    bot_level: level,
    grade: "easy",
    lifelines,
  });
  await readyUp(context);
}

/** @param {PageContext} context */
export async function practicePage(context) {
  const day = context.query.get("day");
  if (day) {
    await context.client.ask("practice", { day });
    context.become(roomPath(context.client));
  } else {
    const { query } = context;
    await context.client.ask("create", {
      ...{ seats: 1, countdown_s: 0, time_limit_s: 3600 },
      variant: query.get("variant") ?? "base",
      grade: /** @type {"easy" | null} */ (query.get("grade")),
      lifelines: Number(query.get("lifelines")),
    });
    await readyUp(context);
  }
}

/** @param {PageContext} context */
export async function ghostPage(context) {
  const [day, race, player] = ["day", "race", "player"].map((name) => context.query.get(name));
  await context.client.ask("ghost", { day, race, player });
  context.become(roomPath(context.client));
}

/** @param {PageContext} context */
export async function retryPage(context) {
  const { query } = context;
  const from = {
    race: query.get("race") ?? "",
    seq: Number(query.get("seq")),
    player: query.get("player"),
  };
  await context.client.ask("retry", from);
  context.become(roomPath(context.client));
}

/** @param {PageContext} context */
async function readyUp(context) {
  context.signal.throwIfAborted();
  await context.client.ask("ready");
  context.become(roomPath(context.client));
}

/** @param {PageContext} context */
export async function quickPage(context) {
  const { client, signal } = context;
  let movedElsewhere = false;
  client.listen((event) => {
    movedElsewhere ||= event?.type === "queue" && event.elsewhere === true;
  }, signal);
  await client.ask("quick");
  if (signal.aborted) return client.ask("cancel");
  const [waited, offer] = [h("p", "big"), h("div", "offer")];
  context.show(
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
    offerToLearn("quick"),
  );
  every(250, signal, () => {
    const { queue } = client.state;
    if (queue) fill(waited, clock(client.connection.now() - queue.since_ms));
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
  if (client.state.room) return context.become(roomPath(client));
  const why = movedElsewhere
    ? "You began to search in another tab or device, so the match will open there."
    : "The server could not go on looking.";
  const next = h(
    "div",
    "actions",
    link("quick", "Search here", "button primary"),
    link("", "Home"),
  );
  const title = h("h1", {}, "This search has stopped");
  context.show("Quick match", "sheet", h("section", "box centred", title, h("p", {}, why), next));
}
