// Follows the best public race, or replays a recent one, and moves on to the next.

/** @import * as M from "../messages.js" */
/** @import { PageContext } from "../router.js" */
import { Refusal } from "../net/connection.js";
import { h, link, pause, within } from "../parts/dom.js";
import { Playback } from "../parts/playback.js";
import { follow } from "./room.js";

const LOOK_MS = 2000;
const LINGER_MS = 4000;

/** @param {PageContext} context */
export async function tvPage(context) {
  const own = context.client.hasPart ? context.client.state.room?.room : undefined;
  context.watchApart();
  const { client, signal } = context;
  const layout = context.query.has("bare") ? "bare" : "stage";
  /** Rooms and races that refused, such as this player's own. @type {Set<string>} */
  const barred = new Set(own ? [own] : []);
  /** The races shown, least recent first. @type {string[]} */
  let shown = [];
  let idle = false;
  const look = async () => {
    const { rooms, finished } = await client.ask("rooms");
    signal.throwIfAborted();
    return { best: bestOf(rooms.filter(({ room }) => !barred.has(room))), finished };
  };

  /** @param {string} code */
  async function showLive(code) {
    const { race, watching } = await client.ask("watch", { room: code });
    const live = within(signal);
    follow(context, live.signal);
    const over = () => client.state.room?.race !== race || client.state.room.state === "waiting";
    await client.until(() => over() || client.state.result, signal);
    const finished = client.state.result !== null;
    if (finished) await pause(LINGER_MS, signal);
    live.abort();
    if (client.state.room) await client.ask("leave");
    shown.push(race);
    if (finished && watching === "progress") await showReplay(race, false);
  }

  /** @param {string} race @param {boolean} yields Whether a live race cuts it short. */
  async function showReplay(race, yields) {
    const replay = await client.ask("replay", { race });
    const playing = within(signal);
    const playback = new Playback(replay, client.player, playing.signal);
    const more = layout !== "bare" && link("rooms", "All rooms", "chip");
    context.show(
      "Watching",
      layout,
      h("div", "billing", h("h1", {}, "Replay"), h("p", "faint", "A recent race"), more),
      playback.boards,
    );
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
        const next =
          layout !== "bare" &&
          h(
            "div",
            "actions",
            link("quick", "Play one", "button primary"),
            link("rooms", "Public rooms"),
          );
        if (!idle)
          context.show(
            "Watching",
            layout,
            h(
              "section",
              "box centred",
              h("h1", {}, "Waiting for a race"),
              h("p", {}, "The next public race will show here."),
              next,
            ),
          );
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

/** A rival counts most, then boards to see, then an audience. @param {M.Listing[]} rooms */
function bestOf(rooms) {
  const merits = (/** @type {M.Listing} */ room) =>
    [room.names.length > 1, room.watching !== "progress", room.spectators, room.names.length].map(
      Number,
    );
  const running = rooms.filter(({ state }) => state === "racing" || state === "countdown");
  return running
    .sort(
      (a, b) =>
        merits(b)
          .map((merit, at) => merit - merits(a)[at])
          .find(Boolean) ?? 0,
    )
    .at(0);
}
