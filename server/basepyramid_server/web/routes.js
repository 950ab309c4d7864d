// Each page, by the first part of its path. node/http/site.py has the same list.

/** @import { Page } from "./router.js" */
import { Refusal } from "./net/connection.js";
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
import { newRoomPage } from "./pages/new_room.js";
import { roomPage } from "./pages/room.js";

/**
 * A page that is fetched when it is first opened, as most visits never open it.
 * @template {string} Name
 * @param {() => Promise<Record<Name, Page>>} load @param {Name} name @returns {Page}
 */
function later(load, name) {
  return async (context) => {
    const module = await load().catch(() => {
      throw new Refusal("not_loaded", "This page could not be fetched.");
    });
    context.signal.throwIfAborted();
    return module[name](context);
  };
}

/** @type {Record<string, Page>} */
const pages = {
  "": homePage,
  r: roomPage,
  watch: (context) =>
    context.name ? roomPage(context) : later(() => import("./pages/tv.js"), "tvPage")(context),
  new: newRoomPage,
  join: joinPage,
  rooms: roomsPage,
  friend: leavingRoom(friendPage),
  bot: leavingRoom(botPage),
  practice: leavingRoom(practicePage),
  bots: later(() => import("./pages/solo.js"), "botsPage"),
  practise: later(() => import("./pages/solo.js"), "practisePage"),
  ghost: leavingRoom(ghostPage),
  quick: leavingRoom(quickPage),
  daily: dailyPage,
  leaderboard: later(() => import("./pages/leaderboards.js"), "leaderboardPage"),
  ladder: later(() => import("./pages/leaderboards.js"), "ladderPage"),
  clubs: later(() => import("./pages/clubs.js"), "clubsPage"),
  invite: later(() => import("./pages/clubs.js"), "invitePage"),
  profile: later(() => import("./pages/profile.js"), "profilePage"),
  link: later(() => import("./pages/account.js"), "linkPage"),
  about: later(() => import("./pages/account.js"), "aboutPage"),
  replay: later(() => import("./pages/replay.js"), "replayPage"),
  review: later(() => import("./pages/review.js"), "reviewPage"),
  t: later(() => import("./pages/tournament.js"), "tournamentPage"),
  tournaments: later(() => import("./pages/tournaments.js"), "tournamentsPage"),
  projector: later(() => import("./pages/projector.js"), "projectorPage"),
  learn: later(() => import("./pages/learn.js"), "learnPage"),
  retry: leavingRoom(retryPage),
};

export const PAGES = new Map(Object.entries(pages));
