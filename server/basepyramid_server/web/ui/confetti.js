// A shower of suits over the page. Any tap or key ends it.

import { element, h, svg } from "./dom.js";

const PIECES = 48;
const LENGTH_MS = 2800;
const STRAY_TAP_MS = 400; // a tap this soon was meant for the board

/** @param {string} [words] Shown large for a moment. */
export function celebrate(words) {
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  const pieces = Array.from({ length: PIECES }, (_, n) => {
    const [across, height] = [Math.random() - 0.5, Math.random()];
    const flight = { "--across": across, "--height": height, "--wait": n / PIECES };
    const suit = svg("use", { href: `#suit-${"HSDC"[n % 4]}` });
    return h("i", flight, svg("svg", suit));
  });
  const traits = { class: "confetti", "aria-hidden": "true", "data-words": words };
  const shower = document.body.appendChild(element(h("div", traits, pieces)));
  const over = new AbortController();
  function end() {
    shower.remove();
    over.abort();
  }
  setTimeout(end, LENGTH_MS);
  setTimeout(() => {
    for (const type of ["click", "keydown"]) addEventListener(type, end, over);
  }, STRAY_TAP_MS);
}
