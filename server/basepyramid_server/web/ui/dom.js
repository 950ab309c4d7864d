// Describing elements, and keeping the page drawn. A view is a function from state to elements.
// Every view on the page is drawn again after each message from the server, tap and key, so code
// only changes state. After any other change, such as a timer's, it calls `redraw`.

import { ROOT } from "../net/identity.js";
import { patch, VirtualElement } from "./patch.js";

/** @typedef {import("./patch.js").Child} Child */
/** @typedef {import("./patch.js").Traits} Traits */
/** @typedef {() => Child} View */

/** @typedef {keyof HTMLElementTagNameMap} Tag */
/** @typedef {Tag | `${Tag}.${string}`} Selector A tag and its classes, such as `p.faint`. */
/** @typedef {[Traits, ...Child[]] | Child[]} Contents Any traits, and then the children. */

/** Describes an element: `h("a.chip", { href }, words)`. @param {Selector} selector @param {Contents} contents */
export const h = (selector, ...contents) => describe(selector, contents);

/** @param {string} selector @param {Contents} contents */
export const svg = (selector, ...contents) =>
  describe(selector, contents, "http://www.w3.org/2000/svg");

/** @param {string} selector @param {any[]} contents @param {string} [namespace] */
function describe(selector, contents, namespace) {
  const [tag, ...classes] = selector.split(".");
  const traits = contents[0]?.constructor === Object ? contents.shift() : {};
  if (traits.class) classes.push(traits.class);
  const named = { ...traits, class: classes.join(" ") || null };
  return new VirtualElement(tag, named, contents, namespace);
}

/** The traits that name a picture, to a screen reader and under a mouse. @param {string} words */
export const labelled = (words) => ({ "aria-label": words, title: words });

/** Makes a real element, for code that changes it directly. @param {VirtualElement} described */
export function element(described) {
  const holder = document.createElement("div");
  patch(holder, described);
  return /** @type {HTMLElement} */ (holder.firstChild);
}

/** @type {Map<Element, View>} */
const views = new Map();
let isDue = false;

/**
 * Draws a view in an element now, and at each redraw until the signal or another view's turn.
 * @param {Element} parent @param {View} view @param {AbortSignal} [signal]
 */
export function mount(parent, view, signal) {
  views.set(parent, view);
  signal?.addEventListener("abort", () => views.get(parent) === view && views.delete(parent));
  patch(parent, view());
}

/** Draws every view before the next frame, once however often it is asked. */
export function redraw() {
  if (isDue) return;
  isDue = true;
  requestAnimationFrame(() => {
    isDue = false;
    for (const [parent, view] of views) patch(parent, view());
  });
}

for (const type of ["click", "pointerup", "keydown", "input", "change", "submit", "toggle"]) {
  addEventListener(type, redraw, { capture: true });
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} path From the site's root. @param {Record<string, unknown>} [query] */
export function url(path, query = {}) {
  const address = new URL(path, ROOT);
  for (const [name, value] of Object.entries(query)) {
    if (value) address.searchParams.set(name, String(value));
  }
  return address.href;
}
