// The guided deal, and then the lessons. They need no room, and no clock runs.

/** @import { Move } from "../net/board.js" */
/** @import { PageContext } from "../app/router.js" */
import { remember } from "../net/saved.js";
import { button, h, link, within } from "../ui/legacy.js";
import { guardAgainstStrayTaps } from "../ui/taps.js";
import { Attempt } from "./lesson_attempt.js";
import { LESSONS } from "./lesson_list.js";
import { LessonView } from "./lesson_view.js";

// The pages that `?then=` may name.
const ONWARD = ["bot", "bots", "friend", "practice", "practise", "quick", "daily"];

/** @param {PageContext} context */
export function learnPage(context) {
  // The place is kept in the tab's history, which outlasts a reload but not a new visit.
  const { lesson = 0, moves = [] } = history.state ?? {};
  open(context, lesson, moves);
}

/** @param {PageContext} context @param {number} number 0 is the guided deal. @param {Move[]} moves */
function open(context, number, moves = []) {
  const lesson = LESSONS[number];
  if (!lesson) return finish(context);
  const screen = within(context.signal);
  const attempt = new Attempt(lesson, moves);
  const save = () => history.replaceState({ lesson: number, moves: attempt.moves }, "");
  /** @param {number} other */
  function leaveFor(other) {
    remember("taught", "yes");
    screen.abort();
    open(context, other);
  }

  const lessons = LESSONS.length - 1;
  const onward = number === lessons ? "Finish" : `Next: ${LESSONS[number + 1].title}`;
  const view = new LessonView(attempt, {
    isGuided: Boolean(lesson.steps),
    next: button(onward, () => leaveFor(number + 1), "primary"),
    onChange: save,
    signal: screen.signal,
  });
  const caption = number ? `Lesson ${number} of ${lessons}` : "Guided deal";
  const page = h(
    "div",
    "lesson",
    h(
      "div",
      "dash",
      h("h1", {}, h("small", {}, `${caption} `), lesson.title),
      lesson.puzzle && button("Hint", () => view.hint()),
      button("Skip", () => leaveFor(LESSONS.length)),
    ),
    view.words,
    view.field,
    view.footer,
  );
  save();
  context.show(lesson.title, "game", page);
  guardAgainstStrayTaps(page, screen.signal);
}

/** @param {PageContext} context */
function finish(context) {
  const then = context.query.get("then") ?? "";
  if (ONWARD.includes(then)) return context.become(then);
  history.replaceState({ lesson: LESSONS.length }, "");
  context.show(
    "Ready to race",
    "sheet",
    h(
      "section",
      "box centred",
      h("h1", {}, "Ready to race"),
      h("p", {}, "Pair cards that make 13 until all 52 have gone."),
      h("p", {}, "Pyramid first, base last, and think before you draw."),
      h(
        "div",
        "actions",
        link("bot?level=novice", "Race a bot", "button primary"),
        button("Start again", () => open(context, 0)),
        link("", "Home"),
      ),
    ),
  );
}
