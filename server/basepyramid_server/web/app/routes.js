// Each page, by the first part of its path. node/http/site.py has the same list.

import { aboutPage } from "../accounts/about.js";
import { carriedPage } from "../accounts/carry_over.js";
import { forFriendsOnly } from "../accounts/friends_only.js";
import { linkPage } from "../accounts/sign_in.js";
import { profilePage } from "../careers/profile.js";
import { challengePage } from "../challenges/challenge_page.js";
import { clubPage } from "../clubs/club.js";
import { clubsPage, invitePage } from "../clubs/clubs.js";
import { daysPage } from "../daily/calendar.js";
import { dailyPage } from "../daily/daily.js";
import { leaderboardPage } from "../daily/leaderboards.js";
import { homePage } from "../home/home.js";
import { joinPage, roomsPage } from "../home/rooms.js";
import { botsPage, practisePage } from "../home/solo.js";
import { inboxPage } from "../inbox/inbox.js";
import { learnPage } from "../learn/learn.js";
import { adminPage } from "../moderation/admin.js";
import { puzzlesPage } from "../puzzles/puzzle_screen.js";
import { rushPage } from "../puzzles/rush.js";
import { ladderPage } from "../quick/ladder.js";
import { quickPage } from "../quick/quick.js";
import { replayPage } from "../replays/replay.js";
import { reviewPage } from "../replays/review.js";
import * as launch from "../rooms/launch.js";
import { newRoomPage } from "../rooms/options.js";
import { roomPage } from "../rooms/room_page.js";
import { projectorPage } from "../tournaments/projector.js";
import { tournamentPage } from "../tournaments/tournament_page.js";
import { tournamentsPage } from "../tournaments/tournaments.js";
import { tvPage } from "../watch/tv.js";
import { reloadingIfOutdated } from "./upgrade.js";

/** @type {Record<string, Page>} */
const pages = {
  "": homePage,
  r: roomPage,
  watch: (context) => (context.name ? roomPage(context) : tvPage(context)),
  new: newRoomPage,
  join: joinPage,
  rooms: roomsPage,
  friend: launch.friendPage,
  bot: launch.botPage,
  practice: launch.practicePage,
  bots: botsPage,
  practise: practisePage,
  ghost: launch.ghostPage,
  quick: launch.leavingRoom(quickPage),
  c: challengePage,
  inbox: inboxPage,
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
  admin: adminPage,
  replay: replayPage,
  review: reviewPage,
  t: tournamentPage,
  tournaments: tournamentsPage,
  projector: projectorPage,
  learn: learnPage,
  puzzles: puzzlesPage,
  rush: rushPage,
  retry: launch.retryPage,
};

export const PAGES = new Map(
  Object.entries(pages).map(([path, page]) => [path, reloadingIfOutdated(forFriendsOnly(page))]),
);
