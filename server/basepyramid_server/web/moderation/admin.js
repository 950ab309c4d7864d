// The operator's page: how the server is doing, and what needs attention.

import { momentWords } from "../daily/dates.js";
import { namesIn } from "../home/rooms.js";
import { allItems, fresh } from "../inbox/items.js";
import { Refusal } from "../net/connection.js";
import { publicLink } from "../rooms/invitation.js";
import { menuFor, named } from "../rooms/option_controls.js";
import { nameField, paceChoice, repeatChoice, startField } from "../tournaments/new_tournament.js";
import {
  buttonRow,
  code,
  faintLine,
  feltPanel,
  figures,
  listRow,
  listSection,
  notice,
  rowList,
  rowWords,
  section,
  sectionWith,
  smallPrint,
  twoColumns,
} from "../ui/components.js";
import { askFor, button, form, link, more } from "../ui/controls.js";
import { h, redraw } from "../ui/dom.js";
import { copy, toast } from "../ui/notices.js";
import { list, t } from "../ui/sentences.js";
import { asTyped, DAY_MS, factsLine, nameOf } from "../ui/words.js";
import { actionButton, playerPage, playerRow } from "./admin_player.js";
import { dayCharts } from "./day_charts.js";

const STALE_BACKUP_MS = 2 * DAY_MS;
const FIRST_PLAYERS = 5;

/** @param {PageContext} context */
export async function adminPage(context) {
  try {
    await (context.name ? playerPage : overviewPage)(context);
  } catch (error) {
    if (!(error instanceof Refusal && error.code === "locked")) throw error;
    const command = code(`basepyramid admin grant ${context.client.player}`);
    const words = t("If this server is yours, run this on it: {command}", { command });
    const again = button(t("Try again"), () => context.router.open(), "primary");
    context.show(t("Locked"), "sheet", notice("lock", error.message, words, again));
  }
}

/** @param {PageContext} context */
async function overviewPage(context) {
  const { client } = context;
  const state = await client.ask("admin_overview");
  const refresh = async () => Object.assign(state, await client.ask("admin_overview"));
  const [charts, search] = [dayCharts(), await playerSearch(client)];
  const schedule = scheduleForm(client, refresh);
  const act = actionButton(client, refresh);
  followReports(context, refresh);
  const when = (/** @type {number} */ ms) => momentWords(ms, client.connection.now());

  function health() {
    const { version, backed_up_at_ms: backedUp, store_bytes: bytes } = state;
    const isStale = !backedUp || backedUp + STALE_BACKUP_MS < client.connection.now();
    const backup = backedUp
      ? t("Last backup: {when}", { when: when(backedUp) })
      : t("No backup has been made.");
    return feltPanel(
      h("h1", t("Your server")),
      figures([
        [t("Players today"), state.days.at(-1)?.players],
        [t("Version"), version],
        [t("Store"), t("{size} MB", { size: Math.ceil(bytes / 2 ** 20) })],
      ]),
      h("p", { class: isStale ? "bad" : "faint" }, backup),
    );
  }

  /** @param {M.ReportedName} one */
  function report({ id, is_club: isClub, name, names, reports, last_at: at }) {
    const earlier = names.filter((then) => then !== name).map(asTyped);
    const facts = factsLine([
      isClub && t("Club"),
      t("{count} report", "{count} reports", { count: reports }),
      when(at),
      earlier.length > 0 && t("Reported as {names}", { names: list(earlier) }),
    ]);
    const steps = isClub
      ? [act("rename_club", id, name), act("close_club", id, name), act("dismiss_club", id, name)]
      : [link(`admin/${id}`, t("Manage"), "chip"), act("dismiss", id, name)];
    return listRow(id, rowWords(asTyped(name), facts), buttonRow(steps));
  }

  /** @param {M.Listing} one */
  const room = (one) =>
    listRow(one.room, rowWords(code(one.room), namesIn(one)), act("close", one.room, one.room));

  /** @param {M.Tournament} one */
  function tournament({ tournament: id, name, stage, starts_at_ms: at }) {
    const note = stage === "running" ? t("On now") : at ? when(at) : t("Not begun");
    const title = link(`t/${id}`, asTyped(name), "plain");
    return listRow(id, rowWords(title, note), act("end_tournament", id, name));
  }

  /** @param {M.LoggedAction} one */
  function logged({ at_ms: at, by, action, target }) {
    const nameFor = (/** @type {string} */ id) =>
      id in state.names ? nameOf({ player: id, name: String(state.names[id]) }) : code(id);
    const what = [code(action.replace("_", "-")), " ", target && nameFor(target)];
    return h("li", rowWords(what, factsLine([nameFor(by), when(at)])));
  }

  /** @param {M.LogWarning} one */
  const warning = ({ message, details, at_ms: at }) =>
    h("li", rowWords(h("span", { lang: "en" }, message), factsLine([when(at), details])));

  /** @type {(title: string, rows: Child[], ifNone: string) => Child} */
  const listOr = (title, rows, ifNone) =>
    listSection(title, rows) || section(title, faintLine(ifNone));

  const friendsOnly = () =>
    client.connection.welcome?.join_code &&
    section(
      t("Friends only"),
      h("p.secret", code(client.connection.welcome.join_code)),
      buttonRow(button(t("Copy an invitation"), () => copy(publicLink(client, "")), "chip")),
    );

  context.show(t("Your server"), "spread", () =>
    twoColumns(
      [
        health(),
        listSection(t("Warnings"), state.warnings.map(warning)),
        listOr(t("Reports"), state.reports.map(report), t("No name has been reported.")),
        charts(state.days),
      ],
      [
        search(),
        friendsOnly(),
        section(
          t("Tournaments"),
          state.tournaments.length > 0 && rowList(state.tournaments.map(tournament)),
          schedule(),
        ),
        listOr(t("Rooms"), state.rooms.map(room), t("No room is open.")),
        listSection(t("What operators did"), state.actions.map(logged)),
      ],
      "columns even admin",
    ),
  );
}

