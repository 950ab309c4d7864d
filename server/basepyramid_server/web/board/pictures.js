// Boards too small to read: a game's shape, and how much of a deal is left.

import { svg } from "../ui/dom.js";
import { VARIANTS } from "../variants.js";

/** @param {number[][]} places */
const shapes = (places) =>
  places.map(([row, col]) => `M${col + 0.3} ${row * 1.6 + 0.2}h1.4v1.1h-1.4z`).join("");

/** @param {number[][]} all @param {number[][]} solid */
function picture(all, solid) {
  const rows = Math.max(...all.map(([row]) => row)) + 1;
  return svg(
    "svg.mini",
    { viewBox: `0 0 14 ${(rows * 1.6).toFixed(1)}`, "aria-hidden": "true" },
    svg("path", { d: shapes(all), opacity: 0.2 }),
    svg("path", { d: shapes(solid) }),
  );
}

/** A game's layout, with its waste piles in a faint row beneath. @param {string} variant */
export function layoutPicture(variant) {
  const { places, wastePiles } = VARIANTS[variant] ?? VARIANTS.base;
  const piles = Array.from({ length: wastePiles + 1 }, (_, n) => [8.4, 6 - wastePiles + 2 * n]);
  return picture([...places, ...piles], wastePiles > 1 ? [...places, ...piles.slice(1)] : places);
}

/** A pyramid that shrinks with a racer's count. It tells nothing of which cards they hold. @param {number} left @param {number} cards */
export function miniPyramid(left, cards) {
  const { places } = VARIANTS.classic;
  return picture(places, places.slice(0, Math.ceil((places.length * left) / cards)));
}

/** Which of a board's cards are still there. @param {M.Board} board */
export function boardOutline({ tableau, layout }) {
  const places = layout.map(({ row, col }) => [row, col]);
  const left = places.filter((_, slot) => tableau[slot]);
  return picture(places, left);
}
