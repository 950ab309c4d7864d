// Finds the code or race id in what somebody typed or pasted, as the protocol's `tidy_code` does.

export const CODE_LENGTHS = { watch: 8, tournament: [7, 10], challenge: 11, race: 24 };

const SYMBOL = "[CDFHJKLMQRWXY2-9]";
const IN_LINK = /\/(?:r|c|t|projector|watch|replay|review|invite|link)\/([^/?#\s]+)/i;
const WORD = /[\p{L}\p{N}]+/gu;
const GROUP = `(?<![\\p{L}\\p{N}])${SYMBOL}+(?![\\p{L}\\p{N}])`;
const GROUPS = new RegExp(`${GROUP}(?:[\\s\\p{Pd}]+${GROUP})*`, "gu");
const WHOLE = new RegExp(`^(?:${SYMBOL}{6,12}|[0-9A-F]{24})$`);

/** @param {string} typed */
export function tidyCode(typed) {
  const text = decoded(typed.match(IN_LINK)?.[1] ?? typed)
    .replace(/\p{Default_Ignorable_Code_Point}/gu, "")
    .normalize("NFKC")
    .toUpperCase();
  const words = text.match(WORD) ?? [];
  const runs = (text.match(GROUPS) ?? []).map((run) => run.match(WORD)?.join("") ?? "");
  return [...words, ...runs].reverse().find((found) => WHOLE.test(found)) ?? words.join("");
}

/** @param {string} text Part of an address, or else left as it is. */
export function decoded(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}
