// Starts the client, and keeps what is round every page: the header, the banner and the theme.

import { followPlayer } from "./accounts/switching.js";
import { showBanner } from "./app/banner.js";
import { followTheme, header } from "./app/header.js";
import { offerLanguages } from "./app/language.js";
import { Router } from "./app/router.js";
import { PAGES } from "./app/routes.js";
import { watchForUpgrades } from "./app/upgrade.js";
import { followInbox } from "./inbox/items.js";
import { Client } from "./net/client.js";
import { workWithService } from "./notifications/service.js";
import { signInOnArrival } from "./own_site/arrival.js";
import { fitFrame, isHeadless, tellOfRaces, wayBack } from "./own_site/frame.js";
import { roomPath } from "./rooms/room_actions.js";
import { attendTournaments } from "./tournaments/attendance.js";
import { byId, mount, redraw, url } from "./ui/dom.js";
import { showRefusals } from "./ui/notices.js";
import { showHand } from "./ui/preferences.js";
import { ignoreDoubleTaps } from "./ui/taps.js";

fitFrame();
await signInOnArrival();

const client = new Client();
const router = new Router(client, PAGES, arrive);
let inRoomPage = false;
let inTournamentPage = false;
let lastHeat = "";

/** @param {PageContext} context */
function arrive({ section, name }) {
  const { room, queue } = client.state;
  // While the player has a part in one room, any other is watched on a connection of its own.
  inRoomPage = section === "r" || (section === "watch" && name !== "" && !client.hasPart);
  // Going to another page gives up nothing, but somebody who only watched has nothing to keep.
  if (room && !inRoomPage && !client.hasPart) client.lookUp("leave");
  inTournamentPage = section === "t";
  if (queue && section !== "quick") client.lookUp("cancel");
  mount(byId("top"), () => (isHeadless() ? wayBack() : header(section)));
  redraw();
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
showBanner(client, () => inRoomPage || inTournamentPage);
followInbox(client);
workWithService(client, router);
attendTournaments(client);
followPlayer(client);
tellOfRaces(client);
followTheme();
offerLanguages(router);
showHand();
watchForUpgrades(client);
ignoreDoubleTaps();
showRefusals();
router.open();
