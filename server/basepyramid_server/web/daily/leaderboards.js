// The daily and weekly leaderboards, and the ladder.

/** @import * as M from "../messages.js" */
/** @import { PageContext } from "../app/router.js" */
/** @import { Client } from "../net/client.js" */
/** @import { Child } from "../ui/dom.js" */
import { Refusal } from "../net/connection.js";
import { avatar } from "../ui/avatars.js";
import { section } from "../ui/components.js";
import { button, link } from "../ui/controls.js";
import { h, url } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { download, toast } from "../ui/notices.js";
import { resultsTable } from "../ui/results_table.js";
import { t } from "../ui/sentences.js";
import { asTyped, dayName, dayOf, nameOf, shiftDay } from "../ui/words.js";
import { dateWords } from "./dates.js";
import { practiseLink, runWords, whatOpens } from "./day_parts.js";
import { beatenWords, entriesTable, placeMark, playerLink, tabs } from "./tables.js";

const ROWS = 20;

/** @param {PageContext} context */
export async function leaderboardPage(context) {
  const { client, query } = context;
  const [day, club] = [query.get("day"), query.get("club")];
  const weekly = query.get("period") === "week";
  const period = weekly ? "week" : "day";
  const here = (/** @type {object} */ changes) =>
    url("leaderboard", { day, club, period: weekly && period, ...changes });
  let table;
  try {
    table = await client.ask("leaderboard", {
      day,
      club,
      period,
      offset: offsetIn(query),
      limit: ROWS,
    });
  } catch (error) {
    const isMistyped = error instanceof Refusal && error.code === "bad_message" && (day || club);
    if (isMistyped) return context.become(day ? here({ day: null }) : "leaderboard");
    throw error;
  }
  if (table.offset && !table.entries.length) return context.become(here({}));
  const { entries, me, total } = table;
  const top = table.offset
    ? await client.ask("leaderboard", { day, club, period, limit: 1 })
    : table;
  const [leader] = top.entries;
  const ours = club && (await client.ask("clubs")).clubs.find((one) => one.club === club);
  const today = table.today ?? dayOf(client.connection.now());
  const later = shiftDay(table.day, weekly ? 7 : 1);
  const isLatest = later > today;
  const date = dateWords(table.day, { day: "numeric", month: "long" });
  const week = isLatest ? t("This week") : t("Week of {date}", { date });
  const turn = (/** @type {"back" | "next"} */ name, /** @type {string} */ label, to = "") =>
    h("a", { class: "button round", href: here({ day: to }), "aria-label": label }, icon(name));
  const isOffPage = me && !entries.some((entry) => entry.player === client.player);
  const options = { weekly, isFull: true };
  // A day that has closed has its seed. Of any other, the server says what this player may do.
  const openDay = weekly || table.seed ? null : await client.ask("day", { day: table.day });
  const steps =
    isLatest && !me
      ? link("daily", t("Today's deal"), "button primary")
      : !weekly && [
          practiseLink(openDay ?? { day: table.day }, "chip"),
          leader &&
            !leader.locked &&
            leader.player !== client.player &&
            link(
              url("ghost", { day: table.day, player: leader.player }),
              t("Race the leader"),
              "chip",
            ),
        ];
  const score = (/** @type {M.Entry} */ entry) =>
    weekly ? t("{count} card", "{count} cards", { count: entry.cards }) : runWords(entry);

  context.show(t("Leaderboard"), "sheet", () => [
    h("h1", {}, ours ? link(`club/${club}`, asTyped(ours.name), "plain") : t("Leaderboard")),
    tabs(period, club),
    h(
      "section",
      "box felt centred",
      h(
        "div",
        "day-turner",
        turn("back", t("Earlier"), shiftDay(table.day, weekly ? -7 : -1)),
        h("h2", {}, weekly ? week : dayName(table.day, today)),
        !isLatest && turn("next", t("Later"), later),
      ),
      leader
        ? leaderLine(leader, score(leader))
        : h(
            "p",
            "faint",
            isLatest ? t("Nobody is here yet.") : t("Nobody is on this leaderboard."),
          ),
      me &&
        typeof table.beaten === "number" &&
        h(
          "p",
          {},
          t("You are #{place} of {total}.", { place: me.place, total }),
          " ",
          beatenWords(table.beaten),
        ),
      h("div", "actions", steps),
      openDay && whatOpens(openDay),
    ),
    total > 0 &&
      h(
        "section",
        "box",
        entriesTable(t("Leaderboard"), entries, client.player, options),
        pager(table, here, csvButton(client, "leaderboard", { day: table.day, club, period })),
      ),
    isOffPage &&
      section(
        t("Around you"),
        null,
        entriesTable(t("Around you"), table.neighbours, client.player, options),
      ),
    weekly &&
      h(
        "p",
        "faint centred small-print",
        t("Most cards cleared from Monday to Sunday, then least time."),
      ),
  ]);
}

