// The controls for the options that rooms, practice and tournaments share. Each shows one field of
// `chosen`, and changes it.

import { layoutPicture } from "../board/pictures.js";
import { lifelineWords } from "../board/rules.js";
import { smallPrint, tightStack } from "../ui/components.js";
import { choice, menu, toggle } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { t } from "../ui/sentences.js";
import { gameName, gradeName, span, watchingWords } from "../ui/words.js";
import { VARIANTS } from "../variants.js";

/** @typedef {Record<string, any>} Chosen By the fields of a request. */

const MINUTES = [1, 2, 3, 5, 10, 20, 60];
const MOST_LIFELINES = 5;

/** @type {(chosen: Chosen, field: string, label: string, values: [unknown, string][]) => Child} */
export const menuFor = (chosen, field, label, values) =>
  menu(label, values, chosen[field], (value) => (chosen[field] = value));

/** @type {(chosen: Chosen, field: string, label: string, values: [unknown, Child][], kind?: "presets") => Child} */
export const choiceFor = (chosen, field, label, values, kind) =>
  choice(label, values, chosen[field], (value) => (chosen[field] = value), kind);

/** @type {(chosen: Chosen, field: string, label: string, note?: string) => Child} */
export const toggleFor = (chosen, field, label, note) =>
  toggle(label, chosen[field], (isOn) => (chosen[field] = isOn), note);

/** @template Value, Name @param {Value[]} values @param {(value: Value) => Name} name @returns {[Value, Name][]} */
export const named = (values, name) => values.map((value) => [value, name(value)]);

/** @param {number} first @param {number} last */
export const numbers = (first, last) => named([...Array(last + 1).keys()].slice(first), String);

/**
 * A few ready-made sets of options. The one that `chosen` matches is marked.
 * @param {string} label @param {Chosen} chosen
 * @param {[Icon, string, string, Chosen][]} presets Each has a title and a note.
 */
export function presetChoice(label, chosen, presets) {
  /** @type {[number, Child][]} */
  const values = presets.map(([picture, title, note], at) => [
    at,
    [icon(picture), h("b", title), h("small.faint", note)],
  ]);
  const matching = presets.findIndex(([, , , options]) =>
    Object.entries(options).every(([field, value]) => chosen[field] === value),
  );
  return choice(label, values, matching, (at) => Object.assign(chosen, presets[at][3]), "presets");
}

/** @param {Chosen} chosen */
export function gameChoice(chosen) {
  const games = named(Object.keys(VARIANTS), (one) => [layoutPicture(one), h("b", gameName(one))]);
  const control = choiceFor(chosen, "variant", t("Game"), games, "presets");
  return h("div.stack.tight.games", control, smallPrint(VARIANTS[chosen.variant]?.summary()));
}

/** Only one game's deals are graded. @param {Chosen} chosen */
export const gradeOf = (chosen) => (chosen.variant === "base" ? chosen.grade : null);

/** @param {Chosen} chosen */
export function gradeChoice(chosen) {
  if (chosen.variant !== "base") return null;
  /** @type {Record<string, string>} */
  const notes = {
    easy: t("Careful play usually clears it."),
    medium: t("Careful play sometimes clears it."),
    hard: t("It can be cleared, but seldom is."),
  };
  const grades = named(["easy", "medium", "hard", null], gradeName);
  const control = choiceFor(chosen, "grade", t("Difficulty"), grades);
  return tightStack(control, smallPrint(notes[chosen.grade] ?? t("Any deal that can be cleared.")));
}

/** @param {Chosen} chosen */
export function lifelinesMenu(chosen) {
  const counts = numbers(1, MOST_LIFELINES);
  const control = menuFor(chosen, "lifelines", t("Lifelines"), [[0, t("none")], ...counts]);
  return [control, chosen.lifelines > 0 && smallPrint(lifelineWords())];
}

/** @param {Chosen} chosen */
export function timeLimitMenu(chosen) {
  const limits = [...new Set([...MINUTES.map((minutes) => minutes * 60), chosen.time_limit_s])];
  const name = (/** @type {number} */ seconds) =>
    seconds % 60 ? t("{seconds} s", { seconds }) : span(seconds * 1000);
  return menuFor(chosen, "time_limit_s", t("Time limit"), named(limits, name));
}

/** @param {Chosen} chosen */
export function watchingMenu(chosen) {
  const values = named(["live", "delayed", "progress"], watchingWords);
  return menuFor(chosen, "watching", t("Spectators see"), values);
}

/** @param {Chosen} chosen */
export function generatedNamesToggle(chosen) {
  const why = t(
    "Such as Swift Otter, for a classroom or a stream. Nobody can tell who is who, so these races set no best time or record.",
  );
  return toggleFor(chosen, "generated_names", t("Made-up names"), why);
}
