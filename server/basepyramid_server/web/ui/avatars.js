// Players' pictures: an initial on a colour of their own, or a bot's face.

import { h, svg } from "./dom.js";
import { plainName } from "./words.js";

const COLOURS = 6;
const [INK, GOLD] = ["#1d2733", "#f6c244"];

/**
 * Each bot's colour, the lines of its eyes and mouth, and what it wears on its head.
 * @type {Record<string, [string, string, string]>}
 */
const BOTS = {
  novice: [
    "#9fdc8c",
    "M18 27v2M30 27v2M22.5 35a1.5 1.5 0 1 0 3 0 1.5 1.5 0 1 0-3 0",
    "M24 15c0-6-3-9-9-9 0 5 3 7 9 7 5 0 8-3 8-8-6 0-8 4-8 10",
  ],
  casual: [
    "#ffc38a",
    "M15 28q3-4 6 0M27 28q3-4 6 0M19 33q5 5 10 0",
    "M11 18c0-13 26-13 26 0h8v3H11z",
  ],
  steady: ["#9cd0f5", "M18 26v3M30 26v3M19 35h10", "M23 16v-5a3.5 3.5 0 1 1 2 0v5z"],
  careful: [
    "#8fe0d0",
    "M13.5 27a4.5 4.5 0 1 0 9 0 4.5 4.5 0 1 0-9 0M25.5 27a4.5 4.5 0 1 0 9 0 4.5 4.5 0 1 0-9 0M22.5 27h3M18 27v.1M30 27v.1M21 36h6",
    "M7 19v-3h4c0-14 26-14 26 0h4v3z",
  ],
  keen: [
    "#ffa9a0",
    "m14 23 7 2M34 23l-7 2M18 28v1.5M30 28v1.5M18 34q6 5 12 0z",
    "m13 17 1-10 6 5 4-9 4 9 6-5 1 10z",
  ],
  shrewd: [
    "#cdb2f7",
    "M15 27h6M25.5 27a4.5 4.5 0 1 0 9 0 4.5 4.5 0 1 0-9 0M30 27v.1M34.5 28v8M19 36q6 1 9-2",
    "M9 18v-3h6L14 3h20l-1 12h6v3z",
  ],
  sharp: [
    "#c4ccd6",
    "M12 25h24M14 25c0 7 8 7 8 0M26 25c0 7 8 7 8 0M16 27.5h4M28 27.5h4M20 36q6 2 9-2",
    "M12 17 10 5l8 6 6-8 6 8 8-6-2 12z",
  ],
};

/** @param {string} level */
export function botFace(level) {
  const [colour, features, hat] = BOTS[level] ?? BOTS.steady;
  const rounded = { "stroke-linecap": "round", "stroke-linejoin": "round" };
  const lines = { stroke: INK, "stroke-width": 2, ...rounded };
  return svg(
    "svg.avatar",
    { viewBox: "0 0 48 48", "aria-hidden": "true", ...lines },
    svg("rect", { x: 4, y: 25, width: 40, height: 9, rx: 3, fill: GOLD }),
    svg("rect", { x: 8, y: 16, width: 32, height: 27, rx: 9, fill: colour }),
    svg("path", { d: hat, fill: level === "shrewd" ? "#4b3a78" : GOLD }),
    svg("path", { d: features, fill: "none" }),
  );
}

/** The trait that gives an element one of the theme's colours, as `--colour`. @param {number} number */
export const pen = (number) => ({ "--colour": `var(--pen-${number % COLOURS})` });

/** @param {string} player */
const ownColour = (player) =>
  [...player].reduce((sum, letter) => sum + letter.charCodeAt(0), 0) % COLOURS;

/**
 * Which of the theme's colours is a player's. Racers choose in the order of their ids, and one whose
 * own is taken has the next that is free, so a race, its result and its replay all agree.
 * @param {string} player @param {{player: string}[]} [racers] All of their race's.
 */
export function colourOf(player, racers = []) {
  const taken = new Set();
  for (const id of racers.map((one) => one.player).sort()) {
    let colour = ownColour(id);
    while (taken.has(colour)) colour = (colour + 1) % COLOURS;
    if (id === player) return colour;
    if (taken.add(colour).size === COLOURS) taken.clear();
  }
  return ownColour(player);
}

/** @param {{player: string, name: string, hidden?: boolean, level?: string | null}} one `level` is that of a bot of the server's. @param {{player: string}[]} [racers] */
export function avatar({ player, name, hidden, level }, racers) {
  if (level) return botFace(level);
  const traits = { translate: "no", ...pen(colourOf(player, racers)) };
  // Shown by a style, so that it is not read out or copied with the name.
  const [initial] = plainName({ player, name, hidden });
  return h("span.avatar", { ...traits, "data-initial": initial, "aria-hidden": "true" });
}
