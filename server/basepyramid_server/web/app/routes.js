// Each page, by the first part of its path. node/http/site.py has the same list.

import { dailyPage } from "../daily/daily.js";
import { homePage, joinPage, roomsPage } from "../home/home.js";
/** @import { Page } from "./router.js" */
import { Refusal } from "../net/connection.js";
import {
  botPage,
  friendPage,
  ghostPage,
  leavingRoom,
  practicePage,
  quickPage,
  retryPage,
} from "../room/launch.js";
import { newRoomPage } from "../room/new_room.js";
import { roomPage } from "../room/room_page.js";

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
    context.name ? roomPage(context) : later(() => import("../watch/tv.js"), "tvPage")(context),
  new: newRoomPage,
  join: joinPage,
  rooms: roomsPage,
  friend: leavingRoom(friendPage),
  bot: leavingRoom(botPage),
  practice: leavingRoom(practicePage),
  bots: later(() => import("../learn/solo.js"), "botsPage"),
  practise: later(() => import("../learn/solo.js"), "practisePage"),
  ghost: leavingRoom(ghostPage),
  quick: leavingRoom(quickPage),
  daily: dailyPage,
  leaderboard: later(() => import("../daily/leaderboards.js"), "leaderboardPage"),
  ladder: later(() => import("../daily/leaderboards.js"), "ladderPage"),
  clubs: later(() => import("../daily/clubs.js"), "clubsPage"),
  invite: later(() => import("../daily/clubs.js"), "invitePage"),
  profile: later(() => import("../player/profile.js"), "profilePage"),
  link: later(() => import("../player/settings.js"), "linkPage"),
  about: later(() => import("../player/settings.js"), "aboutPage"),
  replay: later(() => import("../watch/replay.js"), "replayPage"),
  review: later(() => import("../learn/review.js"), "reviewPage"),
  t: later(() => import("../tournament/tournament_page.js"), "tournamentPage"),
  tournaments: later(() => import("../tournament/tournaments.js"), "tournamentsPage"),
  projector: later(() => import("../tournament/projector.js"), "projectorPage"),
  learn: later(() => import("../learn/learn.js"), "learnPage"),
  retry: leavingRoom(retryPage),
};

export const PAGES = new Map(Object.entries(pages));
