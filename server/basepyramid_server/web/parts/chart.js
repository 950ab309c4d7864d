// Cards left over time, a line for each player.

/** @import * as M from "../messages.js" */
import { h, svg } from "./dom.js";
import { clock } from "./words.js";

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

/** @param {(M.Discards | undefined)[]} seats @param {number} cards @param {number} ms How far to draw. @param {number} [length] */
export function chart(seats, cards, ms, length = Math.ceil((ms + 1) / 15_000) * 15_000) {
  const x = (/** @type {number} */ at) => ((1000 * at) / Math.max(1, length)).toFixed(1);
  const lines = seats.map((discards, seat) => {
    if (!discards) return null;
    const steps = discards.ms.map((at, n) =>
      at <= ms ? `H${x(at)}V${cards - discards.left[n]}` : "",
    );
    return svg("path", {
      ...pen(seat),
      d: `M0 ${cards - discards.left[0]}${steps.join("")}H${x(ms)}`,
    });
  });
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
    h("figcaption", {}, h("span", {}, "Cards left"), h("span", {}, clock(length))),
  );
}
