// Changing which player this browser is. Every tab starts afresh when that happens, in whichever
// tab or on whichever device it was caused, so no page of one player's ever acts as another.

import { discard, ROOT, saveCookie, switchTo } from "../net/identity.js";
import { recall, reload, remember } from "../net/saved.js";
import { url } from "../ui/dom.js";
import { closeDialogs } from "../ui/notices.js";

/** @typedef {"switched" | "signed_out" | "left" | "deleted"} Change */

// Any other page might enter a room or start a race as the new player, so its tab goes Home.
const RELOADED = /^(daily|days|leaderboard|ladder|clubs|invite|profile|about|learn)$/;
const WHY = "basepyramid-change";
let isRestarting = false;
/** Two tabs that each make a new guest start afresh twice, and the reason must outlast that. @type {Change | null} */
let lastChange = null;

/** Why this tab last started afresh, if that is how it came to be loaded. @returns {Change | null} */
export function takeChange() {
  lastChange = history.state?.[WHY] ?? null;
  if (lastChange) history.replaceState(null, "");
  return lastChange;
}

/** The player has read why. */
export function forgetChange() {
  lastChange = null;
}

/** Tells the other tabs what became of a token. Only its start is kept. @param {string} token @param {Change} change */
function note(token, change) {
  remember("change", `${token.slice(0, 8)} ${change}`);
}

/** @param {string} token The one that this tab had. @param {string} [path] */
async function restart(token, path) {
  if (isRestarting) return;
  isRestarting = true;
  document.body.inert = true;
  closeDialogs();
  const [about, change] = (recall("change") ?? "").split(" ");
  const section = location.pathname.slice(ROOT.pathname.length).split("/")[0];
  const here = RELOADED.test(section) ? location.href : "";
  // If storage has been wiped, the cookie is all that is left.
  if (recall("token") || recall("earlier")) await saveCookie();
  const unread = recall("news") ? null : lastChange; // other news is the reason this time
  history.replaceState({ [WHY]: token.startsWith(about) ? change : unread }, "", url(path ?? here));
  reload();
}

/** Sets the present player aside for another, and gives their token. @param {string} token */
export function adopt(token) {
  const present = recall("token") ?? "";
  note(present, "switched");
  remember("news", null);
  switchTo(token);
  return present;
}

/** Does that, and starts again. @param {string} token */
export function become(token, path = "profile") {
  return restart(adopt(token), path);
}

/** Starts again without a token that has just been ended here. @param {string} token @param {Change} change */
export function startWithout(token, change) {
  note(token, change);
  discard(token);
  return restart(token, "");
}

/** @param {Client} client */
export function followPlayer(client) {
  /** The token with which this tab was first welcomed. */
  let own = "";
  function check() {
    const { welcome } = client.connection;
    own ||= welcome?.token ?? "";
    if (own && (welcome?.token !== own || recall("token") !== own)) restart(own);
  }
  client.listen((event) => {
    const reason = event?.type === "error" && event.reason;
    if (isRestarting) return;
    if (own && (reason === "signed_out" || reason === "deleted")) {
      note(own, reason);
      // The token is kept, as a server that has lost its data also says that a player has gone.
      if (recall("token") === own) switchTo(null, { lost: true });
      check();
    } else if (event?.type === "welcome" || reason === "sign_in_ended") check();
  });
  addEventListener("storage", check);
  // A tab that was asleep has heard no change of storage.
  for (const type of ["pageshow", "visibilitychange"]) {
    addEventListener(type, () => document.hidden || check());
  }
}
