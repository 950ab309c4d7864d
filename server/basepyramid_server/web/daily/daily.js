// The page of one day's challenge: today's, or a past day's. Only a button begins an attempt.

import { recoveryOffer } from "../accounts/account.js";
import { NameField, needsName } from "../accounts/naming.js";
import { offerToLearn, rules } from "../board/rules.js";
import { Refusal } from "../net/connection.js";
import { recall, remember } from "../net/saved.js";
import { mustSignIn, signInLink } from "../own_site/guests.js";
import { panel, sectionWith, smallPrint, tile, twoColumns } from "../ui/components.js";
import { button, link, more, toggle } from "../ui/controls.js";
import { h, url } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { DATE_LOCALE, t } from "../ui/sentences.js";
import { shiftDay } from "../ui/words.js";
import { DayState } from "./day_state.js";
import { dayCard, practiseLink, shareButton, whatOpens } from "./day_views.js";
import { losingMove, theField } from "./field.js";

/** @param {PageContext} context */
export async function dailyPage(context) {
  const { client, signal } = context;
  const state = new DayState(context, context.name || null);
  try {
    await state.loaded;
  } catch (error) {
    const isNoDay = error instanceof Refusal && error.code === "bad_message";
    if (isNoDay && context.name) return context.become("daily");
    throw error;
  }
  const name = needsName(client) && !mustSignIn(client) ? new NameField(client, signal) : null;
  const [mistake, offer] = [losingMove(client, state), recoveryOffer(client)];

  async function start() {
    if (!name || (await name.settle())) await state.play();
  }
  /** @param {M.Day} shown */
  function steps(shown) {
    const { day, today, attempt, make_up: makeUp } = shown;
    const practise = (kind = "button") => practiseLink(shown, kind);
    if (mustSignIn(client)) return day === today ? signInLink("button primary large") : practise();
    if (attempt === "finished") return [shareButton(state), practise()];
    if (attempt === "running") return button(t("Resume"), () => state.play(), "primary large");
    if (day === today) return makeUp !== "running" && button(t("Start"), start, "primary large");
    if (!makeUp || day !== shiftDay(today, -1)) return practise("button primary large");
    const label = makeUp === "running" ? t("Resume") : t("Make it up");
    return [button(label, () => state.play(true), "primary large"), practise()];
  }
  /** @param {M.Day} day */
  function terms({ day, today, attempt, make_up: makeUp }) {
    if (attempt !== "none") return null;
    if (makeUp === "open" && day === shiftDay(today, -1))
      return h("p", t("You can still make it up today: one try, which counts for your streak."));
    const words = t("The same deal for everyone. One try, and ten minutes that do not stop.");
    return day === today && [h("p", words), name?.view()];
  }

  context.show(t("Daily challenge"), "spread", () => {
    const day = /** @type {M.Day} */ (state.day);
    const [field, move] = [theField(state, client.player), mistake()];
    const all = link(url("leaderboard", { day: day.day }), t("Leaderboard"), "chip");
    return twoColumns(
      [
        dayCard(state, client.player, "h1", steps(day), terms(day) || whatOpens(day)),
        day.attempt === "none" && offerToLearn("daily"),
      ],
      [
        field && sectionWith(t("The field"), all, field),
        move && panel(move),
        h("div.tiles", onwards(day, !field, Boolean(state.recap?.clubs.length))),
        offer(),
        panel(pacersSwitch(), more(t("How to play"), rules(), turnWords(day))),
      ],
    );
  });
}

/** @param {M.Day} day @param {boolean} withTable @param {boolean} hasClub */
function onwards({ day, outcome, total, place, locked }, withTable, hasClub) {
  const lesson = locked ? t("See where it went wrong") : t("See how to clear it");
  const [ghost, table] = [url("ghost", { day }), url("leaderboard", { day })];
  const canRaceLeader = !locked && total > 0 && place !== 1;
  const hasLost = outcome && outcome.left > 0;
  return [
    hasLost && tile(`review/${outcome.race}`, icon("hint"), t("Review your game"), lesson),
    canRaceLeader &&
      tile(ghost, icon("bolt"), t("Race the leader"), t("Their run, as they played it")),
    outcome && tile(`replay/${outcome.race}`, icon("play"), t("Replay"), t("Watch your run again")),
    withTable && tile(table, icon("podium"), t("Leaderboard"), t("The day and the week")),
    tile("days", icon("calendar"), t("Past days"), t("A year of deals to play")),
    !hasClub &&
      tile("clubs", icon("people"), t("Start a club"), t("Compare with friends each day")),
  ];
}

function pacersSwitch() {
  return toggle(
    t("Race earlier runs"),
    recall("pacers") !== "off",
    (isOn) => remember("pacers", isOn ? null : "off"),
    t("See how up to three others were doing as you play"),
  );
}

/** @param {M.Day} day */
function turnWords({ next_at_ms: next }) {
  const time = new Date(next).toLocaleTimeString(DATE_LOCALE, { timeStyle: "short" });
  return smallPrint(t("The next deal comes at {time}, your time.", { time }));
}
