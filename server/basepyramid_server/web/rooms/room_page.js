// A room's address: enters it, and shows whichever screen its state calls for.

import { challengeResult, followToChallenge } from "../challenges/challenge_page.js";
import { CODE_LENGTHS, tidyCode } from "../net/codes.js";
import { Refusal } from "../net/connection.js";
import { recall, remember } from "../net/saved.js";
import { url } from "../ui/dom.js";
import { t } from "../ui/sentences.js";
import { inTurn, within } from "../ui/timers.js";
import { spectate } from "../watch/spectate.js";
import { lobby } from "./lobby.js";
import { releaseStart } from "./options.js";
import { race } from "./race.js";
import { result } from "./result.js";
import { mayLeaveRoom, roomPath } from "./room_actions.js";

/**
 * Puts itself on the page, and gives the function that hears of each event.
 * @typedef {(context: PageContext, signal: AbortSignal, hasJustPlayed?: boolean) => (room: M.Room, event: M.Event | null) => void} Screen
 */

/** @param {PageContext} context */
export async function roomPage(context) {
  const code = tidyCode(context.name);
  if (CODE_LENGTHS.tournament.includes(code.length)) return context.become(`t/${code}`);
  if (code.length === CODE_LENGTHS.challenge) return context.become(`c/${code}`);
  const sit =
    context.section === "r" && code.length !== CODE_LENGTHS.watch && !context.query.has("bare");
  const { room: own } = context.client.state;
  const isOwn = own?.room === code || own?.watch_code === code;
  if (context.client.hasPart && !context.query.has("bare")) {
    const back = roomPath(context.client);
    if (isOwn && context.section !== "r") return context.become(`r/${own.room}`);
    if (!isOwn && sit && !(await mayLeaveRoom(context.client))) return context.become(back);
  }
  if (!sit && !isOwn) context.watchApart();
  const { client, signal } = context;
  if (client.state.room?.room !== code || client.joined !== sit) {
    await (sit
      ? client.ask("join", { room: code, look: true })
      : client.ask("watch", { room: code })
    ).catch(async (refusal) => {
      if (refusal.code !== "unavailable" && recall("room") === code && sit) remember("room", null);
      if (refusal.code === "no_such_room") await followToChallenge(context, code);
      throw refusal;
    });
  }
  /** @type {M.LeftRoom | undefined} */
  let going;
  const following = within(signal);
  client.listen((event) => {
    if (event?.type === "left_room") going = event;
    else if (client.seated && client.state.room?.tournament) context.become(roomPath(client));
    else if (client.state.room) keepAddress(context);
  }, following.signal);
  signal.throwIfAborted();
  if (client.seated && client.state.room?.tournament) return context.become(roomPath(client));
  const { player } = client;
  keepAddress(context);
  follow(context, following.signal);
  // A host who reloads has lost the form for which the start was held.
  if (!document.querySelector("dialog[open]")) releaseStart(client);
  await client.until(() => !client.state.room, signal);
  following.abort();
  const { reason = "closed", message } = going ?? {};
  if (client.player !== player) throw new Refusal("unseated", t("You are now another player."));
  if (reason === "kicked") throw new Refusal("kicked", t("The host removed you from the room."));
  if (reason === "closed") await followToChallenge(context, code);
  if (reason === "closed") throw new Refusal("no_such_room", t("That room has expired."));
  if (message) throw new Refusal("unseated", message);
  context.become("");
}

/** So that a reload returns to the same part. @param {PageContext} context */
function keepAddress({ client, query }) {
  const bare = `watch/${client.state.room?.watch_code}?bare`;
  const href = url(query.has("bare") ? bare : roomPath(client));
  if (href !== location.href) history.replaceState(null, "", href);
}

/** Show the client's room until the signal. @param {PageContext} context @param {AbortSignal} signal */
function follow(context, signal) {
  const { client } = context;
  const nextScreen = inTurn(signal);
  /** @type {{screen: Screen, race: string, update: ReturnType<Screen>} | undefined} */
  let shown;
  /** @param {M.Event | null} event */
  function draw(event) {
    const { room } = client.state;
    if (!room) return;
    const screen = screenFor(context, room);
    const outlastsRace = screen === result || screen === spectate;
    if (shown?.screen !== screen || (shown.race !== room.race && !outlastsRace)) {
      const update = screen(context, nextScreen(), shown?.screen === race);
      shown = { screen, race: room.race, update };
    }
    shown.update(room, event);
  }
  client.listen(draw, signal);
  draw(null);
}

/** @param {PageContext} context @param {M.Room} room @returns {Screen} */
function screenFor({ client, query }, room) {
  const { me, result: last } = client.state;
  if (query.has("bare")) return spectate;
  // Those who raced stay on the result until they ask for the rematch, as do watchers and a host
  // with no seat.
  const raced = last?.standings.some((line) => line.player === client.player);
  const movesOn = raced ? me?.ready : client.joined && client.state.you.part !== "host";
  if (last && room.state === "waiting" && movesOn) client.state.result = null;
  else if (last) return room.challenge ? challengeResult : result;
  if (room.state === "waiting") return lobby;
  // When only the server's own seats still play, the result is too near to start watching them.
  // A recorded run that its player is still adding to is not one of those.
  const isAllButOver =
    client.state.you.waiting_for !== "racers" &&
    room.players.every((one) => one.house || one.status !== "playing");
  const staysAtTable = me?.status === "playing" || (isAllButOver && client.state.board);
  return client.seated && staysAtTable ? race : spectate;
}
