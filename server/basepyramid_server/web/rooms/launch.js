// Addresses that start something, and then give way to its room.

import { moveOf } from "../learn/lesson_board.js";
import { remember } from "../net/saved.js";
import { mayLeaveRoom, roomPath } from "./room_actions.js";

/**
 * Wraps a page that enters a new room, so that it first asks about any seat that it would give up.
 * @param {Page} page @returns {Page}
 */
export function leavingRoom(page) {
  return async (context) =>
    (await mayLeaveRoom(context.client)) ? page(context) : context.become(roomPath(context.client));
}

/** @param {(context: PageContext) => Promise<unknown>} start @returns {Page} */
function launching(start) {
  return leavingRoom(async (context) => {
    await start(context);
    context.become(roomPath(context.client));
  });
}

export const friendPage = launching(({ client }) =>
  client.ask("create", { open: true, grade: "easy" }),
);

export const botPage = launching(async (context) => {
  const { client, query } = context;
  const level = /** @type {"steady"} */ (query.get("level") ?? "steady"); // the server checks it
  const lifelines = Number(query.get("lifelines"));
  await client.ask("create", { seats: 2, bots: 1, bot_level: level, grade: "easy", lifelines });
  await readyUp(context);
});

export const practicePage = launching(async (context) => {
  const { client, query } = context;
  if (query.get("day")) return client.ask("practice", { day: query.get("day") });
  const { room } = await client.ask("create", {
    ...{ seats: 1, time_limit_s: 3600 },
    variant: query.get("variant") ?? "base",
    grade: /** @type {"easy" | null} */ (query.get("grade")),
    lifelines: Number(query.get("lifelines")),
  });
  remember("warn", query.has("warn") ? room : null);
  return readyUp(context);
});

export const ghostPage = launching(({ client, query }) => {
  const [day, race, player] = ["day", "race", "player"].map((name) => query.get(name));
  return client.ask("ghost", { day, race, player });
});

export const retryPage = launching(({ client, query }) => {
  const [race, seq] = [query.get("race") ?? "", Number(query.get("seq"))];
  const moves = query.get("moves")?.split(",").map(moveOf);
  return client.ask("retry", { race, seq, player: query.get("player"), moves });
});

/** @param {PageContext} context */
function readyUp({ client, signal }) {
  signal.throwIfAborted();
  return client.ask("ready");
}
