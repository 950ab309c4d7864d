// Keys go by their place, so that they lie under the same fingers on every layout. Each is named by
// what QWERTY has there, and labelled with what this keyboard has, as far as that can be known.

import { recall, remember } from "../net/saved.js";

/** By a key's name. @type {Record<string, string>} */
const printed = JSON.parse(recall("keys") ?? "{}");

// Only Chromium can say, and only over HTTPS. Elsewhere each key is learnt when it is first pressed.
Reflect.get(navigator, "keyboard")
  ?.getLayoutMap?.()
  .then((/** @type {Map<string, string>} */ layout) => {
    for (const [code, character] of layout) {
      if (nameOf(code)) printed[nameOf(code)] ??= character;
    }
  })
  .catch(() => {});

// Cards show their letters only to someone who has a keyboard to hand.
addEventListener("keydown", ({ target }) => {
  if (!(target instanceof HTMLInputElement)) document.documentElement.classList.add("has-keys");
});

/** @param {string} code */
const nameOf = (code) => code.match(/^Key([A-Z])$/)?.[1].toLowerCase() ?? "";

/** @param {string} key */
export const labelOf = (key) => printed[key] ?? key;

/** Name the key that was pressed: a letter by its place, and any other by what it is. @param {KeyboardEvent} event */
export function keyOf({ code, key, shiftKey }) {
  const [name, character] = [nameOf(code), key.toLowerCase()];
  if (!name || character === "?") return character;
  if (!shiftKey && character.length === 1 && printed[name] !== character) {
    printed[name] = character;
    remember("keys", JSON.stringify(printed));
  }
  return name;
}
