// What is printed on the cards. The drawings are put in the page once, and each card refers to them.

import { element, h, svg } from "../ui/dom.js";
import { rank } from "../ui/words.js";

const [INK, SKIN, GOLD, WHITE] = ["#27232b", "#fbd9b5", "#f2b632", "#fffdf6"];
const ROBE = "var(--robe)";

const SUITS = {
  H: "M10 19C6 14.5 1 11 1 6.2 1 3.4 3.1 1.5 5.5 1.5 7.6 1.5 9.2 2.8 10 5c.8-2.2 2.4-3.5 4.5-3.5C16.9 1.5 19 3.4 19 6.2 19 11 14 14.5 10 19Z",
  D: "M10 0Q13.4 5.6 17.8 10 13.4 14.4 10 20 6.6 14.4 2.2 10 6.6 5.6 10 0Z",
  S: "M10 .3C13.5 4.7 18.5 7.5 18.5 11.7c0 4.5-5.6 5.6-7.7 2 .1 2.8.9 4.5 2.7 5.8h-7c1.8-1.3 2.6-3 2.7-5.8-2.1 3.6-7.7 2.5-7.7-2C1.5 7.5 6.5 4.7 10 .3Z",
  C: "M10 .6a4.2 4.2 0 0 1 3.2 6.9l-.5.9a4.2 4.2 0 1 1-1.9 4.6c.1 3.3.9 5.2 2.7 6.5h-7c1.8-1.3 2.6-3.2 2.7-6.5a4.2 4.2 0 1 1-1.9-4.6l-.5-.9A4.2 4.2 0 0 1 10 .6Z",
};

const SHOULDERS = "M2 41c0-8 8-10 18-11 10 1 18 3 18 11z";
const HEAD = "M13 13h14v8c0 5-3 8.5-7 8.5S13 26 13 21z";
const EYES = "M16.2 18.6h1.1v1.3h-1.1zM22.7 18.6h1.1v1.3h-1.1z";

/** Each court card's portrait, as shapes and their colours from back to front. @type {Record<string, string[][]>} */
const PORTRAITS = {
  K: [
    [SHOULDERS, ROBE],
    ["M8 33l5-3h14l5 3-4 8H12z", WHITE],
    ["M11 13h18c1 5 3 9 1 13H10c-2-4 0-8 1-13z", "#d8d4cc"],
    [HEAD, SKIN],
    ["M12.5 21c2 3 4 1.5 7.5 1.5s5.5 1.5 7.5-1.5c1 8-3 13-7.5 16-4.5-3-8.5-8-7.5-16z", "#d8d4cc"],
    [
      "M15.5 25.5c2-3 3.5-2.5 4.5-1.5 1-1 2.5-1.5 4.5 1.5-2 .8-3.5.3-4.5-.5-1 .8-2.5 1.3-4.5.5z",
      WHITE,
    ],
    ["M11 14.5 8.5 3.5l6.5 5L20 1l5 7.5 6.5-5-2.5 11z", GOLD],
    ["m20 8 2 2.5-2 2.5-2-2.5z", ROBE],
    [EYES, INK],
  ],
  Q: [
    ["M20 8c10 0 10 9 10.5 14 .3 4 4 7 1.5 12H8c-2.5-5 1.2-8 1.5-12C10 17 10 8 20 8z", "#a8552a"],
    [SHOULDERS, ROBE],
    ["M17 27h6l.5 3.5 4.5 1c-1 8-15 8-16 0l4.5-1z", SKIN],
    ["M13 19c3.5-1 6-3 7-5.5 1 2.5 3.5 4.5 7 5.5v2c0 5-3 8.5-7 8.5S13 26 13 21z", SKIN],
    ["M13 11 10.5 4l5.5 3 4-5.5L24 7l5.5-3-2.5 7c-4-1.5-10-1.5-14 0z", GOLD],
    ["m20 33 2 2.5-2 2.5-2-2.5z", GOLD],
    ["M18 24.8h4c-.8 1.9-3.2 1.9-4 0z", "#d9384a"],
    ["M16.2 19.8h1.1v1.3h-1.1zM22.7 19.8h1.1v1.3h-1.1z", INK],
  ],
  J: [
    [SHOULDERS, ROBE],
    ["M17 33h6v8h-6z", GOLD],
    ["m12 30.5 8-2 8 2-3.5 5.5-4.5-4-4.5 4z", WHITE],
    ["M11 13h18c1 4 3.5 11-1 13H12c-4.5-2-2-9-1-13z", "#e9a83a"],
    [HEAD, SKIN],
    ["M23 10C24 3 31 0 37 2c-1 6-6 9-14 8z", WHITE],
    ["M10.5 14C4 10 11 4.5 19 4.5S33 10 29.5 14z", ROBE],
    ["M10.5 12.5h19v3h-19z", GOLD],
    ["M17.5 24.5q2.5 2 5 0", "none"],
    [EYES, INK],
  ],
};

const OUTLINED = { stroke: INK, "stroke-width": 0.8, "stroke-linejoin": "round" };
const symbols = [
  ...Object.entries(SUITS).map(([suit, d]) =>
    svg("symbol", { id: `suit-${suit}`, viewBox: "0 0 20 20" }, svg("path", { d })),
  ),
  ...Object.entries(PORTRAITS).map(([court, shapes]) => {
    const paths = shapes.map(([d, fill]) => svg("path", { d, fill }));
    return svg("symbol", { id: `court-${court}`, viewBox: "0 0 40 40", ...OUTLINED }, paths);
  }),
];
document.body.append(element(svg("svg.unseen", { "aria-hidden": "true" }, symbols)));

/** @param {string} card */
export const isRed = (card) => "DH".includes(card[1]);

/** A card's rank, its small suit, and its portrait or large suit. @param {string} card */
export function face(card) {
  const drawing = (/** @type {string} */ kind, /** @type {string} */ id) =>
    svg("svg", { class: kind, key: kind, "aria-hidden": "true" }, svg("use", { href: `#${id}` }));
  const suit = `suit-${card[1]}`;
  return [
    h("span.rank", { translate: "no" }, rank(card)),
    drawing("pip", suit),
    card[0] in PORTRAITS ? drawing("court", `court-${card[0]}`) : drawing("pip middle", suit),
  ];
}

/** A few cards held in a fan, as a decoration. @param {string[]} cards An empty one is face down. */
export function fan(cards) {
  const held = cards.map((card, at) => {
    const kind = card ? `card open ${isRed(card) ? "red" : ""}` : "card back";
    return h("span", { class: kind, "--turn": at - (cards.length - 1) / 2 }, card && face(card));
  });
  return h("div.fan", { "aria-hidden": "true" }, held);
}
