// What this browser remembers. Where storage is forbidden, it lasts as long as the tab.

/** @typedef {"token" | "earlier" | "news" | "change" | "offered" | "named" | "draft" | "room" | "stays" | "unsent" | "theme" | "language" | "header" | "start" | "taught" | "lessons" | "pacers" | "sound" | "hand" | "practice" | "warn" | "keys" | "push"} Key */

/** @type {Map<Key, string | null>} */
const fallback = new Map(history.state?.kept);
if (fallback.size) history.replaceState({ ...history.state, kept: null }, "");

/** @param {Key} key @param {string} value */
export function rememberInThisTab(key, value) {
  fallback.set(key, value);
}

/** @param {Key} key */
export const isOnlyInThisTab = (key) => fallback.has(key);

/** Loads the page afresh, without forgetting what only this tab remembers. */
export function reload() {
  if (fallback.size) history.replaceState({ ...history.state, kept: [...fallback] }, "");
  location.reload();
}

/** @param {Key} key */
export function recall(key) {
  try {
    return fallback.get(key) ?? localStorage.getItem(`basepyramid.${key}`);
  } catch {
    return null;
  }
}

/** @param {Key} key @param {string | null} value */
export function remember(key, value) {
  try {
    if (value === null) localStorage.removeItem(`basepyramid.${key}`);
    else localStorage.setItem(`basepyramid.${key}`, value);
  } catch {
    fallback.set(key, value);
  }
}
