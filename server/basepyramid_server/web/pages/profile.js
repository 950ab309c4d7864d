// A player's profile, and what they can do to their own.

/** @import * as M from "../messages.js" */
/** @import { PageContext } from "../router.js" */
import { adopt } from "../net/connection.js";
import { remember } from "../net/saved.js";
import { button, fill, h, link, url } from "../parts/dom.js";
import { publicLink } from "../parts/invitation.js";
import { NameField } from "../parts/naming.js";
import { askFor, attempt, dialog } from "../parts/notices.js";
import { preferences } from "../parts/preferences.js";
import { resultsTable } from "../parts/results_table.js";
import { count, dayName, dayOf, raceTime, score, signed, who } from "../parts/words.js";
import { figure } from "./daily.js";

/** @param {PageContext} context */
export async function profilePage(context) {
  const { client } = context;
  const it = await client.ask("profile", { player: context.name || null });
  const today = dayOf(client.connection.now());
  /** @param {M.Outcome} race */
  function outcome(race) {
    const place = race.players > 1 && `#${race.place} of ${race.players}`;
    const stake = race.unranked
      ? "unranked"
      : race.rating_change !== null && signed(race.rating_change);
    const facts = [dayName(dayOf(race.started_at_ms), today), race.kind, place, stake];
    return [
      h("div", {}, score(race)),
      h("small", "faint wraps", facts.filter(Boolean).join(" · ")),
    ];
  }
  const title = h("h1", {}, who(it, "", [], true));
  client.listen((event) => {
    if (event?.type === "profile" && event.player === it.player)
      fill(title, who(event, "", [], true));
  }, context.signal);
  const recent = resultsTable("Recent races", it.recent, [
    ["Race", outcome, "wide"],
    [
      "Run",
      ({ race }) =>
        race && [
          link(`replay/${race}`, "Replay", "chip"),
          link(url("ghost", { race, player: it.player }), "Ghost", "chip"),
        ],
      "end",
    ],
  ]);
  context.show(
    "Profile",
    "sheet",
    title,
    h(
      "section",
      "box",
      h(
        "dl",
        "figures",
        figure(it.provisional ? "Provisional rating" : "Rating", it.rating),
        figure("Won, lost, tied", `${it.wins}–${it.losses}–${it.ties}`),
        figure("Cleared", `${it.clears} of ${it.races}`),
        figure("Daily streak", count(it.streak, "day")),
        figure("Best streak", count(it.best_streak, "day")),
        figure("Best time", it.best.length ? raceTime(it.best[0].ms) : "–"),
      ),
      it.best.length > 1 &&
        h(
          "p",
          "faint centred",
          `Next best: ${it.best
            .slice(1)
            .map((race) => raceTime(race.ms))
            .join(", ")}`,
        ),
    ),
    h(
      "section",
      "box",
      h("h2", {}, "Recent races"),
      it.recent.length ? recent : h("p", "faint", "None yet."),
    ),
    it.player === client.player && settings(context),
  );
}

/** @param {PageContext} context */
function settings(context) {
  const { client } = context;
  async function addDevice() {
    const code = (await client.ask("link")).code.replace(/(.{4})(?=.)/g, "$1-");
    await dialog("Add a device", [
      h(
        "p",
        {},
        `There, open ${publicLink(client, "link")} or run basepyramid link, and give this code:`,
      ),
      h("p", "big code", code),
      h("p", "faint", "It works once, for 10 minutes. Anyone who uses it becomes you."),
    ]);
  }
  async function forget() {
    const warning = h(
      "p",
      {},
      "Your name, rating, results and streak will go. This cannot be undone.",
    );
    if (!(await dialog("Delete your data?", warning, "Delete"))) return;
    await client.ask("forget");
    for (const key of /** @type {const} */ (["token", "name", "named", "room", "race"]))
      remember(key, null);
    location.assign(url(""));
  }
  return h(
    "section",
    "box",
    new NameField(client, context.signal).element,
    preferences(),
    h(
      "div",
      "actions",
      button("Add a device", () => attempt(addDevice())),
      link("link", "Use a code"),
      button("Delete my data", () => attempt(forget())),
    ),
  );
}

/** @param {PageContext} context */
export function linkPage(context) {
  /** @param {string} code */
  async function become(code) {
    const { races, name } = await context.client.ask("profile");
    const warning = h(
      "p",
      {},
      `This browser will stop being ${name}, who has played ${count(races, "race")}.`,
    );
    if (races && !(await dialog("Replace this player?", warning, "Replace"))) return;
    await adopt(code);
    location.replace(url("profile"));
  }
  context.show(
    "Use a code",
    "sheet",
    h("h1", {}, "Be the same player here"),
    h(
      "section",
      "box",
      h("p", "faint", "On your other device, open your profile and choose to add a device."),
      askFor("The code that it shows", "Continue", become, { autocapitalize: "characters" }),
    ),
  );
}
