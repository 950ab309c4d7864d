// Writes the sentences that players read. Every one of them goes through `t`.

/**
 * A language's sentences, by their English. `plurals` says which of a sentence's forms goes with
 * each of `Intl`'s kinds of number.
 * @typedef {{language: string, plurals: Record<string, number>, sentences: Record<string, string | string[]>}} Catalogue
 */

/** The tag to give `Intl`. It changes when the player switches. */
export let LANGUAGE = "en";
/** The same with the reader's region, which orders a date and chooses a 12 or 24 hour clock. */
export let DATE_LOCALE = LANGUAGE;
/** @type {Map<string, string | string[]>} */
let translations;
/** @type {(count: number) => number} */
let formNumber;
/** @type {Intl.NumberFormat} */
let numbers;
/** @type {Intl.ListFormat} */
let lists;

/** @param {Catalogue} [catalogue] English needs none. */
export function useCatalogue(catalogue = { language: "en", plurals: {}, sentences: {} }) {
  const { language, plurals, sentences } = catalogue;
  const rules = new Intl.PluralRules(language);
  LANGUAGE = language;
  const wanted = globalThis.navigator?.languages ?? [];
  const own = wanted.find((tag) => tag.startsWith(`${language}-`)) ?? wanted[0];
  const region = own?.match(/-([A-Z]{2}|\d{3})\b/)?.[1];
  DATE_LOCALE = new Intl.Locale(language, { region }).toString();
  translations = new Map(Object.entries(sentences));
  formNumber = (count) => plurals[rules.select(count)] ?? plurals.other;
  numbers = new Intl.NumberFormat(language);
  // Our English has no comma before "and".
  lists = new Intl.ListFormat(language === "en" ? "en-GB" : language);
}

useCatalogue(/** @type {{catalogue?: Catalogue}} */ (globalThis).catalogue);

/** Writes a number as the language does. Four digits, as in a rating, stay together. @param {number} value */
export const number = (value) =>
  Number.isInteger(value) && Math.abs(value) < 10_000 ? String(value) : numbers.format(value);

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
  /** @type {string} */
  const english = rest.length === 2 && values.count !== 1 ? rest[0] : sentence;
  const known = translations.get(sentence);
  const form = (Array.isArray(known) ? known[formNumber(values.count)] : known) ?? english;
  return joined(
    form.split(/\{(\w+)\}/).map((piece, at) => (at % 2 ? write(values[piece]) : piece)),
  );
};

/** An empty value leaves an invisible mark, on which every browser test fails. @param {Child} value */
function write(value) {
  if (typeof value === "number") return number(value);
  return [value].flat().some(Boolean) ? value : "\u2063";
}

/**
 * Such as "Ann, Bob and Cy".
 * @template {Child} Item @param {Item[]} items @returns {Item extends string ? string : Child}
 */
export function list(items) {
  const places = items.map((_, at) => String(at));
  const parts = lists.formatToParts(places);
  return joined(parts.map(({ type, value }) => (type === "element" ? items[+value] : value)));
}

/** @param {Child[]} parts @returns {any} */
const joined = (parts) => (parts.some((part) => typeof part === "object") ? parts : parts.join(""));
