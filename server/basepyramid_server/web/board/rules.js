// The rules, in three lines.

import { recall } from "../net/saved.js";
import { h, link, url } from "../ui/dom.js";
import { dialog } from "../ui/notices.js";
import { preferences } from "../ui/preferences.js";
import { VARIANTS } from "../variants.js";
import { labelOf } from "./keyboard.js";

const PAIRS = ["A Q", "2 J", "3 10", "4 9", "5 8", "6 7"];

export function pairs() {
  const pair = (/** @type {string} */ ranks) =>
    h(
      "li",
      {},
      ranks
        .split(" ")
        .flatMap((rank, at) => [at > 0 && h("span", "unseen", " and "), h("b", {}, rank)]),
    );
  return h("ul", { class: "pairs", "aria-label": "Pairs that make 13" }, PAIRS.map(pair));
}

/** Offers the guided deal to someone who has yet to take a pair. @param {string} [then] The page after it. */
export function offerToLearn(then) {
  const label = [
    h("b", {}, "New here? Learn by playing"),
    h("small", {}, "A minute, and no clock"),
  ];
  return !recall("taught") && link(url("learn", { then }), label, "tile brief learn");
}

export function rules(variant = "base") {
  return h(
    "div",
    "rules",
    h(
      "ol",
      {},
      h("li", {}, "Tap two uncovered cards that make 13. Kings go by themselves."),
      h("li", {}, "Draw for more cards: you have three passes. A race has no undo."),
      h("li", {}, "Everyone has the same deal. Fewest cards left wins, then fastest."),
    ),
    variant !== "base" && variant in VARIANTS && h("p", "good centred", VARIANTS[variant].summary),
    pairs(),
  );
}

/** @param {import("../ui/dom.js").Child} [more] Any buttons for which the page has no room. */
export function showHelp(variant = "base", more = null) {
  const keys = h(
    "p",
    "faint",
    `${VARIANTS[variant]?.inPlay ?? ""} You can also drag a card on to its partner. With a keyboard, ` +
      "press the letter on a card, or reach it with Tab or the arrows and press Enter. " +
      `Space draws, ${labelOf("r").toUpperCase()} recycles, and Esc puts a card down.`,
  );
  return dialog("How to play", [
    rules(variant),
    keys,
    preferences(),
    more && h("div", "actions", more),
  ]);
}
