// What is going on at this server, for the front page.

/** @import * as M from "../messages.js" */
/** @import { PageContext } from "../app/router.js" */
import { tournamentList } from "../tournament/tournament_words.js";
import { avatar } from "../ui/avatars.js";
import { section, tile } from "../ui/components.js";
import { link } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { t } from "../ui/sentences.js";
import { every } from "../ui/timers.js";
import { nameOf, raceTime } from "../ui/words.js";

const REFRESH_MS = 20_000;
const [LEADERS, TOURNAMENTS] = [3, 4];

/** @param {PageContext} context @returns {import("../ui/dom.js").View} */
export function happening({ client, signal }) {
  /** @type {[M.Rooms?, M.Leaderboard?, M.Tournaments?]} */
  let answers = [];
  async function refresh() {
    if (document.hidden) return;
    const table = client.ask("leaderboard", { limit: LEADERS });
    answers = await Promise.all([client.ask("rooms"), table, client.ask("tournaments")]);
  }
  every(REFRESH_MS, signal, () => refresh().catch(() => {})); // the banner says if the server is away

  return () => {
    const [rooms, table, { tournaments = [] } = {}] = answers;
    const crowd = { count: rooms?.online ?? 0, racing: rooms?.playing ?? 0 };
    const words = t(
      "{count} player here, {racing} racing",
      "{count} players here, {racing} racing",
      crowd,
    );
    const all = (/** @type {string} */ path) => link(path, t("All"), "chip");
    const events = tournamentList(tournaments.slice(0, TOURNAMENTS), client.connection.now());
    return [
      rooms?.rooms.some((room) => room.active) &&
        tile("watch", icon("eye"), t("Watch a live race"), words),
      tournaments.length > 0 && section(t("Tournaments"), all("tournaments"), events),
      Boolean(table?.total) &&
        section(
          t("Today's leaders"),
          all("leaderboard"),
          h("ul", "rows", table?.entries.map(leader)),
        ),
    ];
  };
}

/** @param {M.Entry} one */
function leader(one) {
  const score = one.left ? t("{left} left", { left: one.left }) : raceTime(one.ms);
  return h(
    "li",
    { key: one.player },
    h("b", {}, one.place),
    avatar(one),
    h("span", "who", nameOf(one)),
    h("span", "state", score),
  );
}
