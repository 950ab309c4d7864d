// Making elements. A string only ever becomes a text node or an attribute's value.

import { ROOT } from "../net/identity.js";

/** @typedef {Node | string | number | false | null | undefined} Leaf */
/** @typedef {Leaf | Leaf[]} Child */
/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => void)>} Traits */

/**
 * A trait is an attribute, a listener such as `onclick`, or a custom property such as `--row`.
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag @param {Traits | string} [traits] A string is the class.
 * @param {Child[]} children
 */
export function h(tag, traits = {}, ...children) {
  return furnish(document.createElement(tag), traits, children);
}

/** @param {string} tag @param {Traits | string} traits @param {Child[]} children */
export function svg(tag, traits, ...children) {
  return furnish(document.createElementNS("http://www.w3.org/2000/svg", tag), traits, children);
}

/**
 * @template {HTMLElement | SVGElement} E
 * @param {E} element @param {Traits | string} traits @param {Child[]} children
 */
function furnish(element, traits, children) {
  for (const [name, value] of Object.entries(
    typeof traits === "string" ? { class: traits } : traits,
  )) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, String(value));
    else if (value === true) element.setAttribute(name, "");
    else if (value !== false && value !== null && value !== undefined)
      element.setAttribute(name, String(value));
  }
  element.append(...nodes(children));
  return element;
}

/** @param {Child[]} children */
function nodes(children) {
  return children
    .flat()
    .filter((child) => child || child === 0)
    .map((child) => (child instanceof Node ? child : document.createTextNode(String(child))));
}

/**
 * Replace an element's children, but only those that differ, so that a tap in progress, the focus
 * and a screen reader's place survive. So a listener must not depend on more than its element shows.
 * @param {Element} parent @param {Child[]} children
 */
export function fill(parent, ...children) {
  const focused = parent.contains(document.activeElement) ? document.activeElement : null;
  const wanted = nodes(children);
  wanted.forEach((node, at) => {
    const old = parent.childNodes[at];
    if (!old) parent.append(node);
    else if (!old.isEqualNode(node)) old.replaceWith(node);
  });
  while (parent.childNodes.length > wanted.length) parent.lastChild?.remove();
  if (focused instanceof HTMLElement && !focused.isConnected) {
    const controls = [...parent.querySelectorAll(focused.tagName)];
    const key = focused.dataset.key;
    const heir = controls.find((one) =>
      key ? one.getAttribute("data-key") === key : one.textContent === focused.textContent,
    );
    if (heir instanceof HTMLElement) heir.focus();
  }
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

/** @param {string} href @param {Child} label @param {string} [kind] */
export function link(href, label, kind = "button") {
  return h("a", { href: url(href), class: kind }, label);
}

/**
 * An action that gives a promise asks something of the server, so a double tap does it once.
 * @param {Child} label @param {() => unknown} action @param {Traits | string} [traits]
 */
export function button(label, action, traits = {}) {
  const given = typeof traits === "string" ? { class: traits } : traits;
  /** @type {"new" | "busy" | "done"} */
  let request = "new";
  /** @param {MouseEvent} event */
  function onclick({ detail: taps }) {
    if (request === "busy" || (request === "done" && taps === 2)) return;
    const doing = action();
    if (!(doing instanceof Promise)) return;
    request = "busy";
    doing.finally(() => {
      request = "done";
    });
  }
  return h("button", { type: "button", onclick, ...given }, label);
}

/** Now, and then again until the signal. @param {number} ms @param {AbortSignal} signal @param {() => unknown} action */
export function every(ms, signal, action) {
  if (signal.aborted) return;
  const timer = setInterval(action, ms);
  signal.addEventListener("abort", () => clearInterval(timer));
  action();
}

/** A controller that is also aborted with its parent. @param {AbortSignal} parent */
export function within(parent) {
  const child = new AbortController();
  if (parent.aborted) child.abort();
  parent.addEventListener("abort", () => child.abort(), child);
  return child;
}

/** @param {number} ms @param {AbortSignal} signal */
export async function pause(ms, signal) {
  await new Promise((resolve) => setTimeout(resolve, ms));
  signal.throwIfAborted();
}
