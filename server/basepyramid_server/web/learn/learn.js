// The list of lessons, which leads on to a race against Novice.

/** @import { Lesson } from "./lesson_list.js" */
import { fan } from "../board/card_art.js";
import { recall, remember } from "../net/saved.js";
import { botFace } from "../ui/avatars.js";
import { faintLine, mainButtons, tile } from "../ui/components.js";
import { button, link } from "../ui/controls.js";
import { h, url } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { t } from "../ui/sentences.js";
import { lessons } from "./lesson_list.js";
import { savedProgress } from "./lesson_progress.js";
import { showLesson } from "./lesson_screen.js";

// The pages that `?then=` may name.
const ONWARD = /^(bots?|friend|practi[cs]e|quick|daily|r\/[A-Z2-9]{6}|[ct]\/[A-Z2-9]{6,12})$/;
const NOVICE = "bot?level=novice";

/** @param {PageContext} context */
export function learnPage(context) {
  const all = lessons();
  const then = context.query.get("then")?.match(ONWARD)?.[0];
  const list = url("learn", { then });
  const pathOf = (/** @type {Lesson} */ { id }) => url(`learn/${id}`, { then });
  const skip =
    then &&
    button(t("Skip"), () => {
      remember("taught", "yes");
      context.become(wayOn(then).path);
    });

  const at = all.findIndex(({ id }) => id === context.name);
  if (at >= 0) {
    const after = all[at + 1];
    const next = nextSteps(after && { title: after.title, path: pathOf(after) }, then);
    const caption = t("Lesson {number} of {count}", { number: at + 1, count: all.length });
    return showLesson(context, all[at], { caption, list, next, skip });
  }
  const isNewcomer = !recall("taught") && !recall("lessons");
  if (isNewcomer) return context.become(pathOf(all[0]));
  context.show(t("Learn to play"), "sheet", () => listView(all, pathOf, skip));
}

/** Where somebody who came to the lessons on their way to a game goes on to. @param {string} then */
function wayOn(then) {
  if (then === "bot") return { path: NOVICE, label: t("Race Novice") };
  return { path: then, label: then.startsWith("r/") ? t("Back to the room") : t("Play now") };
}

/** One lesson is enough to play, so a game that is waiting comes first. @param {{title: string, path: string} | undefined} lesson @param {string} [then] */
function nextSteps(lesson, then) {
  if (then) {
    const { path, label } = wayOn(then);
    return [link(path, label, "button primary"), lesson && link(lesson.path, t("Next lesson"))];
  }
  if (!lesson) return link("learn", t("Finish"), "button primary");
  return link(lesson.path, t("Next: {title}", { title: lesson.title }), "button primary");
}

/** @param {Lesson[]} all @param {(lesson: Lesson) => string} pathOf @param {Child} skip */
function listView(all, pathOf, skip) {
  const progress = savedProgress();
  const isBegun = (/** @type {Lesson} */ { id }) => Boolean(progress[id]?.moves.length);
  const left = all.filter(({ id }) => !progress[id]?.isDone);
  const next = left.find(isBegun) ?? left[0];
  const tiles = all.map((lesson, at) => {
    const isDone = !left.includes(lesson);
    const mark = isDone ? icon("check") : h("b.lesson-number", at + 1);
    const title = [lesson.title, isDone && h("small.unseen", " ", t("Done"))];
    return tile(pathOf(lesson), mark, title, lesson.teaches);
  });
  if (!next) return [readyToRace(), h("div.stack.lessons", tiles)];
  const novice = tile(NOVICE, botFace("novice"), t("Race Novice"), t("The gentlest of the bots"));
  const label = isBegun(next)
    ? t("Continue: {title}", { title: next.title })
    : t("Start: {title}", { title: next.title });
  return [
    h(
      "section.box.felt.centred.learning",
      fan(["6H", "7C"]),
      h("h1", t("Learn to play")),
      mainButtons(link(pathOf(next), label, "button primary"), skip),
    ),
    h("div.stack.lessons", tiles, novice),
  ];
}

function readyToRace() {
  return h(
    "section.box.felt.centred.learning",
    botFace("novice"),
    h("h1", t("Ready to race")),
    faintLine(t("Novice, the gentlest of the bots, gets the same cards as you.")),
    mainButtons(link(NOVICE, t("Race Novice"), "button primary")),
  );
}
