// The daily and weekly leaderboards.

import { spreadsheetButton } from "../careers/spreadsheet.js";
import {
  beatenWords,
  entriesTable,
  leaderLine,
  offsetIn,
  PAGE_ROWS,
  pager,
  tabs,
} from "../careers/tables.js";
import { Refusal } from "../net/connection.js";
import { buttonRow, faintLine, feltPanel, footnote, panel, section } from "../ui/components.js";
import { link } from "../ui/controls.js";
import { h, redraw, url } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { t } from "../ui/sentences.js";
import { everyWhileSeen } from "../ui/timers.js";
import { asTyped, dayName, dayOf, scoreOf, shiftDay } from "../ui/words.js";
import { dateWords } from "./dates.js";
import { practiseLink, whatOpens } from "./day_views.js";

const REFRESH_MS = 15_000;

/** @typedef {{day: string | null, club: string | null, period: "day" | "week", offset: number}} Asked */

/** @param {Client} client @param {Asked} asked */
async function load(client, asked) {
  const table = await client.ask("leaderboard", { ...asked, limit: PAGE_ROWS });
  const top = table.offset
    ? await client.ask("leaderboard", { ...asked, offset: 0, limit: 1 })
    : table;
  // A day that has closed has its seed. Of any other, the server says what this player may do.
  const isOpenDay = asked.period === "day" && !table.seed;
  const openDay = isOpenDay ? await client.ask("day", { day: table.day }) : null;
  return { table, leader: top.entries.at(0), openDay };
}

/** @param {Asked} asked @param {object} changes */
const address = ({ day, club, period }, changes) =>
  url("leaderboard", { day, club, period: period === "week" && period, ...changes });

/** @param {PageContext} context */
export async function leaderboardPage(context) {
  const { client, query } = context;
  const [day, club] = [query.get("day"), query.get("club")];
  const period = query.get("period") === "week" ? "week" : "day";
  /** @type {Asked} */
  const asked = { day, club, period, offset: offsetIn(query) };
  /** @type {Awaited<ReturnType<typeof load>>} */
  let facts;
  try {
    facts = await load(client, asked);
  } catch (error) {
    const isMistyped = error instanceof Refusal && error.code === "bad_message" && (day || club);
    if (isMistyped) return context.become(day ? address(asked, { day: null }) : "leaderboard");
    throw error;
  }
  if (asked.offset && !facts.table.entries.length) return context.become(address(asked, {}));
  const ours = club && (await client.ask("clubs")).clubs.find((one) => one.club === club);

  let askedAt = client.connection.now();
  everyWhileSeen(1000, context.signal, async () => {
    const [now, midnight] = [client.connection.now(), facts.table.next_at_ms ?? Infinity];
    const hasDayTurned = askedAt < midnight && now >= midnight;
    if (!hasDayTurned && now < askedAt + REFRESH_MS) return;
    askedAt = now;
    facts = await load(client, asked).catch(() => facts); // the banner says if the server is away
    redraw();
  });
  context.show(t("Leaderboard"), "sheet", () => [
    h("h1", ours ? link(`club/${club}`, asTyped(ours.name), "plain") : t("Leaderboard")),
    tabs(period, club, day),
    leaderboard(client, asked, facts),
  ]);
}

/** @param {Client} client @param {Asked} asked @param {Awaited<ReturnType<typeof load>>} facts */
function leaderboard(client, asked, { table, leader, openDay }) {
  const { entries, me, total, club, period } = table;
  const weekly = period === "week";
  const here = (/** @type {object} */ changes) => address(asked, changes);
  const today = table.today ?? dayOf(client.connection.now());
  const later = shiftDay(table.day, weekly ? 7 : 1);
  const isLatest = later > today;
  const date = dateWords(table.day, { day: "numeric", month: "long" });
  const week = isLatest ? t("This week") : t("Week of {date}", { date });
  const turn = (/** @type {"back" | "next"} */ name, /** @type {string} */ label, to = "") =>
    h("a.button.round", { href: here({ day: to }), "aria-label": label }, icon(name));
  const isOffPage = me && !entries.some((entry) => entry.player === client.player);
  /** @type {(label: string, some: M.Entry[]) => Child} */
  const rows = (label, some) => entriesTable(label, some, client.player, { weekly, isFull: true });
  const ghost = url("ghost", { day: table.day, player: leader?.player });
  const canRaceLeader = leader && !leader.locked && leader.player !== client.player;
  const practice = !weekly && [
    practiseLink(openDay ?? { day: table.day }, "chip"),
    canRaceLeader && link(ghost, t("Race the leader"), "chip"),
  ];
  const steps = isLatest && !me ? link("daily", t("Today's deal"), "button primary") : practice;
  const standing = me && t("You are #{place} of {total}.", { place: me.place, total });
  const beaten = beatenWords(table.beaten);
  const save = spreadsheetButton(client, "leaderboard", { day: table.day, club, period });
  const score = (/** @type {M.Entry} */ entry) =>
    weekly ? t("{count} card", "{count} cards", { count: entry.cards }) : scoreOf(entry);

  return [
    feltPanel(
      h(
        "div.day-turner",
        turn("back", t("Earlier"), shiftDay(table.day, weekly ? -7 : -1)),
        h("h2", weekly ? week : dayName(table.day, today)),
        !isLatest && turn("next", t("Later"), later),
      ),
      leader
        ? leaderLine(leader, score(leader))
        : faintLine(isLatest ? t("Nobody is here yet.") : t("Nobody is on this leaderboard.")),
      standing && typeof table.beaten === "number" && h("p", standing, " ", beaten),
      buttonRow(steps),
      openDay && whatOpens(openDay),
    ),
    total > 0 && panel(rows(t("Leaderboard"), entries), pager(table, here, save)),
    isOffPage && section(t("Around you"), rows(t("Around you"), table.neighbours)),
    weekly && footnote(t("Most cards cleared from Monday to Sunday, then least time.")),
  ];
}
