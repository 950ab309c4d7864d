// The form that makes a tournament: a name and a preset, with the rest under More.

/** @import { Chosen } from "../rooms/option_controls.js" */
import * as controls from "../rooms/option_controls.js";
import { choiceFor, menuFor, named, numbers } from "../rooms/option_controls.js";
import { smallPrint } from "../ui/components.js";
import { field, form, more } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { t } from "../ui/sentences.js";
import { span } from "../ui/words.js";

const [HOUR_S, DAY_S] = [3600, 86_400];
const MOST_ROUNDS = 20;
/** @type {Record<string, Chosen>} */
const PRESETS = {
  quick: { pace: "together", rounds: 3, time_limit_s: 180 },
  full: { pace: "together", rounds: 5, time_limit_s: 240 },
  own: { pace: "own", rounds: 5, time_limit_s: 300, open_s: DAY_S },
};

/** @param {PageContext} context */
export async function newTournamentPage(context) {
  const { client } = context;
  const { clubs } = await client.ask("clubs");
  const owned = clubs.filter((one) => one.members[0].player === client.player);
  /** @type {Chosen} */
  const chosen = {
    ...{ break_s: 20, open_s: DAY_S, ...PRESETS.quick, variant: "base", grade: "easy" },
    ...{ lifelines: 0, watching: "progress", generated_names: false, isTimed: false, repeat: null },
    audience: owned.find((one) => one.club === context.query.get("club"))?.club ?? "link",
  };
  const club = () => owned.find((one) => one.club === chosen.audience)?.club;

  /** @param {HTMLFormElement} sent */
  async function create(sent) {
    const { audience, isTimed, ...options } = chosen;
    const typed = new FormData(sent);
    const start = isTimed ? String(typed.get("start")) : null;
    const repeats = Boolean(start && club() && options.repeat);
    const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
    const { tournament } = await client.ask("create_tournament", {
      ...options,
      ...(repeats ? { time_zone: zone, local_start: start } : { repeat: null }),
      name: String(typed.get("name")),
      grade: controls.gradeOf(chosen),
      public: audience === "anyone",
      club: club(),
      starts_at_ms: start ? new Date(start).getTime() : null,
    });
    context.become(`t/${tournament}`);
  }

  function view() {
    /** @type {[string, string][]} */
    const audiences = [
      ["link", t("whoever has the link")],
      ["anyone", t("anyone: list it")],
      ...owned.map((one) => /** @type {[string, string]} */ ([one.club, one.name])),
    ];
    return [
      h("h1", t("Hold a tournament")),
      form(
        create,
        "box",
        nameField(),
        presets(chosen),
        choiceFor(chosen, "isTimed", t("Starts"), [
          [false, t("When I say")],
          [true, t("At a set time")],
        ]),
        chosen.isTimed && startField(),
        menuFor(chosen, "audience", t("Who can enter"), audiences),
        chosen.isTimed && club() && repeatChoice(chosen),
        more(t("More"), details(chosen)),
        h("button.primary.large", t("Create")),
      ),
    ];
  }
  context.show(t("Hold a tournament"), "sheet", view);
}

export const nameField = () => field(t("Its name"), { name: "name" });

export const startField = () =>
  field(t("When, in your own time"), { name: "start", type: "datetime-local" });

/** @param {Chosen} chosen @param {string} own What own pace is called. */
export const paceChoice = (chosen, own) =>
  choiceFor(chosen, "pace", t("Rounds are played"), [
    ["together", t("All at once")],
    ["own", own],
  ]);

/** @param {Chosen} chosen */
export const repeatChoice = (chosen) =>
  choiceFor(chosen, "repeat", t("Repeat"), [
    [null, t("Never")],
    ["daily", t("Every day")],
    ["weekly", t("Every week")],
  ]);

/** @param {Chosen} chosen */
function presets(chosen) {
  const control = controls.presetChoice(t("Format"), chosen, [
    ["bolt", t("Quick cup"), t("3 rounds in about 10 min"), PRESETS.quick],
    ["trophy", t("Full cup"), t("5 rounds in about 20 min"), PRESETS.full],
    ["calendar", t("Own pace"), t("5 rounds, open a day"), PRESETS.own],
  ]);
  return h("div.cups", control);
}

/** @param {Chosen} chosen */
function details(chosen) {
  const lasting = (/** @type {number} */ seconds) => {
    if (seconds >= DAY_S) return t("{count} day", "{count} days", { count: seconds / DAY_S });
    if (seconds >= HOUR_S) return t("{count} hour", "{count} hours", { count: seconds / HOUR_S });
    return span(seconds * 1000);
  };
  const openings = named([1800, HOUR_S, 3 * HOUR_S, 8 * HOUR_S, DAY_S, 7 * DAY_S], lasting);
  return [
    paceChoice(chosen, t("When each likes")),
    menuFor(chosen, "rounds", t("Rounds"), numbers(1, MOST_ROUNDS)),
    controls.timeLimitMenu(chosen),
    chosen.pace === "own"
      ? menuFor(chosen, "open_s", t("Open for"), openings)
      : menuFor(chosen, "break_s", t("Break"), named([10, 20, 30, 60, 120, 300, 600], lasting)),
    controls.gameChoice(chosen),
    controls.gradeChoice(chosen),
    controls.lifelinesMenu(chosen),
    controls.watchingMenu(chosen),
    smallPrint(
      chosen.watching === "progress"
        ? t("The big screen shows who leads, and no cards.")
        : t("Anyone who can see the big screen, or has the link, can copy the leaders' moves."),
    ),
    controls.generatedNamesToggle(chosen),
  ];
}
