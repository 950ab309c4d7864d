// The frame of every page that shows a race: it fills the window, under a title and a line of facts.

/** @import { Child } from "../ui/dom.js" */
import { languageSwitch } from "../app/language.js";
import { h } from "../ui/dom.js";

/** @typedef {{title: Child, facts: Child[], show: Child}} Billing */

/** @param {Child[]} facts Those that are false are left out. */
export const factsLine = (facts) =>
  facts.filter(Boolean).map((fact, at) => [at > 0 && " · ", fact]);

/** @param {Billing} billing @param {Child} actions @param {Child} [note] Between the title and the race. */
export function screen({ title, facts, show }, actions, note) {
  return h(
    "div",
    "screen felt",
    h(
      "div",
      "billing",
      h("div", {}, h("h1", {}, title), h("p", "faint", factsLine(facts))),
      actions && h("div", "actions", actions, languageSwitch()),
    ),
    note,
    show,
  );
}
