// Starts the client, and keeps what is round every page: the header, the banner and the theme.

/** @import { PageContext } from "./router.js" */
import { Client } from "./net/client.js";
import { recall, remember } from "./net/saved.js";
import { roomPath } from "./pages/room.js";
import { button, byId, fill, h, link, url } from "./parts/dom.js";
import { Router } from "./router.js";
import { PAGES } from "./routes.js";

const SECTIONS = { daily: "Daily", watch: "Watch", leaderboard: "Tables", profile: "You" };

const client = new Client();
const router = new Router(client, PAGES, arrive);
const darkness = matchMedia("(prefers-color-scheme: dark)");
let inRoomPage = false;
let lost = false;

/** @param {PageContext} context */
function arrive({ section, name }) {
  const { room, me, queue } = client.state;
  inRoomPage = section === "r" || (section === "watch" && name !== "");
  const committed = me?.status === "playing" && (room?.state === "racing" || room?.rated);
  const member = client.seated || room?.host === client.player;
  // A player can look at other pages and keep their seat; going home gives it up, outside a race.
  if (room && !inRoomPage && (!member || (!section && !committed))) {
    client.ask("leave").catch(() => {});
  }
  if (queue && section !== "quick") client.ask("cancel").catch(() => {});
  showHeader(section);
  showBanner();
}

/** @param {string} section */
function showHeader(section) {
  const links = Object.entries(SECTIONS).map(([path, label]) =>
    h("a", { href: url(path), "aria-current": path === section && "page" }, label),
  );
  const icon = h("img", { src: url("static/icon.svg"), alt: "", width: 28, height: 28 });
  fill(
    byId("top"),
    link("", [icon, h("span", {}, "Base Pyramid")], "brand"),
    h("nav", {}, links),
    button("", switchTheme, { class: "theme", "aria-label": "Switch between light and dark" }),
  );
}

function showBanner() {
  const { room, me } = client.state;
  const say = (/** @type {import("./parts/dom.js").Child[]} */ ...children) =>
    fill(byId("banner"), children.length > 0 && h("p", {}, ...children));
  byId("page").inert = Boolean(client.connection.stopped);
  if (client.connection.stopped === "banned") {
    say("This server's operator has banned you.");
  } else if (client.connection.stopped === "replaced") {
    say(
      "You are playing in another tab or device.",
      button("Play here", () => client.connection.restart()),
    );
  } else if (lost && !client.connection.online && !client.connection.stopped) {
    say("Connection lost. Reconnecting…");
  } else if (room && client.seated && !inRoomPage && me?.status === "playing") {
    const words = room.state === "waiting" ? "You have a seat in a room." : "Your race is on.";
    say(words, link(roomPath(client), "Return"));
  } else say();
}

function showTheme() {
  document.documentElement.dataset.theme = recall("theme") ?? (darkness.matches ? "dark" : "light");
}

function switchTheme() {
  remember("theme", document.documentElement.dataset.theme === "dark" ? "light" : "dark");
  showTheme();
}

client.listen((event) => {
  lost ||= event === null;
  const starting = event?.type === "room" && event.state === "countdown" && !event.id;
  if (starting && client.seated && !inRoomPage)
    router.go(url(roomPath(client)), event.kind === "quick");
  showBanner();
});
darkness.addEventListener("change", showTheme);
showTheme();
router.open();
