// Telling and asking the user.

import { Refusal } from "../net/connection.js";
import { button, byId, fill, h } from "./dom.js";

/** @import { Child, Traits } from "./dom.js" */

const TOAST_MS = 4000;
const SPOKEN_LINES = 5;
let toastTimer = 0;

/** @param {Child} words */
export function toast(words) {
  byId("toast").replaceChildren(h("p", {}, words));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => byId("toast").replaceChildren(), TOAST_MS);
}

/** For screen readers only. @param {string} words */
export function announce(words) {
  const log = byId("spoken");
  log.append(h("p", {}, words));
  if (log.children.length > SPOKEN_LINES) log.firstChild?.remove();
}

/** Carry out a request, and say why if it is refused. @param {Promise<unknown>} request */
export async function attempt(request) {
  try {
    await request;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    toast(error.message);
  }
}

/**
 * Resolves with whether `yes` was chosen. With no `yes`, it only tells.
 * @param {string} title @param {Child} body @param {string} [yes] @returns {Promise<boolean>}
 */
export function dialog(title, body, yes) {
  closeDialogs();
  /** @type {HTMLDialogElement} */
  const box = h(
    "dialog",
    { "aria-label": title },
    // With the focus on its last button, a long dialog would open at its end.
    h("h2", { tabindex: -1, autofocus: !yes }, title),
    body,
    h(
      "div",
      "actions",
      button(yes ? "Cancel" : "Close", () => box.close(), { autofocus: Boolean(yes) }),
      yes && button(yes, () => box.close("yes"), "danger"),
    ),
  );
  document.body.append(box);
  box.showModal();
  return new Promise((resolve) => {
    box.addEventListener("close", () => {
      box.remove();
      resolve(box.returnValue === "yes");
    });
  });
}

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
    const field = h("textarea", { class: "unseen", readonly: true }, text);
    (document.querySelector("dialog") ?? document.body).append(field);
    field.select();
    const copied = document.execCommand("copy");
    field.remove();
    if (focused instanceof HTMLElement) focused.focus();
    if (!copied) {
      await dialog("Copy this", h("p", "code", text));
      return;
    }
  }
  toast("Copied.");
}

/** Saves text as a file. @param {string} name @param {string | Blob} text */
export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export const hasShareSheet = () => "share" in navigator && matchMedia("(pointer: coarse)").matches;

/** A phone's share sheet, or else the clipboard. @param {string} text @param {string} [url] */
export async function share(text, url) {
  if (hasShareSheet()) {
    await navigator.share({ text, url }).catch(() => {}); // closing the sheet rejects
  } else await copy(url ?? text);
}

/**
 * One field and its button. A refusal shows beneath, and what was typed stays.
 * @param {string} label @param {string} verb @param {(typed: string) => unknown} submit
 * @param {Traits} [traits]
 */
export function askFor(label, verb, submit, traits = {}) {
  const input = h("input", { required: true, autocomplete: "off", maxlength: 1000, ...traits });
  return form(
    () => submit(input.value),
    "ask",
    h("label", {}, label, input),
    h("button", {}, verb),
  );
}

/** @param {() => unknown} submit @param {string} kind @param {Child[]} children */
export function form(submit, kind, ...children) {
  const why = h("p", { class: "why", role: "alert" });
  let busy = false;
  /** @param {Event} event */
  async function onsubmit(event) {
    event.preventDefault();
    if (busy) return; // a double tap
    busy = true;
    fill(why);
    try {
      await submit();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      fill(why, error.message);
    } finally {
      busy = false;
    }
  }
  return h("form", { class: kind, onsubmit }, ...children, why);
}
