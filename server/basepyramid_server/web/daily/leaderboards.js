// The daily and weekly leaderboards, and the ladder.

/** @import * as M from "../messages.js" */
/** @import { PageContext } from "../app/router.js" */
/** @import { Client } from "../net/client.js" */
import { button, h, link, url } from "../ui/legacy.js";
import { download, toast } from "../ui/notices.js";
import { resultsTable } from "../ui/results_table.js";
import { count, DAY_MS, dayName, dayOf, raceTime, shiftDay, span, who } from "../ui/words.js";

const ROWS = 20;

/** @param {PageContext} context */
export async function leaderboardPage(context) {
  const { client, query } = context;
  const [day, club] = [query.get("day"), query.get("club")];
  const weekly = query.get("period") === "week";
  const asked = { day, club, offset: offsetIn(query), limit: ROWS };
  const table = await client.ask("leaderboard", { ...asked, period: weekly ? "week" : "day" });
  const ours = club && (await client.ask("clubs")).clubs.find((one) => one.club === club);
  const now = client.connection.now();
  const today = dayOf(now);
  const here = (/** @type {object} */ changes) =>
    url("leaderboard", { day, club, period: weekly && "week", ...changes });
  const later = shiftDay(table.day, weekly ? 7 : 1);
  const when = weekly
    ? later > today
      ? "This week"
      : `Week of ${dayName(table.day, "1970-01-01")}`
    : dayName(table.day, today);

  /** @type {(label: string, entries: M.Entry[]) => import("../ui/dom.js").Child} */
  const rows = (label, entries) =>
    resultsTable(
      label,
      entries,
      [
        ["#", (entry) => entry.place],
        ["Player", (entry) => playerLink(entry, client.player, entries), "wide"],
        weekly ? ["Cards", (entry) => entry.cards, "end"] : ["Left", (entry) => entry.left, "end"],
        ["Time", (entry) => (entry.ms ? raceTime(entry.ms) : "–"), "end"],
        !weekly && [
          "Run",
          (entry) =>
            entry.race &&
            h("a", {
              href: url(`replay/${entry.race}`),
              class: "chip play",
              "aria-label": "Replay",
              title: "Replay",
            }),
          "end",
        ],
      ],
      (entry) => entry.player === client.player,
    );
  const offPage = table.me && !table.entries.some((entry) => entry.player === client.player);
  // A club's leader need not be on this page of its table.
  const top =
    club && asked.offset ? await client.ask("leaderboard", { day, club, limit: 1 }) : table;
  const leader = club && top.entries[0]?.player;
  const play =
    weekly || !table.total
      ? []
      : [
          link(url("practice", { day: table.day }), "Practise this deal"),
          link(url("ghost", { day: table.day, player: leader }), "Race the leader"),
        ];
  context.show(
    "Leaderboard",
    "sheet",
    h("h1", {}, ours ? h("bdi", {}, ours.name) : "Leaderboard"),
    tabs(weekly ? "Week" : "Day", club),
    h(
      "section",
      "box",
      h(
        "div",
        "between",
        link(here({ day: shiftDay(table.day, weekly ? -7 : -1) }), "‹ Earlier", "chip"),
        h("h2", {}, when),
        later <= today
          ? link(here({ day: later }), "Later ›", "chip")
          : h("small", "faint", `Next deal in ${span(DAY_MS - (now % DAY_MS))}`),
      ),
      table.entries.length
        ? rows("Leaderboard", table.entries)
        : h("p", "faint centred", "Nobody is here yet."),
      pager(table, here),
      table.total > 0 &&
        csvButton(client, "leaderboard", { day: table.day, club, period: table.period }),
    ),
    table.me &&
      h(
        "section",
        "box",
        h("h2", {}, `You are #${table.me.place} of ${table.total}`),
        h("p", "faint", `Level with or ahead of ${table.percentile}%.`),
        offPage && rows("Around you", table.neighbours),
      ),
    weekly &&
      h("p", "faint centred", "Most cards discarded from Monday to Sunday, then least time."),
    h(
      "div",
      "actions centred",
      !table.me && later > today ? link("daily", "Today's deal", "button primary") : play,
    ),
  );
}

/** @param {PageContext} context */
export async function ladderPage(context) {
  const { client } = context;
  const table = await client.ask("ladder", { offset: offsetIn(context.query), limit: ROWS });
  const rows = resultsTable(
    "Ratings",
    table.entries,
    [
      ["#", (rung) => rung.place],
      ["Player", (rung) => playerLink(rung, client.player, table.entries), "wide"],
      ["Rating", (rung) => `${rung.rating}${rung.provisional ? "?" : ""}`, "end"],
    ],
    (rung) => rung.player === client.player,
  );
  context.show(
    "Ratings",
    "sheet",
    h("h1", {}, "Ratings"),
    tabs("Ratings", null),
    h(
      "section",
      "box",
      table.entries.length ? rows : h("p", "faint centred", "Nobody is here yet."),
      pager(table, (changes) => url("ladder", { ...changes })),
      table.total > 0 && csvButton(client, "ladder", {}),
    ),
    h("p", "faint centred", "Quick matches are rated. A rating with a ? is provisional."),
    h("div", "actions centred", link("quick", "Quick match", "button primary")),
  );
}

/** @param {string} current @param {string | null} club */
export function tabs(current, club) {
  const paths = {
    Day: url("leaderboard", { club }),
    Week: url("leaderboard", { club, period: "week" }),
    Ratings: url("ladder"),
    Clubs: url("clubs"),
  };
  const links = Object.entries(paths).map(([label, href]) =>
    h("a", { href, "aria-current": label === current && "page" }, label),
  );
  return h("nav", { class: "tabs", "aria-label": "Tables" }, links);
}

/** @param {M.Member} one @param {string} you @param {M.Member[]} among */
export function playerLink(one, you, among) {
  return link(`profile/${one.player}`, who(one, you, among, true), "plain");
}

/** A club's table needs the player's token, which a link cannot carry. @param {Client} client @param {string} route @param {Record<string, unknown>} query */
function csvButton(client, route, query) {
  async function save() {
    const headers = query.club
      ? { Authorization: `Bearer ${client.connection.welcome?.token}` }
      : undefined;
    const answer = await fetch(url(`api/${route}.csv`, query), { headers }).catch(() => null);
    if (answer?.ok) download(`${route}.csv`, await answer.blob());
    else toast("The file could not be made just now. Try again in a minute.");
  }
  return h("div", "actions", button("Save as CSV", save, "chip"));
}

/** A bad number goes to the server as it is, to be explained. @param {URLSearchParams} query */
function offsetIn(query) {
  return Number(query.get("offset") ?? 0);
}

/** @param {M.Leaderboard | M.Ladder} table @param {(changes: {offset: number}) => string} here */
function pager({ offset, total, my_offset: mine }, here) {
  const page = (/** @type {number} */ at, /** @type {string} */ label) =>
    link(here({ offset: at - (at % ROWS) }), label, "chip");
  return (
    total > 0 &&
    h(
      "div",
      "between",
      h("small", "faint", count(total, "player")),
      h(
        "div",
        "actions",
        offset > 0 && page(Math.max(0, Math.min(offset - ROWS, total - 1)), "Higher"),
        offset + ROWS < total && page(offset + ROWS, "Lower"),
        mine !== null && (mine < offset || mine >= offset + ROWS) && page(mine, "My place"),
      ),
    )
  );
}
