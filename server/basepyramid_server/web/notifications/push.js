// Notifications. They are off until the player asks, and a browser's refusal is final, so they are
// offered only once there is something to wait for.

import { Refusal } from "../net/connection.js";
import { recall, remember } from "../net/saved.js";
import { faintLine, section } from "../ui/components.js";
import { button, menu, toggle } from "../ui/controls.js";
import { redraw } from "../ui/dom.js";
import { toast } from "../ui/notices.js";
import { LANGUAGE, t } from "../ui/sentences.js";
import { dayOf } from "../ui/words.js";
import { registration } from "./service.js";

// What is remembered is `off`, or whose they are and when the server was last told.
const stampOf = (/** @type {Client} */ { player }) => `${player} ${LANGUAGE} ${dayOf(Date.now())}`;
const isOn = (/** @type {Client} */ { player }) =>
  Boolean(player && recall("push")?.startsWith(player));

/** It is not remembered, so that nobody is asked on arrival. */
let isOffered = false;

/** Call it when the player sends something that will be answered later. */
export function offerNotifications() {
  isOffered = window === top;
  redraw();
}

/** What stands in the way of notifications here, if anything. */
function obstacle() {
  if (!isSecureContext) return t("Notifications need HTTPS, which this server does not have.");
  if (window !== top) return t("For notifications, open the game in a tab of its own.");
  if ("PushManager" in window) {
    const isDenied = Notification.permission === "denied";
    return isDenied && t("This browser blocks notifications here. Allow them in its settings.");
  }
  return "standalone" in navigator // which only Apple's browsers have
    ? t(
        "For notifications on an iPhone or iPad, tap Share, then Add to Home Screen, and open it from there.",
      )
    : t("This browser cannot show notifications.");
}

/** Gives what the server now sends. @param {Client} client */
async function subscribe(client) {
  const pushes = (await registration)?.pushManager;
  const { push_key: key } = await client.ask("about");
  const subscribeNow = () =>
    pushes?.subscribe({ userVisibleOnly: true, applicationServerKey: key });
  const made = await subscribeNow()
    ?.catch(async (error) => {
      if (error.name !== "InvalidStateError") throw error;
      await (await pushes?.getSubscription())?.unsubscribe(); // the server's key has changed
      return subscribeNow();
    })
    .catch(() => null);
  if (!made) throw new Refusal("unavailable", t("This browser could not turn notifications on."));
  const { p256dh = "", auth = "" } = made.toJSON().keys ?? {};
  const answer = await client.ask("subscribe_push", { endpoint: made.endpoint, p256dh, auth });
  remember("push", stampOf(client));
  return answer;
}

/** @param {Client} client */
async function turnOn(client) {
  const permission = await Notification.requestPermission(); // first, as it needs the tap
  if (permission === "granted") return subscribe(client);
  if (permission === "denied") remember("push", "off");
}

/** @param {string | null} remembered */
async function unsubscribeBrowser(remembered) {
  remember("push", remembered);
  await (await (await registration)?.pushManager?.getSubscription())?.unsubscribe();
}

/** Offers them, and renews a subscription once a day, as browsers replace theirs. @param {Client} client @returns {News} */
export function notificationNews(client) {
  client.listen((event) => {
    if (event?.type === "result" && client.state.room?.apart) offerNotifications();
    const held = recall("push");
    if (event?.type !== "welcome" || !held?.includes(" ") || held === stampOf(client)) return;
    // Another player on this browser must not be sent the last one's news.
    if (!isOn(client)) unsubscribeBrowser(null);
    else if (!obstacle() && Notification.permission === "granted")
      subscribe(client).catch(() => {});
    else remember("push", "off");
  });
  const refuse = () => remember("push", "off");
  async function accept() {
    if (await turnOn(client)) toast(t("Notifications are on. Your profile has their settings."));
  }
  return () => {
    if (!isOffered || recall("push")) return null;
    const why = obstacle();
    if (why) return [why, button(t("OK"), refuse)];
    const words = t("Get a notification when it is your turn?");
    return [words, button(t("Turn on"), accept), button(t("Not now"), refuse)];
  };
}

/** @param {Client} client @returns {View} */
export function notificationSettings(client) {
  /** @type {M.Subscribed | undefined} */
  let sent;
  /** Which way the switch has been put, until that is done. @type {boolean | null} */
  let wanted = null;
  /** @param {() => Promise<M.Subscribed | undefined>} change */
  async function apply(change) {
    try {
      sent = await change();
    } finally {
      wanted = null;
      redraw();
    }
  }
  async function turnOff() {
    const answer = await client.ask("unsubscribe_push");
    await unsubscribeBrowser("off");
    return answer;
  }
  /** @param {boolean} on */
  function flip(on) {
    wanted = on;
    return apply(on ? () => turnOn(client) : turnOff);
  }
  /** @param {number | null} hour */
  function remind(hour) {
    const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
    return apply(() => client.ask("remind", { hour, time_zone: zone }));
  }
  const times = new Intl.DateTimeFormat(LANGUAGE, { timeStyle: "short", timeZone: "UTC" });
  /** @type {[number | null, string][]} */
  const hours = Array.from({ length: 24 }, (_, hour) => [hour, times.format(hour * 3_600_000)]);
  hours.unshift([null, t("Never")]);

  if (isOn(client) && !obstacle()) apply(() => subscribe(client)).catch(() => {});
  return () => {
    const note = t("When it is your turn, a run is answered, or a tournament is about to start");
    const why = obstacle();
    return section(
      t("Notifications"),
      why ? faintLine(why) : toggle(t("On this device"), wanted ?? isOn(client), flip, note),
      sent?.push && menu(t("Remind me of the daily"), hours, sent.reminder_hour ?? null, remind),
    );
  };
}
