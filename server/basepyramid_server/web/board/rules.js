// The rules, in four lines.

import { DECK } from "../net/board.js";
import { recall } from "../net/saved.js";
import { buttonRow, smallPrint, tile } from "../ui/components.js";
import { h, url } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { dialog } from "../ui/notices.js";
import { preferences } from "../ui/preferences.js";
import { t } from "../ui/sentences.js";
import { VARIANTS } from "../variants.js";
import { labelOf } from "./keyboard.js";

const PAIRS = ["A Q", "2 J", "3 10", "4 9", "5 8", "6 7"];

export function pairs() {
  const all = PAIRS.map((ranks) => {
    const [low, high] = ranks.split(" ").map((rank) => h("b", rank));
    return h("li", { translate: "no" }, low, h("span.unseen", " + "), high);
  });
  return h("ul.pairs.centred-row", { "aria-label": t("Pairs that make 13") }, all);
}

/** Offers the guided deal to someone who has yet to take a pair. @param {string} [then] The page after it. */
export function offerToLearn(then) {
  const words = [t("New here? Learn by playing"), t("A minute, and no clock")];
  return !recall("taught") && tile(url("learn", { then }), icon("book"), words[0], words[1]);
}

/** @param {string} [variant] @param {{can_undo?: boolean, lifelines?: number}} [helps] */
export function rules(variant = "base", { can_undo: canUndo, lifelines } = {}) {
  const game = VARIANTS[variant] ?? VARIANTS.base;
  const lines = [
    t("Tap two uncovered cards that make 13. Kings go by themselves."),
    [game.inPlay(), " ", t("Draw for more: you have three passes through the stock.")],
    game.goal === DECK
      ? t("Every card must go, the stock and the waste too.")
      : t("Only the pyramid has to go."),
    canUndo
      ? t("You can undo a move, but the run then sets no best time.")
      : t("Everyone has the same deal, and no undo. Fewest cards left wins, then fastest."),
    lifelines ? lifelineWords() : null,
  ];
  const items = lines.map((line) => line && h("li", line));
  return h("div.rules.stack", h("ol.stack.tight", items), pairs());
}

export const lifelineWords = () =>
  t(
    "When you are stuck, a lifeline takes your board back to where it could still be cleared. It costs five seconds.",
  );

/** @param {M.Room | null} [room] @param {View} [more] Any buttons for which the page has no room. */
export function showHelp(room, more) {
  const letters = { recycle: labelOf("r").toUpperCase(), standing: labelOf("i").toUpperCase() };
  const hasKeys =
    matchMedia("(any-hover: hover), (pointer: none)").matches ||
    document.querySelector(".has-keys");
  return dialog(t("How to play"), () => [
    rules(room?.variant, room ?? {}),
    smallPrint(
      t("You can also drag a card on to its partner."),
      " ",
      hasKeys &&
        t(
          "With a keyboard, press the letter on a card, or reach it with Tab or the arrows and press Enter. Space draws, {recycle} recycles, Esc puts a card down, and the {standing} key tells the time and how the race stands.",
          letters,
        ),
    ),
    preferences(),
    more && buttonRow(more()),
  ]);
}
