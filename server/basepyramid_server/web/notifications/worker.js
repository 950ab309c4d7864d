// The service worker: it shows pushes, and opens the site when there is no network.
// It is served by itself, so it can import nothing. The network always comes first, so it never
// serves an old build while the server answers.

/** @type {any} */
const worker = self;
const ROOT = String(worker.registration.scope);
const CACHE = `basepyramid ${ROOT}`;

worker.addEventListener("install", () => worker.skipWaiting());

worker.addEventListener("push", (/** @type {any} */ event) => {
  const { title, text, item, path, count } = event.data.json();
  const icon = `${ROOT}static/pictures/icon-192.png`;
  const options = { body: text, tag: item, icon, data: path };
  const shown = worker.registration.showNotification(title, options);
  event.waitUntil(Promise.allSettled([shown, worker.navigator.setAppBadge?.(count)]));
});

worker.addEventListener("notificationclick", (/** @type {any} */ event) => {
  event.notification.close();
  event.waitUntil(open(event.notification.data));
});

/** A tab that is open goes there without loading again, so it keeps any seat. @param {string} path */
async function open(path) {
  const tabs = await worker.clients.matchAll({ type: "window", includeUncontrolled: true });
  const tab = tabs.find(
    (/** @type {any} */ one) => one.frameType !== "nested" && one.url.startsWith(ROOT),
  );
  if (!tab) return worker.clients.openWindow(ROOT + path);
  tab.postMessage({ path });
  return tab.focus();
}

// A page names the files that it is made of.
worker.addEventListener("message", (/** @type {any} */ event) => {
  event.waitUntil(keep(event.data.files).catch(() => {})); // the next page asks again
});

/** Keeps these files, with the front page that names them, and no others. @param {string[]} files The script is first. */
async function keep(files) {
  const cache = await caches.open(CACHE);
  const kept = (await cache.keys()).map((request) => request.url);
  const wanted = [ROOT, ...files];
  if (wanted.every((one) => kept.includes(one))) return;
  const page = await fetch(ROOT);
  // During an upgrade, the front page may be of another build.
  if (!(await page.clone().text()).includes(files[0].slice(ROOT.length))) return;
  await cache.addAll(files);
  await cache.put(ROOT, page);
  await Promise.all(kept.filter((one) => !wanted.includes(one)).map((one) => cache.delete(one)));
}

worker.addEventListener("fetch", (/** @type {any} */ event) => {
  const { url, mode, method } = event.request;
  const path = url.slice(ROOT.length).split(/[?#]/)[0];
  const isPage = mode === "navigate" && !path.startsWith("api/");
  if (method !== "GET" || !url.startsWith(ROOT) || !(isPage || path.startsWith("static/"))) return;
  event.respondWith(fetch(event.request).catch(() => fromCache(isPage ? ROOT : url, path)));
});

/** @param {string} url @param {string} path */
async function fromCache(url, path) {
  const kept = await caches.match(url, { cacheName: CACHE, ignoreVary: true });
  if (!kept || url !== ROOT) return kept ?? Response.error();
  const upward = "../".repeat(path.split("/").length - 1);
  return new Response((await kept.text()).replaceAll('"static/', `"${upward}static/`), kept);
}
