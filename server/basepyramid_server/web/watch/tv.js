// Follows the best public race, or plays back the best that the server has, and goes on to the next.

import { longDate } from "../daily/dates.js";
import { PASSING, Refusal } from "../net/connection.js";
import { headline } from "../rooms/room_words.js";
/** @import { Billing } from "./screen.js" */
import { notice } from "../ui/components.js";
import { link } from "../ui/controls.js";
import { redraw, url } from "../ui/dom.js";
import { t } from "../ui/sentences.js";
import { pause, within } from "../ui/timers.js";
import { keepAwake } from "../ui/wake_lock.js";
import { gameName } from "../ui/words.js";
import { LiveShow } from "./live_show.js";
import { Playback } from "./playback.js";
import { screen } from "./screen.js";

const LOOK_MS = 2000;
const LINGER_MS = 8000; // on a race's end, which offers its deal
const MAX_SEEN = 30;
const FROZEN_MS = 30_000;
const PASS_OVER_MS = 30_000; // by then, a delayed race that was locked has been shown

/** @typedef {() => (Billing & {ended?: string}) | null} Showing `ended` is the race's id, once it has. */

/** @param {PageContext} context */
export async function tvPage(context) {
  const own = context.client.hasPart ? context.client.state.room?.room : undefined;
  context.watchApart();
  keepAwake(context.signal);
  const isBare = context.query.has("bare");
  /** @type {Showing | null | undefined} */
  let showing;

  function race() {
    const billing = showing?.();
    const next = billing?.ended
      ? link(url("ghost", { race: billing.ended }), t("Race this deal"), "button primary")
      : link("rooms", t("All rooms"), "chip");
    return billing && screen(billing, !isBare && [next, link("", t("Home"), "chip")]);
  }

  function nothing() {
    const steps = [
      link("quick", t("Play one"), "button primary"),
      link("rooms", t("Public rooms")),
    ];
    const words = t("The next public race will show here.");
    return notice("eye", t("Waiting for a race"), words, !isBare && steps);
  }

  /** @param {Showing | null} next */
  function put(next) {
    const isSameScreen = showing !== undefined && Boolean(next) === Boolean(showing);
    showing = next;
    if (isSameScreen) redraw();
    else if (next) context.show(t("Watching"), isBare ? "bare" : "stage", race);
    else context.show(t("Watching"), isBare ? "bare" : "sheet", nothing);
  }
  await showFeaturedRaces(context.client, context.signal, put, own);
}

/**
 * @param {Client} client One that has no part in any room.
 * @param {AbortSignal} signal
 * @param {(showing: Showing | null) => void} put Puts a race on the page, or says that there is none.
 * @param {string} [own] The code of the viewer's own room.
 */