/** The page lists a new report at once, so no banner tells of it. @param {PageContext} context @param {() => Promise<unknown>} refresh */
function followReports({ client, signal }, refresh) {
  const news = () => allItems().find((one) => one.kind === "report")?.item ?? "";
  let listed = news();
  client.listen(() => {
    if (!news() || news() === listed) return;
    listed = news();
    refresh().then(redraw, () => {}); // the banner says if the server is away
  }, signal);
  signal.addEventListener("abort", () => fresh.delete(listed));
}

/** Begins with those who were last seen. @param {Client} client @returns {Promise<View>} */
async function playerSearch(client) {
  let { players, total } = await client.ask("admin_players");
  players = players.slice(0, FIRST_PLAYERS);
  /** @param {string} name */
  async function find(name) {
    ({ players, total } = await client.ask("admin_players", { name }));
  }
  /** @param {M.FoundPlayer} one */
  const row = (one) =>
    listRow(one.player, playerRow(client, one), link(`admin/${one.player}`, t("Manage"), "chip"));
  const traits = { required: false, maxlength: 200 };
  return () =>
    sectionWith(
      t("Players"),
      smallPrint(t("{count} player", "{count} players", { count: total })),
      askFor(t("A name, or the start of an id"), t("Find"), find, traits),
      rowList(players.map(row)),
    );
}

/** @param {Client} client @param {() => unknown} refresh @returns {View} */
function scheduleForm(client, refresh) {
  /** @type {{rounds: number, pace: "together" | "own", repeat: "daily" | "weekly" | null}} */
  const chosen = { rounds: 3, pace: "together", repeat: null };
  /** @param {HTMLFormElement} sent */
  async function schedule(sent) {
    const typed = new FormData(sent);
    const start = String(typed.get("start"));
    await client.ask("admin_schedule", {
      ...chosen,
      name: String(typed.get("name")),
      public: true,
      open_s: DAY_MS / 1000,
      starts_at_ms: new Date(start).getTime(),
      time_zone: Intl.DateTimeFormat().resolvedOptions().timeZone,
      local_start: chosen.repeat && start,
    });
    sent.reset();
    sent.closest("details")?.removeAttribute("open");
    toast(t("Done."));
    await refresh();
  }
  return () =>
    more(
      t("Schedule a tournament"),
      form(
        schedule,
        "stack",
        nameField(),
        startField(),
        menuFor(chosen, "rounds", t("Rounds"), named([1, 3, 5, 7, 10], String)),
        paceChoice(chosen, t("Within a day")),
        repeatChoice(chosen),
        h("button.primary", t("Schedule")),
      ),
    );
}
