// Real elements, for the pages that are not yet functions of their state.

/** @import { Child, Traits } from "./dom.js" */
import * as controls from "./controls.js";
import * as dom from "./dom.js";

export { byId, url } from "./dom.js";
export { every, pause, within } from "./timers.js";

/** @template {keyof HTMLElementTagNameMap} T @param {T} tag @param {Traits | string} [traits] @param {Child[]} children */
export function h(tag, traits = {}, ...children) {
  return /** @type {HTMLElementTagNameMap[T]} */ (dom.element(dom.h(tag, traits, children)));
}
/** @param {Parameters<typeof dom.svg>} given */
export const svg = (...given) => dom.element(dom.svg(...given));
/** @param {Parameters<typeof controls.link>} given */
export const link = (...given) => dom.element(controls.link(...given));
/** @param {Parameters<typeof controls.button>} given */
export const button = (...given) =>
  /** @type {HTMLButtonElement} */ (dom.element(controls.button(...given)));

/** @param {Element} parent @param {Child[]} children */
export function fill(parent, ...children) {
  const wanted = [...h("div", {}, children).childNodes];
  wanted.forEach((node, at) => {
    const old = parent.childNodes[at];
    if (!old) parent.append(node);
    else if (!old.isEqualNode(node)) old.replaceWith(node);
  });
  while (parent.childNodes.length > wanted.length) parent.lastChild?.remove();
}
