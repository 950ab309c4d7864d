// Each page, by the first part of its path. node/http/site.py has the same list.

import { challengePage } from "../challenge/challenge_page.js";
import { daysPage } from "../daily/calendar.js";
import { clubPage } from "../daily/club.js";
import { clubsPage, invitePage } from "../daily/clubs.js";
import { dailyPage } from "../daily/daily.js";
import { ladderPage, leaderboardPage } from "../daily/leaderboards.js";
import { homePage } from "../home/home.js";
import { joinPage, roomsPage } from "../home/rooms.js";
import { botsPage, practisePage } from "../home/solo.js";
import { learnPage } from "../learn/learn.js";
import { reviewPage } from "../learn/review.js";
import { aboutPage } from "../player/about.js";
import { profilePage } from "../player/profile.js";
import { linkPage } from "../player/sign_in.js";
import {
  botPage,
  friendPage,
  ghostPage,
  leavingRoom,
  practicePage,
  retryPage,
} from "../room/launch.js";
import { newRoomPage } from "../room/options.js";
import { quickPage } from "../room/quick.js";
import { roomPage } from "../room/room_page.js";
import { projectorPage } from "../tournament/projector.js";
import { tournamentPage } from "../tournament/tournament_page.js";
import { tournamentsPage } from "../tournament/tournaments.js";
import { replayPage } from "../watch/replay.js";
import { tvPage } from "../watch/tv.js";
import { carriedPage } from "./carry_over.js";
import { reloadingIfOutdated } from "./upgrade.js";

/** @import { Page } from "./router.js" */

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
  bots: botsPage,
  practise: practisePage,
  ghost: leavingRoom(ghostPage),
  quick: leavingRoom(quickPage),
  c: challengePage,
  daily: dailyPage,
  days: daysPage,
  leaderboard: leaderboardPage,
  ladder: ladderPage,
  clubs: clubsPage,
  club: clubPage,
  invite: invitePage,
  profile: profilePage,
  link: (context) => (location.hash ? carriedPage(context) : linkPage(context)),
  about: aboutPage,
  replay: replayPage,
  review: reviewPage,
  t: tournamentPage,
  tournaments: tournamentsPage,
  projector: projectorPage,
  learn: learnPage,
  retry: leavingRoom(retryPage),
};

export const PAGES = new Map(
  Object.entries(pages).map(([path, page]) => [path, reloadingIfOutdated(page)]),
);
