// The tokens of the players that this browser has been. None is thrown away, as a server that does
// not know one may only be missing its data. A cookie keeps a copy of them: see browser_identity.py.
// A member's token is the exception. It is neither set aside nor copied, as the computer may be shared.

import { t } from "../ui/sentences.js";
import { isOnlyInThisTab, recall, remember } from "./saved.js";
import { isFramed, isMember } from "./site.js";

/** The site's root, wherever a proxy has put it. */
export const ROOT = new URL("../../", import.meta.url);
const IN_COOKIE = 40;
const COOKIE_MS = 6000;

/**
 * The latest first. A `lost` one is to be offered if the server knows it again.
 * @returns {{token: string, lost: boolean}[]}
 */
export function earlier() {
  return JSON.parse(recall("earlier") ?? "[]");
}

/**
 * Makes a token the present one, and sets aside the one that was.
 * @param {string | null} token @param {{lost?: boolean}} [ofThePresent]
 */
export function switchTo(token, { lost = false } = {}) {
  const present = recall("token");
  const kept = present && !isMember(present) ? [{ token: present, lost }, ...earlier()] : earlier();
  remember("earlier", JSON.stringify(kept.filter((one) => one.token !== token)));
  remember("token", token);
  if (!present || present === token) return;
  for (const key of /** @type {const} */ (["named", "draft", "room", "offered"]))
    remember(key, null);
}

/** Throws away the token of a player who has been deleted, or whose sign-in has ended. @param {string} token */
export function discard(token) {
  if (recall("token") === token) switchTo(null);
  remember("earlier", JSON.stringify(earlier().filter((one) => one.token !== token)));
}

/** @param {string} token */
export function stopOffering(token) {
  const kept = earlier().map((one) => (one.token === token ? { token, lost: false } : one));
  remember("earlier", JSON.stringify(kept));
}

/** Saves the tokens in the cookie, which also renews it. */
export async function saveCookie() {
  const others = earlier().map(({ token, lost }) => (lost ? `!${token}` : token));
  const present = recall("token") ?? "";
  await exchangeCookie(
    `${isMember(present) ? "" : present}.${others.slice(0, IN_COOKIE).join(".")}`,
  );
}

/** Gets the tokens back from the cookie if storage has lost them. False if that is not yet known. */
export async function restoreFromCookie() {
  const held = await exchangeCookie("");
  if (held && !recall("token") && !recall("earlier")) {
    const [present, ...others] = held.split(".");
    const kept = others.filter(Boolean).map((one) => ({
      token: one.replace("!", ""),
      lost: one.startsWith("!"),
    }));
    remember("earlier", JSON.stringify(kept));
    remember("token", present || null);
  }
  return held !== null;
}

/** Gives what the cookie held, or null if the server is away or busy. @param {string} value */
async function exchangeCookie(value) {
  try {
    const answer = await fetch(new URL("identity/cookie", ROOT), {
      method: "POST",
      headers: { "X-Identity": value },
      referrerPolicy: "same-origin", // or some browsers hide the origin
      signal: AbortSignal.timeout(COOKIE_MS),
    });
    if (answer.ok) return (await answer.text()).trim();
    return answer.status >= 500 || answer.status === 429 ? null : "";
  } catch {
    return null;
  }
}

/** What the profile's list of devices calls this one. */
export function deviceName() {
  /** @type {(names: Record<string, RegExp>) => string | undefined} */
  const first = (names) => Object.keys(names).find((name) => names[name].test(navigator.userAgent));
  const browser = first({
    Edge: /Edg/,
    Firefox: /Firefox|FxiOS/,
    Chrome: /Chrome|CriOS/,
    Safari: /Safari/,
  });
  const system = first({
    iPhone: /iPhone/,
    iPad: /iPad/,
    Android: /Android/,
    Windows: /Windows/,
    ChromeOS: /CrOS/,
    macOS: /Mac/,
    Linux: /Linux/,
  });
  if (!browser) return system ?? t("A browser");
  if (isFramed() && isOnlyInThisTab("token")) return t("{browser} in a frame", { browser });
  return system ? t("{browser} on {system}", { browser, system }) : browser;
}
