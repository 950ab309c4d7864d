// The front page, and the two ways of finding a room.

import { face } from "../board/card_art.js";
import { offerToLearn, rules } from "../board/rules.js";
import { followDay } from "../daily/daily.js";
/** @import * as M from "../messages.js" */
/** @import { PageContext } from "../app/router.js" */
import { tidyCode } from "../net/codes.js";
import { recall } from "../net/saved.js";
import { askFor } from "../ui/controls.js";
import { every, fill, h, link } from "../ui/legacy.js";
import { resultsTable } from "../ui/results_table.js";
import { count, gameName, span } from "../ui/words.js";
import { happening } from "./happening.js";

const ROOMS_REFRESH_MS = 1500;
const WAY_BACK_REFRESH_MS = 15_000;

/** @param {PageContext} context */
export function homePage(context) {
  const { client } = context;
  const dailyNote = h("small", {}, "One deal, one attempt");
  /** @type {(path: string, name: string, note: string | Node, kind?: string) => Node} */
  const tile = (path, name, note, kind = "") =>
    link(
      path,
      [h("b", {}, name), typeof note === "string" ? h("small", {}, note) : note],
      `tile ${kind}`,
    );
  const fan = ["6H", "7S", "KD"].map((card) =>
    h("span", `card open ${"DH".includes(card[1]) ? "red" : ""}`, face(card)),
  );
  const wayBack = h("div", "next actions");
  const { crowd, stage, leaders, events } = happening(context);
  context.show(
    "",
    "sheet",
    h(
      "section",
      "hero",
      h("div", { class: "fan", "aria-hidden": "true" }, fan),
      h(
        "div",
        {},
        h("h1", {}, "Race at solitaire"),
        h("p", {}, "The same winnable deal for everyone."),
        crowd,
      ),
    ),
    wayBack,
    offerToLearn(),
    h(
      "div",
      "tiles",
      tile("friend", "Race a friend", "Send them a link", "primary"),
      tile("bots", "Race a bot", "Novice to Sharp"),
      tile("daily", "Daily challenge", dailyNote),
      tile("quick", "Quick match", "A rated race"),
      tile("practise", "Practise alone", "With hints and undo"),
      tile("new", "Host a room", "Up to 16 seats"),
      tile("tournaments/new", "Hold a tournament", "For a class, an office or a club", "across"),
    ),
    events,
    stage,
    leaders,
    h(
      "section",
      "box",
      h("h2", {}, "How to play"),
      rules(),
      h("div", "actions", link("learn", "Guided deal and lessons", "chip")),
    ),
    h(
      "section",
      "box",
      codeForm(context),
      h("div", "actions", link("rooms", "Public rooms"), link("clubs", "Clubs")),
    ),
    h("p", "centred", link("about", "About this server, and your privacy", "plain faint")),
  );
  offerWayBack(context, wayBack);
  followDay(context, (day) => {
    /** @type {Record<string, string>} */
    const notes = { none: "Ready for you", running: "Your clock is running" };
    fill(
      dailyNote,
      notes[day.attempt] ?? `Next in ${span(day.next_at_ms - client.connection.now())}`,
    );
  }).catch(() => {}); // the banner says if the server is away
}

/**
 * Offer the room that this browser was last in, for as long as the server says it has a place there.
 * @param {PageContext} context @param {HTMLElement} where
 */
function offerWayBack({ client, signal }, where) {
  every(WAY_BACK_REFRESH_MS, signal, refresh);
  client.listen(
    (event) => ["race_over", "left_room"].includes(event?.type ?? "") && refresh(),
    signal,
  );

  async function refresh() {
    const room = !client.state.room && recall("room"); // for a room that it is in, there is the banner
    const { state } = room ? await client.ask("seat", { room }).catch(() => ({ state: null })) : {};
    const label = state === "waiting" ? "Return to your room" : "Return to your race";
    fill(where, state && state !== "finished" && link(`r/${room}`, label, "button primary"));
  }
}

/** @param {PageContext} context */
export function joinPage(context) {
  context.show("Join", "sheet", h("h1", {}, "Join a room"), h("section", "box", codeForm(context)));
}

/** @param {PageContext} context */
function codeForm(context) {
  /** @param {string} typed */
  function enter(typed) {
    context.go(`r/${encodeURIComponent(tidyCode(typed))}`);
  }
  return askFor("Room code or link", "Join", enter, {
    autocapitalize: "characters",
    spellcheck: "false",
  });
}

/** @param {PageContext} context */
export async function roomsPage(context) {
  const list = h("div", "standing leaders");

  /** @param {M.Listing} room */
  function about(room) {
    const number =
      room.state === "waiting"
        ? `${room.names.length} of ${count(room.seats, "seat")}`
        : count(room.names.length, "racer");
    const facts = [
      gameName(room.variant),
      number,
      room.locked && "locked",
      room.state === "racing" && room.active === 0 && "idle",
    ];
    return [
      room.names.flatMap((name, at) => [at > 0 && ", ", h("bdi", {}, name)]),
      h("div", "faint wraps", h("small", {}, facts.filter(Boolean).join(" · "))),
    ].flat();
  }

  /** @param {M.Listing} room */
  function waysIn(room) {
    if (room.state === "finished" && room.last_race)
      return link(`replay/${room.last_race}`, "Replay", "chip");
    const hasSeat = room.state === "waiting" && !room.locked && room.names.length < room.seats;
    return [
      hasSeat && link(`r/${room.room}`, "Join", "chip"),
      link(`watch/${room.room}`, "Watch", "chip"),
    ];
  }

  /** @param {M.Rooms} answer */
  function draw({ rooms }) {
    const groups = {
      "Racing now": ["racing", "countdown"],
      "Waiting for players": ["waiting"],
      "Just finished": ["finished"],
    };
    const boxes = Object.entries(groups).map(([title, states]) => {
      const some = rooms.filter((room) => states.includes(room.state));
      const table = resultsTable(title, some, [
        ["Players", about, "wide"],
        ["Go", waysIn, "end"],
      ]);
      return some.length > 0 && h("section", "box", h("h2", {}, title), table);
    });
    fill(list, rooms.length ? boxes : h("p", "box faint", "No public room is open just now."));
  }

  draw(await context.client.ask("rooms"));
  context.show(
    "Public rooms",
    "sheet",
    h("h1", {}, "Public rooms"),
    list,
    h("div", "actions", link("new", "Host a room")),
  );
  every(ROOMS_REFRESH_MS, context.signal, () => context.client.ask("rooms").then(draw, () => {}));
}
