// Each page, by the first part of its path. node/http/site.py has the same list.

/** @import { Page } from "./router.js" */
import { clubsPage, invitePage } from "./pages/clubs.js";
import { dailyPage } from "./pages/daily.js";
import { homePage, joinPage, roomsPage } from "./pages/home.js";
import {
  botPage,
  friendPage,
  ghostPage,
  leavingRoom,
  practicePage,
  quickPage,
  retryPage,
} from "./pages/launch.js";
import { ladderPage, leaderboardPage } from "./pages/leaderboards.js";
import { newRoomPage } from "./pages/new_room.js";
import { linkPage, profilePage } from "./pages/profile.js";
import { replayPage } from "./pages/replay.js";
import { reviewPage } from "./pages/review.js";
import { roomPage } from "./pages/room.js";
import { tvPage } from "./pages/tv.js";

/** @type {Record<string, Page>} */
const pages = {
  "": homePage,
  r: roomPage,
  watch: (context) => (context.name ? roomPage(context) : tvPage(context)),
  new: newRoomPage,
  join: joinPage,
  rooms: roomsPage,
  friend: leavingRoom(friendPage),
  bot: leavingRoom(botPage),
  practice: leavingRoom(practicePage),
  ghost: leavingRoom(ghostPage),
  quick: leavingRoom(quickPage),
  daily: dailyPage,
  leaderboard: leaderboardPage,
  ladder: ladderPage,
  clubs: clubsPage,
  invite: invitePage,
  profile: profilePage,
  link: linkPage,
  replay: replayPage,
  review: reviewPage,
  retry: leavingRoom(retryPage),
};

export const PAGES = new Map(Object.entries(pages));
