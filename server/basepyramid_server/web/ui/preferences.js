// The switches for sound and for a left-handed board.

import { recall, remember } from "../net/saved.js";
import { h } from "./dom.js";
import { hasSound } from "./sounds.js";

export function showHand() {
  document.documentElement.classList.toggle("left-handed", recall("hand") === "left");
}

export function preferences() {
  /** @type {(label: string, checked: boolean, change: (on: boolean) => void) => Node} */
  const option = (label, checked, change) =>
    h(
      "label",
      "switch",
      h("input", { type: "checkbox", checked, onchange: (event) => change(event.target.checked) }),
      label,
    );
  return h(
    "div",
    "actions",
    option("Sound", hasSound(), (on) => remember("sound", on ? null : "off")),
    option("Left-handed", recall("hand") === "left", (on) => {
      remember("hand", on ? "left" : null);
      showHand();
    }),
  );
}
