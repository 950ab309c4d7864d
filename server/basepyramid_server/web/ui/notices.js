// Telling and asking the user.

import { Refusal } from "../net/connection.js";
import { code } from "./components.js";
import { button } from "./controls.js";
import { byId, element, h, mount, redraw } from "./dom.js";
import { patch } from "./patch.js";
import { t } from "./sentences.js";
import { within } from "./timers.js";

const TOAST_MS = 4000;
const SPOKEN_LINES = 5;
let toastTimer = 0;

/** @param {Child} words */
export function toast(words) {
  const place = byId("toast");
  // An open dialog hides and silences all that is outside it.
  (document.querySelector("dialog[open]") ?? document.body).append(place);
  patch(place, element(h("p", words)));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => patch(place), TOAST_MS);
}

/** For screen readers only. @param {Child} words */
export function announce(words) {
  const log = byId("spoken");
  log.append(element(h("p", words)));
  if (log.children.length > SPOKEN_LINES) log.firstChild?.remove();
}

/** A refusal that nothing else deals with is shown as a toast. Work cut short by leaving is no error. */
export function showRefusals() {
  addEventListener("unhandledrejection", (event) => {
    if (event.reason instanceof Refusal) toast(event.reason.message);
    else if (event.reason?.name !== "AbortError") return;
    event.preventDefault();
  });
}

/**
 * Resolves with whether `yes` was chosen. With no `yes`, it only tells. It stays until the user
 * closes it or leaves the page, or until the signal says that its question no longer stands.
 * @param {Child} title @param {Child | View} body @param {string} [yes]
 * @param {{signal?: AbortSignal, isHarmless?: boolean}} [options] @returns {Promise<boolean>}
 */
export function dialog(title, body, yes, { signal, isHarmless } = {}) {
  closeDialogs();
  const box = document.createElement("dialog");
  const shown = signal ? within(signal) : new AbortController();
  const content = box.appendChild(document.createElement("div"));
  const id = `dialog-${performance.now()}`;
  const view = () => [
    // With the focus on its last button, a long dialog would open at its end.
    h("h2", { id, tabindex: -1, "data-first": !yes }, title),
    typeof body === "function" ? body() : body,
    h(
      "div.actions.answers",
      button(yes ? t("Cancel") : t("Close"), () => box.close(), { "data-first": Boolean(yes) }),
      yes && button(yes, () => box.close("yes"), isHarmless ? "primary" : "danger"),
    ),
  ];
  mount(content, view, shown.signal);
  box.setAttribute("aria-labelledby", id);
  document.body.append(box);
  box.showModal();
  // A frame of another site is not allowed `autofocus`.
  /** @type {HTMLElement | null} */ (box.querySelector("[data-first]"))?.focus();
  shown.signal.addEventListener("abort", () => box.close());
  return new Promise((resolve) => {
    box.addEventListener("close", () => {
      if (box.contains(byId("toast"))) document.body.append(byId("toast"));
      box.remove();
      shown.abort();
      redraw();
      resolve(box.returnValue === "yes");
    });
  });
}

/** A dialog of one paragraph. @type {(title: Child, words: Child, yes: string, options?: Parameters<typeof dialog>[3]) => Promise<boolean>} */
export const agreesTo = (title, words, yes, options) => dialog(title, h("p", words), yes, options);

export function closeDialogs() {
  for (const box of document.querySelectorAll("dialog")) box.close();
}

/** @param {string} text */
export async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    // Plain http has no clipboard API.
    const focused = document.activeElement;
    const field = Object.assign(document.createElement("textarea"), { value: text });
    (document.querySelector("dialog[open]") ?? document.body).append(field);
    field.select();
    const copied = document.execCommand("copy");
    field.remove();
    if (focused instanceof HTMLElement) focused.focus();
    if (!copied) return dialog(t("Copy this"), h("p", code(text)));
  }
  toast(t("Copied."));
}

/** Saves text as a file. @param {string} name @param {string | Blob} text */
export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  element(h("a", { href, download: name })).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export const hasShareSheet = () => "share" in navigator && matchMedia("(pointer: coarse)").matches;

/** A phone's share sheet, or else the clipboard. @param {string} text @param {string} [url] */
export async function share(text, url) {
  const passed = url ?? text;
  if (!hasShareSheet()) return copy(passed);
  // Closing the sheet is an AbortError. Any other is a refusal, as in a frame or an app's browser.
  const refusal = await navigator.share({ text, url }).catch((error) => error);
  if (!refusal || refusal.name === "AbortError") return;
  const body = [h("p", code(passed)), button(t("Copy"), () => copy(passed), "primary")];
  await dialog(t("Copy this"), body);
}
