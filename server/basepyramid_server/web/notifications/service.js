// Starts the service worker, and keeps it and the app's icon in step with the page.

/** @import { Router } from "../app/router.js" */
import { catalogueFile } from "../app/language.js";
import { inboxCount } from "../inbox/items.js";
import { link } from "../ui/controls.js";
import { redraw, url } from "../ui/dom.js";
import { t } from "../ui/sentences.js";

/** Null on plain HTTP, in a frame, or where the browser forbids it. @type {Promise<ServiceWorkerRegistration | null>} */
export const registration = register().catch(() => null);

async function register() {
  if (window !== top) return null;
  const address = url("static/worker.js");
  // The page's security policy takes a script's address only from a policy.
  const { trustedTypes } = /** @type {any} */ (window);
  const policy = trustedTypes?.createPolicy("worker", { createScriptURL: () => address });
  await navigator.serviceWorker.register(policy?.createScriptURL("") ?? address, {
    scope: url(""),
  });
  return navigator.serviceWorker.ready;
}

/** @param {Client} client @param {Router} router */
export async function workWithService(client, router) {
  const worker = await registration;
  if (!worker) return;
  navigator.serviceWorker.onmessage = ({ data }) => router.go(url(data.path));
  function keepFiles() {
    const links = document.querySelectorAll("link[rel=stylesheet], link[rel=icon]");
    const others = [...links].map((one) => /** @type {HTMLLinkElement} */ (one).href);
    const files = [import.meta.url, ...others, url("static/icon.svg"), catalogueFile()];
    worker?.active?.postMessage({ files: [...new Set(files.filter(Boolean))] });
  }
  keepFiles();
  client.listen(async (event) => {
    if (event?.type === "welcome") keepFiles(); // the language may have changed
    if (event?.type !== "inbox") return;
    navigator.setAppBadge?.(inboxCount()).catch(() => {});
    for (const shown of (await worker.getNotifications?.().catch(() => [])) ?? []) {
      if (!event.items.some((one) => one.item === shown.tag)) shown.close();
    }
  });
}

/** @param {Client} client @returns {News} */
export function offlineNews(client) {
  for (const type of ["online", "offline"]) addEventListener(type, redraw);
  return () => {
    if (navigator.onLine || client.connection.online || client.state.room) return null;
    const isLearning = location.href.startsWith(url("learn"));
    return [
      t("You are offline. Races need a network, but the lessons do not."),
      !isLearning && link("learn", t("Lessons")),
    ];
  };
}
