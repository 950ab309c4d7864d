// Writes the sentences that players read. Every one of them goes through `t`.

/** @import { Child } from "./dom.js" */

export const LANGUAGE = "en";

/** @typedef {Record<string, Child>} Values */
/** Text, unless a value is an element. @template V @typedef {V[keyof V] extends string | number ? string : Child} Written */

/**
 * Fills in a whole sentence's named placeholders. With two forms, the value named `count` chooses
 * between them. Both must be literals at the call, so that they can be listed for translation.
 * @type {{
 *   (sentence: string): string,
 *   <V extends Values>(sentence: string, values: V): Written<V>,
 *   <V extends Values & {count: number}>(one: string, several: string, values: V): Written<V>,
 * }}
 */
export const t = (/** @type {string} */ sentence, /** @type {any[]} */ ...rest) => {
  const values = rest.at(-1) ?? {};
  const form = rest.length === 2 && values.count !== 1 ? rest[0] : sentence;
  const pieces = form.split(/\{(\w+)\}/);
  return joined(
    pieces.map((/** @type {string} */ piece, at = 0) => (at % 2 ? values[piece] : piece)),
  );
};

/**
 * Such as "Ann, Bob and Cy".
 * @template {Child} Item @param {Item[]} items @returns {Item extends string ? string : Child}
 */
export function list(items) {
  const places = items.map((_, at) => String(at));
  const parts = new Intl.ListFormat("en-GB").formatToParts(places);
  return joined(parts.map(({ type, value }) => (type === "element" ? items[+value] : value)));
}

/** @param {Child[]} parts @returns {any} */
const joined = (parts) => (parts.some((part) => typeof part === "object") ? parts : parts.join(""));
