// What went wrong, and what to do next.

/** @import { Refusal } from "../net/connection.js" */
/** @import { PageContext } from "./router.js" */
import { recall } from "../net/saved.js";
import { button, h, link } from "../ui/legacy.js";

/** @param {PageContext} context @param {Refusal} refusal */
export function errorPage(context, { code, message }) {
  const { client, section, name, router } = context;
  const ofRoom = section === "r" || section === "watch";
  const spoils = code === "locked" && message.includes("daily");
  const watch =
    section === "r" && link(`watch/${encodeURIComponent(name)}`, "Watch it", "button primary");
  /** @type {Record<string, [string, import("../ui/dom.js").Child]>} */
  const known = {
    no_such_room: [
      ofRoom ? "No such room" : "Not found",
      (ofRoom || section === "t") && [
        link("friend", "Race a friend", "button primary"),
        link("join", "Try another code"),
      ],
    ],
    room_full: ["That room is full", watch],
    unseated: ["You are out of the room", button("Go back in", () => router.open(), "primary")],
    locked: spoils
      ? ["No spoilers", link("daily", "The daily challenge", "button primary")]
      : ["Locked", watch],
    kicked: ["You were removed", watch],
    still_playing: [
      "You are in a race",
      link(
        `r/${router.client.state.room?.room ?? recall("room") ?? name}`,
        "Return to it",
        "button primary",
      ),
    ],
    unavailable: ["Not just now", button("Try again", () => router.open(), "primary")],
    no_such_club: [
      section === "invite" ? "No such invitation" : "Not your club",
      link("clubs", "Your clubs", "button primary"),
    ],
    // A browser does not try a failed script again until the page is reloaded.
    not_loaded: ["Not just now", button("Try again", () => location.reload(), "primary")],
    no_such_page: ["Page not found", null],
  };
  const [title, next] = known[code] ?? ["That did not work", null];
  context.show(
    title,
    context.query.has("bare") ? "bare" : "sheet",
    h(
      "section",
      "box centred",
      h("h1", {}, title),
      h("p", {}, message),
      h("div", "actions", next, link("", "Home")),
    ),
  );
  if (code === "unavailable") {
    client.listen((event) => event?.type === "welcome" && router.open(), context.signal);
  }
}
