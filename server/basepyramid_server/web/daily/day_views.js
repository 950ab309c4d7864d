// How one day looks: as the card that leads Home and the daily's page, and on an attempt's result.

import { needsName } from "../accounts/naming.js";
import { buttonRow, faintLine, mainButtons, smallPrint, tightStack } from "../ui/components.js";
import { button, link } from "../ui/controls.js";
import { h, svg, url } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { t } from "../ui/sentences.js";
import { asTyped, gradeName, nameOf, scoreOf, shiftDay, unrankedWords } from "../ui/words.js";
import { VARIANTS } from "../variants.js";
import { dateWords, longDate } from "./dates.js";
import { DayState } from "./day_state.js";
import { losingMove, theField } from "./field.js";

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
  const traits = { class: "box felt centred day-card", "aria-label": t("The daily challenge") };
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
      "div.day-head.centred-row",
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

/** @param {PageContext} context @param {M.Room} room @returns {View} */
export function dailyResult(context, room) {
  const { client } = context;
  const state = new DayState(context, room.day);
  const mistake = losingMove(client, state);
  return () => {
    const { day, recap } = state;
    if (!day?.outcome) return buttonRow(link("daily", t("The daily challenge")));
    const isTodayPlayed = day.recent?.some((one) => one.day === day.today) ?? true;
    return h(
      "div.stack.day-result",
      h("div.day-head.centred-row", pyramid(recap?.standing), h("h2", standingWords(day, recap))),
      mainButtons(
        isTodayPlayed
          ? shareButton(state)
          : button(t("Play today's deal"), () => state.play(), "primary large"),
        link(url("leaderboard", { day: day.day }), t("Leaderboard")),
      ),
      day.locked && mistake(),
      whatOpens(day),
      streakStrip(day),
      makeUpOffer(state),
      day.day === day.today && clubLines(state, client.player),
      theField(state, client.player),
      !day.locked && mistake(),
    );
  };
}

/** The cards that a run left standing, or all of them face down before it. @param {readonly boolean[] | null} [standing] */
function pyramid(standing) {
  const isClear = standing?.every((isLeft) => !isLeft);
  const cards = VARIANTS.base.places.map(([row, col], slot) => {
    const kind = !standing ? "hidden" : isClear ? "won" : standing[slot] ? "left" : "gone";
    const place = { x: col * 10 + 1.5, y: row * 17 + 1, width: 17, height: 15, rx: 3 };
    return svg("rect", { class: kind, ...place });
  });
  return svg("svg.day-pyramid", { viewBox: "0 0 140 137", "aria-hidden": "true" }, cards);
}

/** Where a finished attempt stands. In a small field it names who leads. @param {M.Day} day @param {M.Recap} [recap] */
function standingWords({ outcome, place, total, beaten, day, today }, recap) {
  if (!place) return unrankedWords(outcome?.unranked);
  if (typeof beaten === "number") return t("#{place} of {total}", { place, total });
  if (total === 1) return day === today ? t("You are the first to play.") : t("Only you played.");
  const [first, second] = recap?.entries ?? [];
  if (!second) return null;
  if (place > 1) return t("{name} leads.", { name: nameOf(first) });
  if (second.place === 1) return t("You share the lead.");
  return t("You lead, ahead of {name}.", { name: nameOf(second) });
}

/** A day as a link, marked with how it went. @param {string} day @param {string} today @param {M.DayRecord | undefined} run @param {Child} label */
export function dayLink(day, today, run, label) {
  const words = !run ? t("Not played") : scoreOf(run);
  const kinds = ["day", run && (run.left ? "played" : "cleared"), day === today && "today"];
  const href = url(day === today ? "daily" : `daily/${day}`);
  return h(
    "a",
    { key: day, href, class: kinds.filter(Boolean).join(" ") },
    h("span", { "aria-hidden": "true" }, label),
    h(
      "span.mark.in-middle",
      { "aria-hidden": "true" },
      run && (run.left ? icon("check") : icon("star", "solid")),
    ),
    h("span.unseen", t("{date}: {result}", { date: longDate(day), result: words })),
  );
}

/** The streak, and the last seven days. @param {M.Day} day */
function streakStrip({ today, streak, recent = [], streak_if_made_up: mended }) {
  const cells = [-6, -5, -4, -3, -2, -1, 0].map((back) => {
    const day = shiftDay(today, back);
    const run = recent.find((one) => one.day === day);
    return dayLink(day, today, run, dateWords(day, { weekday: "narrow" }));
  });
  const words = streak
    ? t("{count}-day streak", "{count}-day streak", { count: streak })
    : (mended ?? 0) > 1
      ? t("Your streak can still be saved")
      : t("Play today to start a streak");
  return h(
    "div.streak.stack.tight",
    h("p.row", { class: streak && "lit" }, icon("flame"), words),
    h("div.days", { role: "group", "aria-label": t("The last seven days") }, cells),
  );
}

/** Offers yesterday's deal when it would mend a streak, or is under way. @param {DayState} state */
function makeUpOffer(state) {
  const { make_up: makeUp, streak = 0, streak_if_made_up: mended, attempt } = state.day ?? {};
  const play = () => state.play(true);
  if (makeUp === "running") {
    const words = t("You are making up yesterday, and its clock is running.");
    return h(
      "div.day-note.centred-row",
      h("p", words),
      button(t("Resume yesterday"), play, "primary"),
    );
  }
  if (!mended || mended <= streak + 1 || attempt === "running") return null;
  const words = t("You missed yesterday. Make it up for a {days}-day streak.", { days: mended });
  return h("div.day-note.centred-row", h("p", words), button(t("Make up yesterday"), play));
}

/** While a day's deal still counts, only those who have played it can try it again. @param {{day: string, locked?: boolean, attempt?: string}} day @param {string} kind */
export function practiseLink({ day, locked, attempt }, kind) {
  if (locked && attempt !== "finished") return null;
  const label = locked ? t("Try again, with no help") : t("Practise");
  return link(url("practice", { day }), label, kind);
}

/** Says what is kept from a player who has had their attempt, and until when. @param {M.Day} day */
export function whatOpens({ locked, attempt }) {
  if (!locked || attempt !== "finished") return null;
  return smallPrint(t("The winning line, hints and everyone's runs open tomorrow."));
}

/** @param {DayState} state */
export function shareButton(state) {
  const label = [icon("share"), t("Share")];
  return state.recap?.share && button(label, () => state.share(), "primary large");
}

/** @param {M.ClubDay} club @param {string} you */
function clubWords({ members, played, leaders: [leader] }, you) {
  if (!played) return t("Nobody has played yet");
  const counts = { played, members };
  if (!leader) return t("{played} of {members} played", counts);
  if (leader.player === you) return t("{played} of {members} played, and you lead", counts);
  return t("{played} of {members} played, and {name} leads", { ...counts, name: nameOf(leader) });
}

/** How each of the player's clubs is doing. @param {DayState} state @param {string} you */
function clubLines({ recap }, you) {
  return recap?.clubs.map((club) => {
    const words = h("span", h("b", asTyped(club.name)), " ", h("small", clubWords(club, you)));
    return link(`club/${club.club}`, [icon("people"), words, icon("next")], "day-note row");
  });
}
