// The form that makes a tournament: a name and a preset, with the rest under More.

/** @import { Chosen } from "../rooms/option_controls.js" */
import {
  gameChoice,
  generatedNamesToggle,
  gradeChoice,
  gradeOf,
  lifelinesMenu,
  named,
  numbers,
  presetChoice,
  setter,
  timeLimitMenu,
  watchingMenu,
} from "../rooms/option_controls.js";
import { smallPrint } from "../ui/components.js";
import { choice, form, menu, more } from "../ui/controls.js";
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
      grade: gradeOf(chosen),
      public: audience === "anyone",
      club: club(),
      starts_at_ms: start ? new Date(start).getTime() : null,
    });
    context.become(`t/${tournament}`);
  }

  /** @template Value @param {string} label @param {string} field @param {[Value, string][]} values */
  const segments = (label, field, values) =>
    choice(label, values, chosen[field], setter(chosen, field));

  function view() {
    /** @type {[string, string][]} */
    const audiences = [
      ["link", t("whoever has the link")],
      ["anyone", t("anyone: list it")],
      ...owned.map((one) => /** @type {[string, string]} */ ([one.club, one.name])),
    ];
    const name = h("input", { name: "name", required: true, maxlength: 1000, autocomplete: "off" });
    const start = h("input", { name: "start", type: "datetime-local", required: true });
    return [
      h("h1", {}, t("Hold a tournament")),
      form(
        create,
        "box",
        h("label", {}, t("Its name"), name),
        presets(chosen),
        segments(t("Starts"), "isTimed", [
          [false, t("When I say")],
          [true, t("At a set time")],
        ]),
        chosen.isTimed && h("label", {}, t("When, in your own time"), start),
        menu(t("Who can enter"), audiences, chosen.audience, setter(chosen, "audience")),
        chosen.isTimed &&
          club() &&
          segments(t("Repeat"), "repeat", [
            [null, t("Never")],
            ["daily", t("Every day")],
            ["weekly", t("Every week")],
          ]),
        more(t("More"), details(chosen)),
        h("button", "primary large", t("Create")),
      ),
    ];
  }
  context.show(t("Hold a tournament"), "sheet", view);
}

/** @param {Chosen} chosen */
function presets(chosen) {
  const control = presetChoice(t("Format"), chosen, [
    ["bolt", t("Quick cup"), t("3 rounds in about 10 min"), PRESETS.quick],
    ["trophy", t("Full cup"), t("5 rounds in about 20 min"), PRESETS.full],
    ["calendar", t("Own pace"), t("5 rounds, open a day"), PRESETS.own],
  ]);
  return h("div", "cups", control);
}

/** @param {Chosen} chosen */
function details(chosen) {
  const lasting = (/** @type {number} */ seconds) => {
    if (seconds >= DAY_S) return t("{count} day", "{count} days", { count: seconds / DAY_S });
    if (seconds >= HOUR_S) return t("{count} hour", "{count} hours", { count: seconds / HOUR_S });
    return span(seconds * 1000);
  };
  /** @param {string} label @param {string} field @param {number[]} seconds */
  const lengths = (label, field, seconds) =>
    menu(label, named(seconds, lasting), chosen[field], setter(chosen, field));
  /** @type {[string, string][]} */
  const paces = [
    ["together", t("All at once")],
    ["own", t("When each likes")],
  ];
  return [
    choice(t("Rounds are played"), paces, chosen.pace, setter(chosen, "pace")),
    menu(t("Rounds"), numbers(1, MOST_ROUNDS), chosen.rounds, setter(chosen, "rounds")),
    timeLimitMenu(chosen),
    chosen.pace === "own"
      ? lengths(t("Open for"), "open_s", [1800, HOUR_S, 3 * HOUR_S, 8 * HOUR_S, DAY_S, 7 * DAY_S])
      : lengths(t("Break"), "break_s", [10, 20, 30, 60, 120, 300, 600]),
    gameChoice(chosen),
    gradeChoice(chosen),
    lifelinesMenu(chosen),
    watchingMenu(chosen),
    smallPrint(
      chosen.watching === "progress"
        ? t("The big screen shows who leads, and no cards.")
        : t("Anyone who can see the big screen, or has the link, can copy the leaders' moves."),
    ),
    generatedNamesToggle(chosen),
  ];
}