/** @param {M.Member} leader @param {Child} score */
function leaderLine(leader, score) {
  const words = h(
    "div",
    {},
    h("p", "eyebrow", t("In first place")),
    h("b", {}, nameOf(leader)),
    h("p", "faint", score),
  );
  return h("div", "table-leader", avatar(leader), words);
}

/** @param {PageContext} context */
export async function ladderPage(context) {
  const { client } = context;
  const table = await client.ask("ladder", { offset: offsetIn(context.query), limit: ROWS });
  if (table.offset && !table.entries.length) return context.become("ladder");
  const { entries, total } = table;
  const rating = (/** @type {M.Rung} */ rung) => `${rung.rating}${rung.provisional ? "?" : ""}`;
  context.show(t("Ratings"), "sheet", () => [
    h("h1", {}, t("Ratings")),
    tabs("ladder"),
    h(
      "section",
      "box felt centred",
      total > 0 &&
        !table.offset &&
        leaderLine(entries[0], t("Rated {rating}", { rating: entries[0].rating })),
      h(
        "p",
        "faint",
        total
          ? t("Win quick matches to climb.")
          : t("Nobody has a rating yet. A quick match gives you one."),
      ),
      link("quick", t("Quick match"), "button primary"),
    ),
    total > 0 &&
      h(
        "section",
        "box",
        resultsTable(
          t("Ratings"),
          entries,
          [
            ["#", placeMark],
            [t("Player"), (rung) => playerLink(rung, client.player, entries, true), "wide"],
            [t("Rating"), rating, "end"],
          ],
          (rung) => rung.player === client.player,
        ),
        pager(table, (changes) => url("ladder", changes), csvButton(client, "ladder", {})),
      ),
    h(
      "p",
      "faint centred small-print",
      t("A rating with a ? is provisional: it needs more races."),
    ),
  ]);
}

/** A club's table needs the player's token, which a link cannot carry. @param {Client} client @param {string} route @param {Record<string, unknown>} query */
function csvButton(client, route, query) {
  async function save() {
    const token = { Authorization: `Bearer ${client.connection.welcome?.token}` };
    const asking = { headers: query.club ? token : undefined };
    const answer = await fetch(url(`api/${route}.csv`, query), asking).catch(() => null);
    if (!answer?.ok) return toast(t("The file could not be made just now. Try again in a minute."));
    const header = answer.headers.get("Content-Disposition") ?? "";
    const name = header.match(/UTF-8''(.+)/)?.[1] ?? header.match(/"(.+?)"/)?.[1];
    download(decodeURIComponent(name ?? `${route}.csv`), await answer.blob());
  }
  return button([icon("download"), t("Save as CSV")], save, "chip");
}

/** Anything but a row's number means the first page. @param {URLSearchParams} query */
function offsetIn(query) {
  return Number(query.get("offset")?.match(/^\d{1,9}$/) ?? 0);
}

/** @param {M.Leaderboard | M.Ladder} table @param {(changes: {offset: number}) => string} here @param {Child} last */
function pager({ offset, total, my_offset: mine }, here, last) {
  const page = (/** @type {number} */ at, /** @type {string} */ label) =>
    link(here({ offset: at - (at % ROWS) }), label, "chip");
  return h(
    "div",
    "between",
    h("small", "faint", t("{count} player", "{count} players", { count: total })),
    h(
      "div",
      "actions",
      offset > 0 && page(Math.max(0, offset - ROWS), t("Higher")),
      offset + ROWS < total && page(offset + ROWS, t("Lower")),
      mine !== null && (mine < offset || mine >= offset + ROWS) && page(mine, t("My place")),
      last,
    ),
  );
}
