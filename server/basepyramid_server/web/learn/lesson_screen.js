// A lesson on the screen: its words, its board, and what to do next. It needs no room and no clock.

/** @import { Lesson } from "./lesson_list.js" */
import { languageSwitch } from "../app/language.js";
import { pairs } from "../board/rules.js";
import { bar } from "../ui/components.js";
import { button, iconButton } from "../ui/controls.js";
import { h, redraw } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { t } from "../ui/sentences.js";
import { guardAgainstStrayTaps } from "../ui/taps.js";
import { savedProgress, saveProgress } from "./lesson_progress.js";
import { LessonRun } from "./lesson_run.js";
import { focusOnNextStep, LessonTable } from "./lesson_table.js";

/**
 * @param {PageContext} context @param {Lesson} lesson
 * @param {{caption: string, list: string, next: Child, skip: Child}} frame `next` is offered once
 * the board is cleared.
 */
export function showLesson(context, lesson, { caption, list, next, skip }) {
  const { signal } = context;
  const run = new LessonRun(lesson, savedProgress()[lesson.id]?.moves ?? []);
  const table = new LessonTable(run, Boolean(lesson.steps), onChange, signal);
  const cards = new LessonRun(lesson, []).board.left;

  function onChange() {
    saveProgress(lesson.id, run.moves, run.state === "cleared");
    redraw();
    if (run.state !== "playing") focusOnNextStep();
  }

  function takeBack() {
    run.takeBack();
    table.show();
  }

  function footer() {
    if (run.state === "cleared") return next;
    if (run.state === "lost") return button(t("Take it back"), takeBack, "primary");
    return table.message() || pairs();
  }

  context.show(lesson.title, "game", () =>
    h(
      "div.lesson",
      { "data-state": run.state },
      h(
        "div.lesson-top.actions",
        iconButton("back", t("All lessons"), () => context.go(list)),
        h("h1", h("small.eyebrow", caption), " ", lesson.title),
        lesson.puzzle && iconButton("hint", t("Hint"), () => table.hint()),
        skip,
        bar(1 - run.board.left / cards),
      ),
      h("p.coaching", { role: "status" }, run.words),
      h("div.lesson-field", table.element, run.state === "cleared" && laurels(), languageSwitch()),
      h("div.lesson-foot.row", footer()),
    ),
  );
  table.show();
  guardAgainstStrayTaps(table.element, signal);
  // A cleared lesson outlasts a reload, but is fresh when it is next chosen.
  signal.addEventListener("abort", () => run.state === "cleared" && saveProgress(lesson.id, []));
}

/** Stands where the cards were. The lesson's own words say the same to a screen reader. */
function laurels() {
  const traits = { class: "laurels centred won", "aria-hidden": "true" };
  return h("div", traits, h("span.emblem", icon("trophy")), h("p.big.good", t("Cleared!")));
}
