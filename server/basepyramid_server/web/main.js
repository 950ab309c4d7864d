// Starts the client, and keeps what is round every page: the header, the banner and the theme.

import { Banner } from "./app/banner.js";
import { Router } from "./app/router.js";
import { PAGES } from "./app/routes.js";
import { watchForUpgrades } from "./app/upgrade.js";
/** @import { PageContext } from "./app/router.js" */
import { Client } from "./net/client.js";
import { recall, remember } from "./net/saved.js";
import { roomPath } from "./room/room_actions.js";
import { button, byId, fill, h, link, url } from "./ui/dom.js";
import { showHand } from "./ui/preferences.js";

const SECTIONS = { daily: "Daily", watch: "Watch", leaderboard: "Tables", profile: "You" };

const client = new Client();
const router = new Router(client, PAGES, arrive);
const darkness = matchMedia("(prefers-color-scheme: dark)");
const banner = new Banner(client);
let inRoomPage = false;
let inTournamentPage = false;
let lastHeat = "";

/** @param {PageContext} context */
function arrive({ section, name }) {
  const { room, queue } = client.state;
  // While the player has a part in one room, any other is watched on a connection of its own.
  inRoomPage = section === "r" || (section === "watch" && name !== "" && !client.hasPart);
  // Going to another page gives up nothing, but somebody who only watched has nothing to keep.
  if (room && !inRoomPage && !client.hasPart) client.ask("leave").catch(() => {});
  inTournamentPage = section === "t";
  if (queue && section !== "quick") client.ask("cancel").catch(() => {});
  showHeader(section);
  banner.arrive(inRoomPage || inTournamentPage);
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

function showTheme() {
  document.documentElement.dataset.theme = recall("theme") ?? (darkness.matches ? "dark" : "light");
}

function switchTheme() {
  remember("theme", document.documentElement.dataset.theme === "dark" ? "light" : "dark");
  showTheme();
}

client.listen((event) => {
  if (event?.type === "room" && event.tournament) {
    const isNew = event.race !== lastHeat && client.seated && client.state.me?.status === "playing";
    lastHeat = event.race;
    if (isNew && !inTournamentPage && !inRoomPage) router.go(url(roomPath(client)));
    return;
  }
  const starting = event?.type === "room" && event.state === "countdown" && !event.id;
  if (starting && client.seated && !inRoomPage) {
    router.go(url(roomPath(client)), event.kind === "quick");
  }
});
darkness.addEventListener("change", showTheme);
showTheme();
showHand();
watchForUpgrades(client);
router.open();
