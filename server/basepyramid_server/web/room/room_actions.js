// What a person can do about their place in a room, on whichever screen offers it.

/** @import * as M from "../messages.js" */
/** @import { Client } from "../net/client.js" */
import { button, h } from "../ui/legacy.js";
import { attempt, closeDialogs, dialog } from "../ui/notices.js";
import { optionsForm } from "./options.js";
import { turnWords } from "./room_words.js";

/** The address that leads back to where the client is. @param {Client} client */
export function roomPath({ joined, state }) {
  if (joined && state.room?.tournament) return `t/${state.room.tournament}`;
  return `${joined ? "r" : "watch"}/${state.room?.room}`;
}

/** Whether the client came in by the code that can take a seat. @param {M.Room} room */
export const knowsCode = (room) => room.room !== room.watch_code;

/** @param {Client} client @param {string} [label] @param {string} [kind] */
export function leaveButton(client, label = "Leave", kind = "") {
  return button(label, () => attempt(client.ask("leave")), kind);
}

/** Take a seat, or else a turn on the waiting list. @param {Client} client */
export function askForSeat(client) {
  return client.ask("join", { room: client.state.room?.room ?? "", wait: true });
}

/**
 * For someone with no seat in a race that is running or over: how they stand, or a way in.
 * @param {Client} client @param {M.Room} room
 */
export function wayIn(client, room) {
  const { me, waiter } = client.state;
  if ((me && !me.gone) || !knowsCode(room) || room.can_invite === false) return null;
  if (waiter?.looking === false) return h("p", "good", turnWords(client.state, room));
  if (room.locked) return h("p", "faint", "The host has locked this room to new players.");
  const kind = room.host === client.player ? "" : "primary";
  return button("Join the next race", () => attempt(askForSeat(client)), kind);
}

/** Ask before starting something that would give up a place in a lobby. @param {Client} client */
export async function mayLeaveRoom(client) {
  const { room } = client.state;
  if (!room || !client.hasPart || room.state !== "waiting") return true;
  const people = room.seats - room.players.filter((one) => one.bot).length;
  if (people <= 1 && client.seated) return true;
  const loss = client.seated ? "You will give up your seat there." : "You will give up your place.";
  return dialog(`Leave room ${room.room}?`, h("p", {}, loss), "Leave it");
}

export const USUAL_LIFELINES = 3;

/** Open the next race with lifelines, and be ready for it. @param {Client} client */
export async function rematchWithLifelines(client) {
  if (client.state.room?.state === "finished") await client.ask("rematch", { ready: false });
  await client.ask("configure", { lifelines: USUAL_LIFELINES });
  if (client.seated) await client.ask("ready");
  client.putResultAway();
}

/** Let the host change the options of the next race. @param {Client} client */
export function changeOptions(client) {
  /** @param {M.Requests["configure"]} options */
  async function change(options) {
    if (client.state.room?.state === "finished") await client.ask("rematch", { ready: false });
    await client.ask("configure", options);
    client.putResultAway();
    closeDialogs();
  }
  return dialog("Options", optionsForm("Save the options", change, client.state.room ?? undefined));
}
