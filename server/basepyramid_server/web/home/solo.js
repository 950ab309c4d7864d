// Choosing a bot to race, or a game to practise.

import { offerToLearn } from "../board/rules.js";
import { recall, remember } from "../net/saved.js";
import * as controls from "../rooms/option_controls.js";
import { botFace } from "../ui/avatars.js";
import {
  faintLine,
  mainButtons,
  panel,
  smallPrint,
  stacked,
  tightStack,
  tileLabel,
} from "../ui/components.js";
import { button, link, more } from "../ui/controls.js";
import { h, url } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { t } from "../ui/sentences.js";
import { botName } from "../ui/words.js";
import { LEVELS } from "../variants.js";

/** A bot's face, name, strength and way of playing, for a tile. @param {string} level @param {Child} [record] */
export function botLabel(level, record) {
  const levels = Object.keys(LEVELS);
  const values = { strength: levels.indexOf(level) + 1, most: levels.length };
  const steps = levels.map((_, at) => h("i", { class: at < values.strength && "on", "--at": at }));
  const words = t("Strength {strength} of {most}", values);
  const traits = { class: "strength", role: "img", "aria-label": words };
  const title = [botName(level), " ", h("span", traits, steps)];
  return tileLabel(botFace(level), title, [LEVELS[level].summary(), " ", record]);
}

/** @param {PageContext} context */
export async function botsPage(context) {
  const { bots = [], next_bot: next } = await context.client.ask("profile", { days: false });
  const suggested = next ?? "novice";
  const chosen = { lifelines: 0 };
  const path = (/** @type {string} */ level) => url("bot", { level, ...chosen });
  const recordOf = (/** @type {string} */ level) => bots.find((one) => one.level === level);

  /** @param {string} level */
  function row(level) {
    const { wins = 0, losses = 0 } = recordOf(level) ?? {};
    const record =
      wins + losses > 0 && t("You have won {wins} and lost {losses}.", { wins, losses });
    const mark = wins > 0 && h("span.beaten.centred", icon("check"), t("Beaten"));
    return link(path(level), [botLabel(level, record), mark], "tile");
  }

  const isStrongest = suggested === Object.keys(LEVELS).at(-1);
  const promise = isStrongest
    ? t("There is none stronger.")
    : t("Beat it, and the next one up is suggested.");
  context.show(t("Race a bot"), "spread", () => {
    const start = link(
      path(suggested),
      t("Race {bot}", { bot: botName(suggested) }),
      "button primary",
    );
    const words = [h("h1", t("Race a bot")), faintLine(promise)];
    const top = h(
      "section.box.felt.centred.opponent",
      botFace(suggested),
      words,
      mainButtons(start),
    );
    const left = stacked(top, offerToLearn("bots"), panel(controls.lifelinesMenu(chosen)));
    return h("div.columns.even", left, tightStack(Object.keys(LEVELS).map(row)));
  });
}

/** @param {PageContext} context */
export function practisePage(context) {
  const usual = { variant: "base", grade: "easy", lifelines: 0, warn: false };
  const chosen = { ...usual, ...JSON.parse(recall("practice") ?? "{}") };
  function start() {
    remember("practice", JSON.stringify(chosen));
    context.go(url("practice", { ...chosen, grade: controls.gradeOf(chosen) }));
  }
  const title = t("Practise alone");
  context.show(title, "sheet", () => [
    h("h1", title),
    panel(
      controls.gameChoice(chosen),
      controls.gradeChoice(chosen),
      controls.toggleFor(chosen, "warn", t("Warn me when I can no longer win")),
      more(t("More"), controls.lifelinesMenu(chosen)),
      button(t("Start"), start, "primary large"),
      smallPrint(
        t("A run with a hint, an undo, a pause, the warning or lifelines sets no best time."),
      ),
    ),
    offerToLearn("practise"),
  ]);
}
