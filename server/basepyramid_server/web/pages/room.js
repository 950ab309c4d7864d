// A room's address: enters it, and shows whichever screen its state calls for.

/** @import { Client } from "../net/client.js" */
/** @import * as M from "../messages.js" */
/** @import { PageContext } from "../router.js" */
import { Refusal } from "../net/connection.js";
import { recall, remember } from "../net/saved.js";
import { url, within } from "../parts/dom.js";
import { lobby } from "./lobby.js";
import { race } from "./race.js";
import { result } from "./result.js";
import { spectate } from "./spectate.js";

const WATCH_CODE_LENGTH = 8;

/**
 * Puts itself on the page, and gives the function that brings it up to date.
 * @typedef {(context: PageContext, signal: AbortSignal) => (room: M.Room, event: M.Event | null) => void} Screen
 */

/** The address that leads back to where the client is. @param {Client} client */
export function roomPath({ seated, state }) {
  return `${seated ? "r" : "watch"}/${state.room?.room}`;
}

/** @param {PageContext} context */
export async function roomPage(context) {
  const { client, signal } = context;
  const code = context.name
    .normalize("NFKC")
    .toUpperCase()
    .replace(/[\s\p{Pd}]/gu, "");
  const sit =
    context.section === "r" && code.length !== WATCH_CODE_LENGTH && !context.query.has("bare");
  if (client.state.room?.room !== code || client.seated !== sit) {
    await client.ask(sit ? "join" : "watch", { room: code }).catch((refusal) => {
      if (refusal.code !== "unavailable" && recall("room") === code && sit) remember("room", null);
      throw refusal;
    });
  }
  let reason = "closed";
  const following = within(signal);
  client.listen((event) => {
    if (event?.type === "left_room") reason = event.reason;
    else if (client.state.room) keepAddress(context);
  }, following.signal);
  signal.throwIfAborted();
  keepAddress(context);
  follow(context, following.signal);
  await client.until(() => !client.state.room, signal);
  following.abort();
  if (reason === "kicked") throw new Refusal("kicked", "The host removed you from the room.");
  if (reason === "closed") throw new Refusal("no_such_room", "That room has expired.");
  context.go("");
}

/** So that a reload returns to the same part. @param {PageContext} context */
function keepAddress({ client, query }) {
  const bare = `watch/${client.state.room?.watch_code}?bare`;
  const href = url(query.has("bare") ? bare : roomPath(client));
  if (href !== location.href) history.replaceState(null, "", href);
}

/** Show the client's room until the signal. @param {PageContext} context @param {AbortSignal} signal */
export function follow(context, signal) {
  const { client } = context;
  /** @type {{screen: Screen, race: string, stop: AbortController, update: ReturnType<Screen>} | undefined} */
  let shown;
  /** @param {M.Event | null} event */
  function draw(event) {
    const { room } = client.state;
    if (!room) return;
    const screen = screenFor(context, room);
    if (shown?.screen !== screen || (shown.race !== room.race && screen !== result)) {
      shown?.stop.abort();
      const stop = within(signal);
      shown = { screen, race: room.race, stop, update: screen(context, stop.signal) };
    }
    shown.update(room, event);
  }
  client.listen(draw, signal);
  draw(null);
}

/** @param {PageContext} context @param {M.Room} room @returns {Screen} */
function screenFor({ client, query, name }, room) {
  const { me, result: last } = client.state;
  if (query.has("bare") || !name) return spectate;
  // A rematch's lobby opens for those who have asked for it; the rest stay on the result.
  const asked = room.state === "waiting" && (me ? me.ready : room.host === client.player);
  if (last && asked) client.state.result = null;
  else if (last) return result;
  if (room.state === "waiting") return lobby;
  return client.seated && me?.status === "playing" ? race : spectate;
}
