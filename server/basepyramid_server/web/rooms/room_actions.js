// What a person can do about their place in a room, on whichever screen offers it.

import { mayMissRound } from "../tournaments/attendance.js";
import { button } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { agreesTo } from "../ui/notices.js";
import { t } from "../ui/sentences.js";
import { partWords } from "./room_words.js";

/** The address that leads back to where the client is. @param {Client} client */
export function roomPath({ joined, state }) {
  if (!state.room) return "";
  if (joined && state.room?.tournament) return `t/${state.room.tournament}`;
  return `${joined ? "r" : "watch"}/${state.room?.room}`;
}

/** Whether the client came in by the code that can take a seat. @param {M.Room} room */
export const knowsCode = (room) => room.room !== room.watch_code;

/** @param {Client} client @param {string} [label] @param {string} [kind] */
export function leaveButton(client, label = t("Leave"), kind = "") {
  // Pressing Leave is answer enough, unless it also hands the room to someone else.
  const isHosting = client.state.you.leaving === "hosting";
  const leave = async () => (!isHosting || (await mayGiveUpPlace(client))) && client.ask("leave");
  return button(label, leave, kind);
}

/** What a host can do between races, in the lobby or on a result. @param {Client} client */
export function hostButtons(client) {
  const { room, me, waiter } = client.state;
  if (!room || !client.state.can("options")) return null;
  async function standUp() {
    if (me && room?.state === "finished") await client.ask("rematch", { ready: false });
    await client.ask("configure", { play: false });
    client.putResultAway();
  }
  const lock = () => client.ask("lock", { locked: !room.locked });
  return [
    room.seats > 1 && (me || waiter) && button(t("Only host"), standUp, "chip"),
    button(room.locked ? t("Unlock") : t("Lock"), lock, { class: "chip", key: "lock" }),
  ];
}

/** Takes a seat, or else a turn on the waiting list. @param {Client} client */
export function askForSeat(client) {
  return client.ask("join", { room: client.state.room?.room ?? "", wait: true });
}

/** For someone with no seat in a race that is running or over: how they stand, or a way in. @param {Client} client */
export function wayIn(client) {
  const { state } = client;
  const words = partWords(state.you);
  if (words) return h("p.good", words);
  if (!state.can("sit") && !state.can("queue")) return null;
  const kind = state.you.part === "host" ? "" : "primary";
  return button(t("Join the next race"), () => askForSeat(client), kind);
}

/** Asks before another race, if it could cost a place in a room or a round. @param {Client} client */
export const mayLeaveRoom = async (client) =>
  (await mayGiveUpPlace(client)) && mayMissRound(client);

/** @param {Client} client */
async function mayGiveUpPlace(client) {
  const { room, you } = client.state;
  const loss = {
    hosting: t("You are its host. Someone else there will take over."),
    place: t("You will give up your place there."),
  }[you.leaving ?? ""];
  return !room || !loss || agreesTo(t("Leave this room?"), loss, t("Leave it"));
}
