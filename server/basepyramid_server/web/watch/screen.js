// The frame of every page that shows a race: it fills the window, under a title and a line of facts.

import { languageSwitch } from "../app/language.js";
import { buttonRow, faintLine } from "../ui/components.js";
import { h } from "../ui/dom.js";
import { factsLine } from "../ui/words.js";

/** @typedef {{title: Child, facts: Child[], show: Child}} Billing */

/** @param {Billing} billing @param {Child} actions @param {Child} [note] Between the title and the race. */
export function screen({ title, facts, show }, actions, note) {
  return h(
    "div.screen.felt.watching",
    h("div.billing", h("h1", title), faintLine(factsLine(facts))),
    actions && buttonRow(actions, languageSwitch()),
    note && h("p.own-part", note),
    show,
  );
}
