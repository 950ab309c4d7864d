// What is going on at this server, for the front page.

import { tournamentList } from "../tournaments/tournament_words.js";
import { avatar } from "../ui/avatars.js";
import { listRow, rowList, sectionWith, tile } from "../ui/components.js";
import { link } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { t } from "../ui/sentences.js";
import { everyWhileSeen } from "../ui/timers.js";
import { nameOf, raceTime } from "../ui/words.js";

const OWN_REFRESH_MS = 60_000;
const RETRY_MS = 10_000;
const TOURNAMENTS = 4;

/** @param {PageContext} context */
export function happening({ client, signal }) {
  /** What is the same for everyone, which the server pushes. @type {M.Happening | undefined} */
  let news;
  /** The player's own tournaments, and their clubs'. @type {M.Tournament[]} */
  let own = [];

  function follow() {
    if (!client.connection.online) return;
    client.ask("happening", { follow: !document.hidden && !signal.aborted }).catch(() => {
      // Nothing is pushed to one whom a busy server has refused.
      setTimeout(() => signal.aborted || document.hidden || follow(), RETRY_MS);
    });
  }
  client.listen((event) => {
    if (event?.type === "happening") news = event;
    if (event?.type === "welcome") follow();
  }, signal);
  addEventListener("visibilitychange", follow, { signal });
  signal.addEventListener("abort", follow);
  follow();
  everyWhileSeen(OWN_REFRESH_MS, signal, async () => {
    const answer = await client.lookUp("tournaments", { public: false });
    own = answer?.tournaments ?? own; // the banner says if the server is away
  });

  /** @type {View} */
  const view = () => {
    const isOwn = (/** @type {M.Tournament} */ one) =>
      own.some(({ tournament }) => tournament === one.tournament);
    const tournaments = [...own, ...(news?.tournaments ?? []).filter((one) => !isOwn(one))];
    const leaders = news?.leaders ?? [];
    const crowd = { count: news?.online ?? 0, racing: news?.playing ?? 0 };
    const words = t(
      "{count} player here, {racing} racing",
      "{count} players here, {racing} racing",
      crowd,
    );
    const all = (/** @type {string} */ path) => link(path, t("All"), "chip");
    const events = tournamentList(tournaments.slice(0, TOURNAMENTS), client.connection.now());
    return [
      news?.live && tile("watch", icon("eye"), t("Watch a live race"), words),
      tournaments.length > 0 && sectionWith(t("Tournaments"), all("tournaments"), events),
      leaders.length > 0 &&
        sectionWith(t("Today's leaders"), all("leaderboard"), rowList(leaders.map(leader))),
    ];
  };
  return { view, hasRooms: () => Boolean(news?.has_rooms) };
}

/** @param {M.Entry} one */
function leader(one) {
  const score = one.left ? t("{left} left", { left: one.left }) : raceTime(one.ms);
  const name = [avatar(one), h("span.who", nameOf(one))];
  return listRow(one.player, h("b", one.place), name, h("span.state", score));
}
