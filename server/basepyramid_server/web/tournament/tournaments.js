// The tournaments that a player can enter, and the form that makes one.

/** @import * as M from "../messages.js" */
/** @import { Choice, Chosen } from "../ui/choices.js" */
/** @import { PageContext } from "../app/router.js" */
import { CHOICES, Menus, numbers } from "../ui/choices.js";
import { form } from "../ui/controls.js";
import { h, link } from "../ui/legacy.js";
import { span } from "../ui/words.js";
import { tournamentList } from "./tournament_words.js";

/** @type {(seconds: number[]) => [number, string][]} */
const spans = (seconds) =>
  seconds.map((s) => [
    s,
    s < 86_400 ? span(s * 1000).replace(" 0 min", "") : s > 86_400 ? "a week" : "a day",
  ]);

/** @param {PageContext} context */
export async function tournamentsPage(context) {
  if (context.name === "new") return newTournamentPage(context);
  const { client } = context;
  const { tournaments } = await client.ask("tournaments");
  context.show(
    "Tournaments",
    "sheet",
    h("h1", {}, "Tournaments"),
    h(
      "section",
      "box",
      tournaments.length
        ? tournamentList(tournaments, client.connection.now())
        : h("p", "faint", "None is open just now."),
    ),
    h(
      "div",
      "actions",
      link("tournaments/new", "Hold a tournament", "button primary"),
      link("join", "Enter by code"),
    ),
  );
}

/** @param {M.Club[]} clubs That this player owns. @returns {Record<string, (chosen: Chosen) => Choice | false>} */
function choicesFor(clubs) {
  return {
    pace: ({ pace }) => ({
      label: "Pace",
      values: [
        ["together", "together"],
        ["own", "each their own"],
      ],
      note:
        pace === "own"
          ? "Entrants play when they like, while it is open."
          : "Everyone starts each round at once.",
    }),
    rounds: () => ({ label: "Rounds", values: numbers(1, 20) }),
    time_limit_s: () => ({ label: "Time for each", values: spans([60, 120, 180, 240, 300, 600]) }),
    break_s: ({ pace }) =>
      pace === "together" && { label: "Break", values: spans([10, 20, 30, 60, 120, 300, 600]) },
    open_s: ({ pace }) =>
      pace === "own" && {
        label: "Open for",
        values: spans([1800, 3600, 10_800, 28_800, 86_400, 604_800]),
      },
    variant: CHOICES.variant,
    grade: (chosen) => CHOICES.grade({ ...chosen, deal: "server" }),
    lifelines: CHOICES.lifelines,
    audience: () => ({
      label: "Who can enter",
      values: [
        ["link", "link holders"],
        ["anyone", "anyone"],
        ...clubs.map((one) => /** @type {[string, string]} */ ([one.club, one.name])),
      ],
    }),
    watching: CHOICES.watching,
    generated_names: (chosen) => CHOICES.generated_names({ ...chosen, seats: 2 }),
    start: () => ({
      label: "Start",
      values: [
        ["hand", "by hand"],
        ["time", "at a set time"],
      ],
    }),
    repeat: ({ start, audience }) =>
      start === "time" &&
      !["link", "anyone"].includes(audience) && {
        label: "Repeat",
        values: [
          [null, "never"],
          ["daily", "daily"],
          ["weekly", "weekly"],
        ],
      },
  };
}

/** @param {PageContext} context */
async function newTournamentPage(context) {
  const { client } = context;
  const clubs = (await client.ask("clubs")).clubs.filter(
    (one) => one.members[0].player === client.player,
  );
  const name = h("input", { required: true, maxlength: 1000, autocomplete: "off" });
  const time = h("input", { type: "datetime-local", required: true });
  const timeLabel = h("label", "across", "When, in your own time", time);
  /** @type {Chosen} */
  const chosen = {
    ...{ pace: "together", rounds: 5, time_limit_s: 240, break_s: 20, open_s: 1800 },
    ...{ variant: "base", grade: "easy", lifelines: 0, watching: "live", generated_names: false },
    audience: clubs.find((one) => one.club === context.query.get("club"))?.club ?? "link",
    start: "hand",
    repeat: null,
  };
  const menus = new Menus(choicesFor(clubs), chosen, () => {
    timeLabel.hidden = time.disabled = chosen.start !== "time";
  });

  async function create() {
    const { audience, start, ...options } = menus.answers;
    const { tournament } = await client.ask("create_tournament", {
      ...options,
      name: name.value,
      public: audience === "anyone",
      club: clubs.find((one) => one.club === audience)?.club,
      starts_at_ms: start === "time" ? new Date(time.value).getTime() : null,
      time_zone: options.repeat ? Intl.DateTimeFormat().resolvedOptions().timeZone : undefined,
    });
    context.become(`t/${tournament}`);
  }
  const fields = [h("label", "across", "Its name", name), ...menus.elements, timeLabel];
  context.show(
    "Hold a tournament",
    "sheet",
    h("h1", {}, "Hold a tournament"),
    h("section", "box", form(create, "options", fields, h("button", "primary across", "Create"))),
  );
}
