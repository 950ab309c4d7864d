// Cards left over time, a line for each player.

/** @import { Standing } from "../net/timeline.js" */
import { isLosingMove } from "../net/timeline.js";
import { h, svg } from "../ui/legacy.js";
import { clock } from "../ui/words.js";

const COLOURS = 6;
// Lines differ by dashes as well as by colour.
const DASHES = ["", "7 4", "2 4", "10 4 2 4", "14 5"];

/** @param {number} seat */
function pen(seat) {
  return { class: `line pen-${seat % COLOURS}`, "stroke-dasharray": DASHES[seat % DASHES.length] };
}

/** A sample of one player's line, to put beside their name. @param {number} seat */
export function swatch(seat) {
  const traits = { class: "swatch", viewBox: "0 0 22 8", "aria-hidden": "true" };
  return svg("svg", traits, svg("path", { ...pen(seat), d: "M0 4H22" }));
}

/**
 * A cross marks each move that lost a board.
 * @param {(Standing & {isFaint?: boolean})[]} seats @param {number} cards
 * @param {number} ms How far to draw. @param {number} [length]
 */
export function chart(seats, cards, ms, length = Math.ceil((ms + 1) / 15_000) * 15_000) {
  const x = (/** @type {number} */ at) => ((1000 * at) / Math.max(1, length)).toFixed(1);
  const lines = seats.map(({ discards, isFaint }, seat) => {
    const steps = discards.map((one) => `H${x(one.ms)}V${cards - one.left}`);
    const d = `M0 ${cards - discards[0]?.left}${steps.join("")}H${x(ms)}`;
    return discards.length > 0 && svg("path", { ...pen(seat), d, opacity: isFaint && 0.3 });
  });
  const marks = seats.flatMap(({ discards, outlooks, isFaint }) =>
    outlooks.filter(isLosingMove).map((loss) => {
      const left = discards.findLast((one) => one.ms <= loss.ms)?.left ?? cards;
      const place = { "--x": Number(x(loss.ms)) / 1000, "--y": 1 - left / cards };
      return h("span", { class: isFaint ? "lost faded" : "lost", ...place }, "✕");
    }),
  );
  const plot = { viewBox: `0 0 1000 ${cards}`, preserveAspectRatio: "none", role: "img" };
  return h(
    "figure",
    "chart",
    h("span", "most", cards),
    h("span", "least", 0),
    svg(
      "svg",
      { ...plot, "aria-label": "Each player's cards left, over time" },
      svg("path", {
        class: "grid",
        d: [0, 1, 2, 3, 4].map((n) => `M0 ${(cards * n) / 4}H1000`).join(""),
      }),
      lines,
    ),
    h("div", { class: "marks", "aria-hidden": "true" }, marks),
    h(
      "figcaption",
      {},
      h("span", {}, marks.length ? "Cards left · ✕ the move that lost it" : "Cards left"),
      h("span", {}, clock(length)),
    ),
  );
}
