// Cards left over time, a line for each player.

/** @import { Standing } from "../net/timeline.js" */
import { isLosingMove } from "../net/timeline.js";
import { colourOf, pen } from "../ui/avatars.js";
import { h, svg } from "../ui/dom.js";
import { t } from "../ui/sentences.js";
import { clock } from "../ui/words.js";

const DASHES = ["", "7 4", "2 4", "10 4 2 4", "14 5"];

/** @typedef {{player: string}} Racer */

/**
 * A line has its racer's colour. Dashes tell lines apart without colour, and go by the order
 * of the racers' ids, which is the same in a race, its result and its replay.
 * @param {Racer} one @param {Racer[]} among
 */
function lineTraits({ player }, among) {
  const order = among.filter((other) => other.player < player).length;
  const dashes = DASHES[order % DASHES.length];
  return { class: "line", "stroke-dasharray": dashes, ...pen(colourOf(player, among)) };
}

/** A sample of one player's line, to put beside their name. @param {Racer} one @param {Racer[]} among */
export function swatch(one, among) {
  const traits = { class: "swatch", viewBox: "0 0 22 8", "aria-hidden": "true" };
  return svg("svg", traits, svg("path", { ...lineTraits(one, among), d: "M0 4H22" }));
}

/**
 * A cross marks each move that lost a board.
 * @param {(Racer & Standing & {isFaint?: boolean})[]} racers @param {number} cards
 * @param {number} ms How far to draw. @param {number} [length]
 */
export function chart(racers, cards, ms, length = Math.ceil((ms + 1) / 15_000) * 15_000) {
  const x = (/** @type {number} */ at) => ((1000 * at) / Math.max(1, length)).toFixed(1);
  const lines = racers.map((racer) => {
    const { player: key, discards, isFaint } = racer;
    if (!discards.length) return null;
    const steps = discards.map((one) => `H${x(one.ms)}V${cards - one.left}`);
    const d = `M0 ${cards - discards[0].left}${steps.join("")}H${x(ms)}`;
    return svg("path", { ...lineTraits(racer, racers), key, d, opacity: isFaint && 0.3 });
  });
  const marks = racers.flatMap(({ discards, outlooks, isFaint }) =>
    outlooks.filter(isLosingMove).map((loss) => {
      const left = discards.findLast((one) => one.ms <= loss.ms)?.left ?? cards;
      const place = { "--x": Number(x(loss.ms)) / 1000, "--y": 1 - left / cards };
      return h("span", { class: isFaint ? "lost faded" : "lost", ...place }, "✕");
    }),
  );
  const plot = { viewBox: `0 0 1000 ${cards}`, preserveAspectRatio: "none", role: "img" };
  const grid = [0, 1, 2, 3, 4].map((n) => `M0 ${(cards * n) / 4}H1000`).join("");
  const label = { "aria-label": t("Each player's cards left, over time") };
  const key = marks.length ? t("Cards left · ✕ the move that lost it") : t("Cards left");
  return h(
    "figure.chart",
    h("span.most", cards),
    h("span.least", 0),
    svg("svg", { ...plot, ...label }, svg("path.grid", { d: grid }), lines),
    h("div.marks", { "aria-hidden": "true" }, marks),
    h("figcaption", h("span", key), h("span", { translate: "no" }, clock(length))),
  );
}
