// One day's card: Play, or how it went. It leads Home, and the daily's own page.

import { needsName } from "../accounts/naming.js";
import { buttonRow, faintLine, mainButtons, smallPrint, tightStack } from "../ui/components.js";
import { button, link } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { t } from "../ui/sentences.js";
import { gradeName, scoreOf, shiftDay } from "../ui/words.js";
import { longDate } from "./dates.js";
import {
  clubLines,
  makeUpOffer,
  pyramid,
  shareButton,
  standingWords,
  streakStrip,
} from "./day_parts.js";
import { DayState } from "./day_state.js";

/** @param {PageContext} context @returns {View} */
export function todayCard(context) {
  const { client } = context;
  const state = new DayState(context);
  /** @param {M.Day} day */
  function steps({ attempt, make_up: makeUp }) {
    if (attempt === "finished") return [shareButton(state), link("daily", t("Compare"))];
    if (makeUp === "running") return null;
    if (attempt === "running") return button(t("Resume"), () => state.play(), "primary large");
    // The daily's own page asks for a name, and gives the terms.
    if (needsName(client)) return link("daily", t("Play"), "button primary large");
    return button(t("Play"), () => state.play(), "primary large");
  }
  return () => dayCard(state, client.player, "h2", state.day && steps(state.day));
}

/** @param {M.Day} day @returns {[Child, Child]} A title, and the line beneath it. */
function unplayedWords({ day, today, attempt, total: count }) {
  if (attempt === "running") return [t("Your clock is running"), t("Go back and finish it.")];
  if (day !== today) {
    const others = t("{count} player had a go.", "{count} players had a go.", { count });
    return [t("You missed this one"), count ? others : t("Nobody has played it yet.")];
  }
  const others = t("{count} player has had a go.", "{count} players have had a go.", { count });
  return [t("Today's deal"), count ? others : t("Be the first to play it.")];
}

/** Offers what was locked yesterday, to a player who had a go. @param {DayState} state @param {M.Day} day */
function yesterday(state, { today, recent = [], yesterday_race: race, attempt }) {
  if (!race || attempt === "running") return null;
  const day = shiftDay(today, -1);
  const hasLost = recent.some((run) => run.day === day && run.left > 0);
  return buttonRow(
    h("span.faint.small-print", t("Yesterday")),
    hasLost && link(`review/${race}`, t("Full review"), "chip"),
    button(t("Best run"), () => state.showBestRun(day), "chip"),
  );
}

/**
 * @param {DayState} state @param {string} you @param {"h1" | "h2"} heading
 * @param {Child} steps Its buttons. @param {Child} [before] What goes above those.
 */
export function dayCard(state, you, heading, steps, before) {
  const { day, recap } = state;
  const traits = { class: "box felt day-card", "aria-label": t("The daily challenge") };
  if (!day) return h("section", { ...traits, "aria-busy": "true" });
  const isToday = day.day === day.today;
  const run = day.attempt === "finished" && day.outcome;
  const [title, words] = run ? [scoreOf(run), standingWords(day, recap)] : unplayedWords(day);
  const dealt = day.running_day ?? day.day; // an attempt can run past midnight
  const date =
    day.grade && dealt === day.day
      ? t("{date} · {grade}", { date: longDate(dealt), grade: gradeName(day.grade) })
      : longDate(dealt);
  return h(
    "section",
    traits,
    h("p.eyebrow", date),
    h(
      "div.day-head",
      pyramid(run ? recap?.standing : null),
      tightStack(h(`${heading}.big`, title), faintLine(words)),
    ),
    before,
    mainButtons(steps),
    isToday && [
      streakStrip(day),
      makeUpOffer(state) || yesterday(state, day),
      clubLines(state, you),
      dealt === day.day && smallPrint(t("Next deal in {wait}", { wait: state.wait })),
    ],
  );
}