async function showFeaturedRaces(client, signal, put, own) {
  /** Rooms that refused, and until when each is passed over. @type {Map<string, number>} */
  const barred = new Map(own ? [[own, Infinity]] : []);
  /** The races shown, least recent first. @type {string[]} */
  let seen = [];
  const see = (/** @type {string} */ race) => {
    seen = [...seen.filter((other) => other !== race), race].slice(-MAX_SEEN);
  };

  async function look() {
    const { rooms } = await client.ask("rooms");
    signal.throwIfAborted();
    for (const [code, until] of barred) if (until < performance.now()) barred.delete(code);
    return { rooms, best: bestOf(rooms.filter(({ room }) => !barred.has(room))) };
  }

  /** Whether a race has stopped moving, or is one player's while rivals race. @param {M.Room} room @param {boolean} hasMoved Lately, as seen here. */
  async function isOutdone(room, hasMoved) {
    const { rooms, best } = await look();
    const listed = rooms.find((one) => one.room === room.room);
    // A room that everybody has left is not listed, though a delayed one may still have moves to show.
    const isFrozen = listed ? listed.state === "racing" && listed.active === 0 : !hasMoved;
    return isFrozen || (room.players.length === 1 && best !== undefined && hasRivals(best));
  }

  /** @param {string} code */
  async function showLive(code) {
    const { race, watching } = await client.ask("watch", { room: code });
    const showing = within(signal);
    let [hasEnded, movedAt] = [false, performance.now()];
    client.listen((event) => {
      if (event?.type === "diff" || event?.type === "progress") movedAt = performance.now();
      hasEnded ||= event?.type === "result";
    }, showing.signal);
    try {
      const live = new LiveShow(client, showing.signal);
      /** The race stays on the page while the next is found. @type {ReturnType<Showing>} */
      let billing = null;
      put(() => {
        const { room, result } = client.state;
        if (room && !showing.signal.aborted) billing = { ...live.view(room), ended: result?.race };
        return billing;
      });
      for (;;) {
        await pause(LOOK_MS, signal);
        const { room, result } = client.state;
        hasEnded ||= result !== null;
        if (hasEnded || !room || room.state === "waiting") break;
        const hasMoved = performance.now() < movedAt + FROZEN_MS;
        if ((await isOutdone(room, hasMoved)) && !client.state.result) break;
      }
      if (hasEnded) await pause(LINGER_MS - LOOK_MS / 2, signal);
    } finally {
      showing.abort();
    }
    if (client.state.room) await client.ask("leave");
    see(race);
    if (hasEnded && watching === "progress") await playBack({ kind: "recent", race }, hasRivals);
  }

  /** @param {Omit<M.Show, "type">} show @param {(live: M.Listing) => boolean} yieldsTo Whether a live race cuts it short. */
  async function playBack(show, yieldsTo) {
    const { race } = show;
    see(race); // so one that is locked is passed over
    const replay = await client.ask("replay", { race });
    const playing = within(signal);
    const playback = new Playback(replay, client, playing.signal);
    put(() => ({
      title: playback.ended ? headline(replay.standings, client.player) : showWords(show),
      facts: [
        playback.ended ? showWords(show) : t("not live"),
        gameName(replay.variant),
        playback.time(),
      ],
      show: playback.boards(),
      ended: playback.ended ? race : undefined,
    }));
    try {
      for (let lingered = 0; lingered < LINGER_MS; lingered += playback.ended ? LOOK_MS : 0) {
        await pause(LOOK_MS, signal);
        const best = !document.hidden && (await look().catch(() => null))?.best;
        if (best && yieldsTo(best)) return;
      }
    } finally {
      playing.abort();
    }
  }

  while (!signal.aborted) {
    /** @type {M.Listing | undefined} */
    let best;
    try {
      while (document.hidden) await pause(LOOK_MS / 4, signal);
      ({ best } = await look());
      if (best) await showLive(best.room);
      else {
        const show = await client.ask("show", { seen }).catch(() => put(null));
        await (show ? playBack(show, () => true) : pause(LOOK_MS, signal));
      }
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (best && !PASSING.includes(error.code))
        barred.set(best.room, performance.now() + PASS_OVER_MS);
      else await pause(LOOK_MS, signal);
    }
  }
}

/** @param {Omit<M.Show, "type">} show */
function showWords({ kind, day }) {
  if (day) return t("The best runs of {date}", { date: longDate(day) });
  return kind === "bots" ? t("Two bots on a fresh deal") : t("A recent race");
}

/** @param {M.Listing} room */
const hasRivals = (room) => room.names.length > 1;

/** Of the races in which anyone is moving, a rival counts most, then boards to see, then an audience. @param {M.Listing[]} rooms */
function bestOf(rooms) {
  const merits = (/** @type {M.Listing} */ room) =>
    [hasRivals(room), room.watching !== "progress", room.spectators, room.active].map(Number);
  const better = (/** @type {M.Listing} */ a, /** @type {M.Listing} */ b) =>
    merits(b)
      .map((merit, at) => merit - merits(a)[at])
      .find(Boolean) ?? 0;
  return rooms
    .filter(({ state, active }) => (state === "racing" && active !== 0) || state === "countdown")
    .sort(better)
    .at(0);
}
