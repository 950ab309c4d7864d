// The two ways of finding a room: by its code, and in the public list.

import { layoutPicture } from "../board/pictures.js";
import { tidyCode } from "../net/codes.js";
import { listRow, listSection, notice, rowWords } from "../ui/components.js";
import { askFor, link } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { list, t } from "../ui/sentences.js";
import { every } from "../ui/timers.js";
import { asTyped, gameName, plainName } from "../ui/words.js";

const REFRESH_MS = 2000;

/** @param {PageContext} context */
export function joinPage(context) {
  const enter = (/** @type {string} */ typed) =>
    context.go(`r/${encodeURIComponent(tidyCode(typed))}`);
  const asIs = { autocapitalize: "characters", spellcheck: "false" };
  const field = askFor(t("Room code or link"), t("Join"), enter, asIs);
  const words = t("The code is at the top of your friend's lobby. A tournament's works too.");
  context.show(t("Join"), "sheet", notice("key", t("Join a room"), words, field));
}

/** @param {PageContext} context */
export async function roomsPage(context) {
  const { client, signal } = context;
  let { rooms } = await client.ask("rooms");
  const title = t("Public rooms");
  context.show(title, "sheet", () => {
    const host = link("new", t("Host a room"), "button primary");
    if (!rooms.length) return notice("eye", title, t("No public room is open just now."), host);
    /** @param {string[]} states */
    const rows = (...states) => rooms.filter((room) => states.includes(room.state)).map(row);
    return [
      h("div.between", h("h1", title), host),
      listSection(t("Waiting for players"), rows("waiting")),
      listSection(t("Racing now"), rows("racing", "countdown")),
      listSection(t("Just finished"), rows("finished")),
    ];
  });
  every(REFRESH_MS, signal, async () => {
    if (!document.hidden) ({ rooms } = await client.ask("rooms").catch(() => ({ rooms })));
  });
}

/** @param {M.Listing} room */
export const namesIn = ({ names }) => list(names.map((name) => asTyped(plainName({ name }))));

/** @param {M.Listing} room */
function row(room) {
  const values = { count: room.names.length, seats: room.seats };
  const hasSeats = room.state === "waiting" && !room.open;
  const facts = [
    gameName(room.variant),
    hasSeats
      ? t("{count} of {seats} seats", values)
      : t("{count} player", "{count} players", values),
    room.locked && t("locked"),
    room.state === "racing" && room.active === 0 && t("idle"),
  ];
  const mayJoin = room.state === "waiting" && !room.locked && room.names.length < room.seats;
  const ways =
    room.state === "finished" && room.last_race
      ? link(`replay/${room.last_race}`, t("Replay"), "chip")
      : [
          mayJoin && link(`r/${room.room}`, t("Join"), "chip"),
          link(`watch/${room.room}`, t("Watch"), "chip"),
        ];
  return listRow(
    room.room,
    h("span.good", layoutPicture(room.variant)),
    rowWords(namesIn(room), facts.filter(Boolean).join(" · ")),
    h("span.actions", ways),
  );
}
