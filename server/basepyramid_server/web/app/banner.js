// The strip above every page, for what a player must know wherever they are. It shows one thing at
// a time: a sentence, and then any buttons.

import { carryOverOffer } from "../accounts/carry_over.js";
import { dataButtons } from "../accounts/own_data.js";
import { playerNews } from "../accounts/player_news.js";
import { inboxNews } from "../inbox/inbox.js";
import { noteResultShown } from "../inbox/items.js";
import { notificationNews } from "../notifications/push.js";
import { offlineNews } from "../notifications/service.js";
import { guestNews } from "../own_site/guests.js";
import { leaveButton, roomPath } from "../rooms/room_actions.js";
import { naming, newsWords } from "../rooms/room_words.js";
import { button, link } from "../ui/controls.js";
import { byId, h, mount } from "../ui/dom.js";
import { toast } from "../ui/notices.js";
import { t } from "../ui/sentences.js";
import { nameOf } from "../ui/words.js";

/** @typedef {() => Child[] | null} News */

/** @param {Client} client @param {() => boolean} isInRoomPage Whether the page shows the client's own room. */
export function showBanner(client, isInRoomPage) {
  const trouble = connectionNews(client);
  const [offline, own, news] = [offlineNews(client), playerNews(client), inboxNews(client)];
  const notifications = notificationNews(client);
  const forGuests = guestNews(client);
  const carryOver = carryOverOffer(client);
  tellOfChanges(client, isInRoomPage);
  mount(byId("banner"), () => {
    if (isInRoomPage()) noteResultShown(client);
    const calm = !client.isPlaying;
    const words =
      offline() ??
      trouble() ??
      (calm ? own() : null) ??
      news() ??
      (isInRoomPage() ? null : roomNews(client)) ??
      (calm ? (notifications() ?? forGuests() ?? carryOver()) : null);
    return words && h("p.centred-row", h("span", words[0]), words.slice(1));
  });
}

/** @param {Client} client @returns {News} */
function connectionNews(client) {
  const { connection } = client;
  let hasBeenLost = false;
  client.listen((event) => {
    hasBeenLost ||= event === null;
    byId("page").inert = Boolean(connection.stopped) && connection.stopped !== "join_code";
    hasBeenLost &&= connection.stopped !== "join_code";
  });
  return () => {
    if (connection.stopped === "banned") return [connection.why, ...dataButtons(client)];
    if (connection.stopped === "replaced") {
      const takeBack = button(t("Play here"), () => connection.restart());
      return [t("You are playing in another tab or device."), takeBack];
    }
    const isLost = hasBeenLost && !connection.online && !connection.stopped;
    return isLost ? [connection.blockage || t("Connection lost. Reconnecting…")] : null;
  };
}

/** How the room stands, for someone on another page. @param {Client} client */
function roomNews(client) {
  const { room } = client.state;
  if (!room || !client.hasPart || (room.tournament && !client.isPlaying)) return null;
  const words = placeWords(client, room);
  const back = link(roomPath(client), t("Return"));
  return words ? [words, back, !client.isPlaying && leaveButton(client)] : null;
}

/** @param {Client} client @param {M.Room} room @returns {Child} */
function placeWords({ state: { me, result, you } }, room) {
  const people = room.players.filter((one) => !one.house && !one.gone && one !== me);
  const asking = naming(people.filter((one) => one.ready));
  if (room.state === "waiting" && me && result && asking.count)
    return t("{names} wants a rematch.", "{names} want a rematch.", asking);
  if (room.state === "finished") return people.length > 0 && t("The race in your room is over.");
  if (!me)
    return you.part === "host"
      ? t("You are hosting a room.")
      : t("You are waiting for the next race.");
  if (room.state === "waiting") return t("You are in a room.");
  return me.status === "playing" ? t("Your race is on.") : t("The others are still racing.");
}

/** @param {Client} client @param {() => boolean} isInRoomPage */
function tellOfChanges(client, isInRoomPage) {
  /** @type {M.Room | null} */
  let before = null;
  client.listen((event) => {
    // The room's own page says it itself.
    if (event?.type === "left_room" && event.reason === "kicked" && !isInRoomPage())
      toast(t("The host removed you from the room."));
    const { room, you } = client.state;
    const was = before?.watch_code === room?.watch_code ? before : null;
    before = room;
    if (!room || !was || room === was) return;
    const isOnScreen = isInRoomPage() && room.state === "waiting";
    const host = [...room.players, ...(room.waiters ?? [])].find((one) => one.player === room.host);
    if (you.news && you.news !== was.you?.news && !isOnScreen) toast(newsWords(you));
    else if (was.host && was.host !== room.host && host?.player === client.player)
      toast(t("You are now the host."));
    else if (was.host && was.host !== room.host && host)
      toast(t("{name} is now the host.", { name: nameOf(host) }));
  });
}
