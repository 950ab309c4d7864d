// The front page: one obvious thing to do, and then the other ways to play.

import { fan } from "../board/card_art.js";
import { rules } from "../board/rules.js";
import { rivalsOnHome } from "../challenges/personal.js";
import { todayCard } from "../daily/day_views.js";
import { inboxAtAGlance } from "../inbox/inbox.js";
import { recall } from "../net/saved.js";
import { botFace } from "../ui/avatars.js";
import { mainButtons, section, stacked, tile } from "../ui/components.js";
import { link } from "../ui/controls.js";
import { h, url } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { t } from "../ui/sentences.js";
import { everyWhileSeen } from "../ui/timers.js";
import { botName } from "../ui/words.js";
import { happening } from "./happening.js";

const WAY_BACK_REFRESH_MS = 60_000;

/** @param {PageContext} context */
export function homePage(context) {
  const { client } = context;
  const [wayBack, around] = [wayBackToRoom(context), happening(context)];
  const news = inboxAtAGlance(context, t("For you"));
  /** @type {M.Profile | null} */
  let profile = null;
  /** @type {View | undefined} */
  let today;

  context.show("", "spread", () => {
    const isNew = !recall("taught") && !profile?.races;
    if (!isNew) today ??= todayCard(context);
    const bot = profile?.next_bot ?? "novice";
    const ways = [
      tile("friend", icon("people"), t("Race a friend"), t("Send a link, and race now or later")),
      tile("bots", botFace(bot), t("Race a bot"), t("{bot} is next", { bot: botName(bot) })),
      isNew &&
        tile("daily", icon("calendar"), t("Daily challenge"), t("One deal a day, for everyone")),
      tile("quick", icon("bolt"), t("Quick match"), t("A rated race with a stranger")),
      !isNew && tile("puzzles", icon("puzzle"), t("Puzzles"), t("Learn from your own mistakes")),
      !isNew && tile("practise", icon("cards"), t("Practise alone"), t("With hints and undo")),
    ];
    return [
      wayBack(),
      news(),
      isNew && welcome(),
      !isNew && h("h1.unseen", t("Base Pyramid Solitaire")),
      h(
        isNew ? "div.stack" : "div.columns.today-first",
        stacked(today?.(), rivalsOnHome(context, profile)),
        h("div.tiles", ways),
      ),
      h(
        "div.abreast",
        isNew && section(t("How to play"), rules()),
        stacked(around.view(), isNew && otherWays(isNew, around.hasRooms())),
        !isNew && otherWays(isNew, around.hasRooms()),
      ),
      h(
        "p.centred-row.last.small-print",
        link("link", t("Sign in"), "faint"),
        link("about", t("About this server, and your privacy"), "faint"),
      ),
    ];
  });
  client.lookUp("profile", { days: false }).then((found) => (profile = found));
}

function welcome() {
  return h(
    "section.box.felt.hero.centred",
    fan(["6H", "7S", "AD", "QC", "KH"]),
    stacked(
      h("h1", t("Base Pyramid Solitaire")),
      h("p", t("Pair cards that make 13. Race anyone on the very same deal.")),
      mainButtons(link("learn?then=bot", [icon("play", "solid"), t("Play")], "button primary")),
      link(url("bot", { level: "novice" }), t("I know the rules"), "faint"),
      link("link", t("Played before? Sign in"), "faint"),
    ),
  );
}

/** @param {boolean} isNew @param {boolean} hasRooms */
function otherWays(isNew, hasRooms) {
  /** @type {(path: string, picture: Icon, label: string) => Child} */
  const way = (path, picture, label) => h("li", link(path, [icon(picture), label], "plain row"));
  const ways = [
    way("join", "key", t("Join with a code")),
    way("new", "sliders", t("Host a room")),
    way("tournaments/new", "trophy", t("Hold a tournament")),
    way("clubs", "people", t("Clubs")),
    !isNew && way("c", "flag", t("Your challenges")),
    isNew ? way("practise", "cards", t("Practise alone")) : way("learn", "book", t("Lessons")),
    hasRooms && way("rooms", "eye", t("Public rooms")),
  ];
  return section(t("More ways to play"), h("ul.ways", ways));
}

/** Offers the room that this browser was last in, while the server says it has a place there. @param {PageContext} context */
function wayBackToRoom({ client, signal }) {
  /** @type {M.Seat | null} */
  let seat = null;
  async function refresh() {
    const room = !client.state.room && recall("room"); // for a room that it is in, there is the banner
    seat = room ? await client.lookUp("seat", { room }) : null;
  }
  everyWhileSeen(WAY_BACK_REFRESH_MS, signal, refresh);
  client.listen(
    (event) => ["race_over", "left_room"].includes(event?.type ?? "") && refresh(),
    signal,
  );
  return () => {
    if (!seat?.state || seat.state === "finished") return null;
    const path = `r/${recall("room")}`;
    return seat.state === "waiting"
      ? link(path, t("Return to your room"))
      : link(path, t("Return to your race"), "button primary large");
  };
}
