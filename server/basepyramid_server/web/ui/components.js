// The pieces that pages are made of, other than controls.

/** @import { Child } from "./dom.js" */
import { link } from "./controls.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";

/** A titled card. @param {Child} title @param {Child} aside Beside the title, such as a link to more. @param {Child[]} children */
export function section(title, aside, ...children) {
  return h("section", "box", h("div", "between", h("h2", {}, title), aside), children);
}

/** What a tile holds, for a button or a link of the class `tile`. @param {Child} picture @param {Child} title @param {Child} [note] */
export function tileLabel(picture, title, note) {
  const words = h("span", "words", h("b", {}, title), " ", h("small", {}, note));
  return [h("span", { class: "picture", "aria-hidden": "true" }, picture), words];
}

/** A large link. @param {string} path @param {Child} picture @param {Child} title @param {Child} [note] */
export function tile(path, picture, title, note) {
  return link(path, tileLabel(picture, title, note), "tile");
}

/** A few numbers side by side. @param {([string, Child] | false)[]} all Each has a name and a value. */
export function figures(all) {
  const one = (/** @type {[string, Child]} */ [name, value]) =>
    h("div", {}, h("dt", {}, name), h("dd", {}, value));
  return h("dl", "figures", all.filter((figure) => figure !== false).map(one));
}

/** What stands where there is nothing yet, or something went wrong. @param {import("./icons.js").Icon} name @param {Child} title @param {Child} words @param {Child[]} steps */
export function notice(name, title, words, ...steps) {
  return h(
    "section",
    "box centred notice",
    h("span", "picture", icon(name)),
    h("h1", {}, title),
    h("p", "faint", words),
    h("div", "actions", steps),
  );
}

/** @param {number} done From 0 to 1. */
export function bar(done) {
  return h("span", "bar", h("span", { "--done": Math.min(1, Math.max(0, done)) }));
}

/** A code, a seed or a link, which a translator must leave as it is. @param {string} text */
export function code(text, kind = "") {
  return h("span", { class: `code ${kind}`, translate: "no" }, text);
}
