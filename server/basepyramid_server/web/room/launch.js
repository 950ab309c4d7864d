// Addresses that start something, and then give way to its room.

/** @import { PageContext } from "../app/router.js" */
import { remember } from "../net/saved.js";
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
  const { client } = context;
  // During a rolling upgrade there are no open rooms until the last node is new.
  await client.ask("create", { open: true, grade: "easy" }).catch((refusal) => {
    if (refusal.code !== "unavailable" || !client.connection.online) throw refusal;
    return client.ask("create", { seats: 2, grade: "easy" });
  });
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
    const { room } = await context.client.ask("create", {
      ...{ seats: 1, countdown_s: 0, time_limit_s: 3600 },
      variant: query.get("variant") ?? "base",
      grade: /** @type {"easy" | null} */ (query.get("grade")),
      lifelines: Number(query.get("lifelines")),
    });
    remember("warn", query.has("warn") ? room : null);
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
