// The pieces that pages are made of, other than controls.

import { link } from "./controls.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";

/** @param {import("./dom.js").Selector} selector @returns {(...children: Child[]) => Child} */
function styled(selector) {
  return (...children) => h(selector, ...children);
}

export const panel = styled("section.box");
/** The green panel that leads a page. */
export const feltPanel = styled("section.box.felt.centred");
export const stacked = styled("div.stack");
export const tightStack = styled("div.stack.tight");
export const buttonRow = styled("div.actions");
/** The buttons for what a player is most likely to do next. */
export const mainButtons = styled("div.actions.next");
export const rowList = styled("ul.rows");
export const faintLine = styled("p.faint");
export const smallPrint = styled("p.faint.small-print");
export const footnote = styled("p.faint.centred.small-print");

/** @param {string} key What tells it from the other rows. @param {Child[]} children */
export const listRow = (key, ...children) => h("li", { key }, ...children);

/** The words of a row or a tile, with a note beneath them. @param {Child} title @param {Child} note */
export const notedWords = (title, note) => h("span.row-words", title, " ", h("small.faint", note));

/** The same with a bold title. @param {Child} title @param {Child} note */
export const rowWords = (title, note) => notedWords(h("b", title), note);

/** Side by side on a wide screen. @param {Child[]} left @param {Child[]} right */
export const twoColumns = (left, right, kind = "columns even") =>
  h("div", { class: kind }, stacked(...left), stacked(...right));

/** A titled card. @param {Child} title @param {Child[]} children */
export const section = (title, ...children) => sectionWith(title, null, ...children);

/** The same with something beside its title, such as a link to more. @param {Child} title @param {Child} aside @param {Child[]} children */
export function sectionWith(title, aside, ...children) {
  return panel(h("div.between", h("h2", title), aside), children);
}

/** A titled list, or nothing if it has no rows. @param {Child} title @param {Child[]} rows */
export const listSection = (title, rows) => rows.length > 0 && section(title, rowList(rows));

/** An icon on a tinted square. @param {Icon} name */
export const iconPicture = (name) => h("span.picture", icon(name));

/** What a tile holds, for a button or a link of the class `tile`. @param {Child} picture @param {Child} title @param {Child} [note] */
export function tileLabel(picture, title, note) {
  const words = rowWords(title, note);
  return [h("span.picture", { "aria-hidden": "true" }, picture), words];
}

/** A large link. @param {string} path @param {Child} picture @param {Child} title @param {Child} [note] */
export function tile(path, picture, title, note) {
  return link(path, tileLabel(picture, title, note), "tile");
}

/** A few numbers side by side. @param {([string, Child] | false)[]} all Each has a name and a value. */
export function figures(all) {
  const one = (/** @type {[string, Child]} */ [name, value]) =>
    h("div", h("dt", name), h("dd", value));
  return h("dl.figures", all.filter((figure) => figure !== false).map(one));
}

/** What stands where there is nothing yet, or something went wrong. @param {Icon} name @param {Child} title @param {Child} words @param {Child[]} steps */
export function notice(name, title, words, ...steps) {
  const heading = [iconPicture(name), h("h1", title)];
  return h("section.box.centred.notice", heading, faintLine(words), buttonRow(steps));
}

/** @param {number} done From 0 to 1. */
export function bar(done) {
  return h("span.bar", h("span", { "--done": Math.min(1, Math.max(0, done)) }));
}

/** A code, a seed or a link, which a translator must leave as it is. @param {string} text */
export function code(text, kind = "") {
  // A link that is too long for its line breaks after a slash, and not inside its code.
  const parts = text.split("/").map((part, at) => (at ? ["/", h("wbr"), part] : part));
  return h("span.code", { class: kind, translate: "no" }, parts);
}
