// Brings elements into line with a description of them, changing only what differs. So the focus,
// scrolling, typed text and a translator's work all survive. A string only ever becomes a text
// node or an attribute's value.

/**
 * A real `Node` is put in its place and otherwise left alone. What is false or missing draws
 * nothing, but keeps its place, so that its siblings stay the elements that they were.
 * @typedef {VirtualElement | Node | string | number | boolean | null | undefined} Leaf
 */
/** @typedef {Leaf | Children} Child */
/** @typedef {Child[]} Children */
/**
 * Each is an attribute, a listener such as `onclick`, or a custom property such as `--row`. `key`
 * tells a child from its siblings, wherever it moves among them.
 * @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => void)>} Traits
 */
/** @typedef {VirtualElement | Node | string} Wanted */

const HTML = "http://www.w3.org/1999/xhtml";

export class VirtualElement {
  /** @param {string} tag @param {Traits} traits @param {Children} children */
  constructor(tag, traits, children, namespace = HTML) {
    this.tag = tag;
    this.traits = traits;
    this.children = children;
    this.namespace = namespace;
  }
}

/**
 * What was last drawn in each parent, by key. New descriptions are compared with this and not with
 * the page, which a translator may have rewritten.
 * @type {WeakMap<Element, Map<string, {wanted: Wanted, node: Node}>>}
 */
const drawn = new WeakMap();

/** @param {Element} parent @param {Children} children */
export function patch(parent, ...children) {
  const before = drawn.get(parent) ?? new Map();
  const oldKeys = [...before.keys()];
  const after = new Map();
  let isSame = true;
  for (const [key, wanted] of byKey(children)) {
    const old = before.get(key);
    const node = bringUpToDate(wanted, old);
    // A translator replaces text nodes. It is left to, until that text or its neighbours change.
    const isTranslated = typeof wanted === "string" && wanted === old?.wanted;
    isSame &&= key === oldKeys[after.size] && (isTranslated || node.parentNode === parent);
    after.set(key, { wanted, node });
  }
  drawn.set(parent, after);
  if (!isSame || before.size !== after.size) {
    arrange(parent, new Set([...after.values()].map(({ node }) => node)));
  }
}

/** A child with no key is known by its place. @param {Children} children @param {Map<string, Wanted>} found */
function byKey(children, path = "", found = new Map()) {
  children.forEach((child, at) => {
    if (Array.isArray(child)) byKey(child, `${path}${at}.`, found);
    else if (child instanceof VirtualElement) {
      const { key } = child.traits;
      let name = key ? `${child.tag}#${key}` : `${child.tag}@${path}${at}`;
      while (found.has(name)) name += "+";
      found.set(name, child);
    } else if (child instanceof Node) found.set(`node@${path}${at}`, child);
    else if (child === 0 || (child && child !== true)) found.set(`@${path}${at}`, String(child));
  });
  return found;
}

/** @param {Wanted} wanted @param {{wanted: any, node: any}} [old] Of the same kind. @returns {Node} */
function bringUpToDate(wanted, old) {
  if (wanted instanceof Node) return wanted;
  if (wanted === old?.wanted) return old.node;
  if (typeof wanted === "string") {
    return old ? Object.assign(old.node, { data: wanted }) : new Text(wanted);
  }
  const element = old?.node ?? document.createElementNS(wanted.namespace, wanted.tag);
  const had = old?.wanted.traits ?? {};
  for (const name in { ...had, ...wanted.traits }) {
    const value = wanted.traits[name];
    // A box that the user has ticked goes back if the state did not follow.
    if (name === "checked" || name === "selected") element[name] = Boolean(value);
    else if (value !== had[name] && name !== "key") setTrait(element, name, value);
  }
  // An element that is described as empty may be filled by other means.
  if (wanted.children.length || old?.wanted.children.length) patch(element, ...wanted.children);
  return element;
}

/** @param {any} element @param {string} name @param {Traits[string]} value */
function setTrait(element, name, value) {
  const isAbsent = value === false || value === null || value === undefined;
  const text = isAbsent || value === true ? "" : String(value);
  if (name.startsWith("on")) element[name] = value || null;
  else if (name.startsWith("--")) element.style.setProperty(name, text);
  else if (isAbsent) element.removeAttribute(name);
  else element.setAttribute(name, text);
  if (name === "value" && element.value !== text) element.value = text;
}

/** Makes these the parent's children. Moving the focused one would blur it, so the rest move. @param {Element} parent @param {Set<Node>} nodes */
function arrange(parent, nodes) {
  for (const node of [...parent.childNodes]) if (!nodes.has(node)) node.remove();
  let next = parent.firstChild;
  for (const node of nodes) {
    const hasFocus = node.parentNode === parent && node.contains(document.activeElement);
    if (node === next || hasFocus) next = node.nextSibling;
    else parent.insertBefore(node, next);
  }
}
