// What went wrong, and what to do next.

/** @import { Refusal } from "../net/connection.js" */
import { recall } from "../net/saved.js";
import { notice } from "../ui/components.js";
import { button, link } from "../ui/controls.js";
import { t } from "../ui/sentences.js";

/** @param {PageContext} context @param {Refusal} refusal */
export function errorPage(context, { code, message }) {
  const { client, section, name, router } = context;
  const ofRoom = section === "r" || section === "watch";
  const ofRace = ["replay", "review", "ghost", "retry", "practice", "watch"].includes(section);
  const primary = "button primary";
  const watch =
    section === "r" && link(`watch/${encodeURIComponent(name)}`, t("Watch it"), primary);
  const again = (kind = "", label = t("Try again")) => button(label, () => router.open(), kind);
  const ownRoom = `r/${router.client.state.room?.room ?? recall("room") ?? name}`;
  /** @type {Record<string, [Icon, string, Child?]>} */
  const known = {
    no_such_room: [
      "cards",
      ofRoom ? t("No such room") : t("Not found"),
      (ofRoom || section === "t") && [
        link("friend", t("Race a friend"), primary),
        link("join", t("Try another code")),
      ],
    ],
    room_full: ["people", t("That room is full"), watch],
    unseated: ["people", t("You are out of the room"), again("primary", t("Go back in"))],
    locked: ofRace
      ? ["lock", t("No spoilers"), [link("daily", t("Today's deal"), primary), again()]]
      : ["lock", t("Locked"), watch],
    kicked: ["people", t("You were removed"), watch],
    still_playing: ["flag", t("You are in a race"), link(ownRoom, t("Return to it"), primary)],
    unavailable: ["clock", t("Not just now"), again("primary")],
    rate_limited: ["clock", t("Not just now"), again("primary")],
    no_such_club: [
      "people",
      section === "invite" ? t("No such invitation") : t("Not your club"),
      link("clubs", t("Your clubs"), primary),
    ],
    bad_message: ["link", t("This link does not work")],
    no_such_page: ["cards", t("Page not found")],
  };
  const [picture, title, next] = known[code] ?? ["help", t("That did not work")];
  // The server's own words for a bad request are for programmers, and a page's comes from its address.
  const words = code === "bad_message" ? t("Part of it may be missing or mistyped.") : message;
  const layout = context.query.has("bare") ? "bare" : "sheet";
  const home = link("", t("Home"), next ? "button" : primary);
  context.show(title, layout, notice(picture, title, words, next, home));
  if (code === "unavailable") {
    client.listen((event) => event?.type === "welcome" && router.open(), context.signal);
  }
}
