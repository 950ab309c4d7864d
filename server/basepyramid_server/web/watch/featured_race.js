// Follows the best public race, or replays a recent one, and moves on to the next.

/** @import * as M from "../messages.js" */
/** @import { Client } from "../net/client.js" */
import { Refusal } from "../net/connection.js";
import { h, pause, within } from "../ui/legacy.js";
import { gameName } from "../ui/words.js";
import { LiveShow } from "./live_show.js";
import { Playback } from "./playback.js";

const LOOK_MS = 2000;
const LINGER_MS = 4000;

/** @typedef {{title: HTMLElement, facts: HTMLElement, element: HTMLElement, path: string}} Showing */

/**
 * @param {Client} client One that has no part in any room.
 * @param {AbortSignal} signal
 * @param {(showing: Showing | null) => void} put Puts a race on the page, or says that there is none.
 * @param {string} [own] The code of the viewer's own room.
 */
export async function runChannel(client, signal, put, own) {
  /** Rooms and races that refused. @type {Set<string>} */
  const barred = new Set(own ? [own] : []);
  /** The races shown, least recent first. @type {string[]} */
  let shown = [];
  let idle = false;

  const look = async () => {
    const { rooms, finished } = await client.ask("rooms");
    signal.throwIfAborted();
    return { rooms, best: bestOf(rooms.filter(({ room }) => !barred.has(room))), finished };
  };

  /** Whether a race that is running has gone dead, and should be left. @param {M.Room} room */
  async function hasStalled(room) {
    const { rooms, best } = await look();
    const listed = rooms.find((one) => one.room === room.room);
    if (listed?.state !== "racing" || listed.active !== 0) return false;
    const isHere = (/** @type {M.Player} */ one) =>
      one.status === "playing" && !client.state.presence.away.includes(one.player);
    return best !== undefined || !room.players.some(isHere);
  }

  /** @param {string} code */
  async function showLive(code) {
    const { race, watching } = await client.ask("watch", { room: code });
    const live = within(signal);
    let hasEnded = false;
    client.listen((event) => {
      hasEnded ||= event?.type === "result";
    }, live.signal);
    try {
      const { title, facts, element } = new LiveShow(client, live.signal);
      put({ title, facts, element, path: `watch/${code}` });
      for (;;) {
        await pause(LOOK_MS, signal);
        const { room, result } = client.state;
        hasEnded ||= result !== null;
        if (hasEnded || !room || room.state === "waiting" || (await hasStalled(room))) break;
      }
      if (hasEnded) await pause(LINGER_MS - LOOK_MS / 2, signal);
    } finally {
      live.abort();
    }
    if (client.state.room) await client.ask("leave");
    shown.push(race);
    if (hasEnded && watching === "progress") await showReplay(race, false);
  }

  /** @param {string} race @param {boolean} yields Whether a live race cuts it short. */
  async function showReplay(race, yields) {
    const replay = await client.ask("replay", { race });
    const playing = within(signal);
    const playback = new Playback(replay, client, playing.signal);
    const facts = h("p", "faint", `A recent race · ${gameName(replay.variant)} · `, playback.time);
    put({ title: h("h1", {}, "Replay"), facts, element: playback.boards, path: `replay/${race}` });
    shown = [...shown.filter((other) => other !== race), race].slice(-100);
    try {
      do await pause(LOOK_MS, signal);
      while (!playback.ended && !(yields && (await look()).best));
      if (playback.ended) await pause(LINGER_MS, signal);
    } finally {
      playing.abort();
    }
  }

  while (!signal.aborted) {
    let trying = "";
    try {
      const { best, finished } = await look();
      const unseenFirst = (/** @type {string} */ a, /** @type {string} */ b) =>
        shown.indexOf(a) - shown.indexOf(b);
      trying = best?.room ?? finished.filter((race) => !barred.has(race)).sort(unseenFirst)[0];
      if (best) await showLive(trying);
      else if (trying) await showReplay(trying, true);
      else {
        if (!idle) put(null);
        await pause(LOOK_MS, signal);
      }
      idle = !trying;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (["unavailable", "rate_limited"].includes(error.code) || !trying)
        await pause(LOOK_MS, signal);
      else barred.add(trying);
    }
  }
}

/** Of the races in which anyone is moving, a rival counts most, then boards to see, then an audience. @param {M.Listing[]} rooms */
function bestOf(rooms) {
  const merits = (/** @type {M.Listing} */ room) =>
    [room.names.length > 1, room.watching !== "progress", room.spectators, room.active].map(Number);
  const running = rooms.filter(
    ({ state, active }) => (state === "racing" && active !== 0) || state === "countdown",
  );
  return running
    .sort(
      (a, b) =>
        merits(b)
          .map((merit, at) => merit - merits(a)[at])
          .find(Boolean) ?? 0,
    )
    .at(0);
}
