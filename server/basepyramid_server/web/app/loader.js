// Starts the client once its files have come. If one does not, it says so and tries again.
// scripts/bundle.py writes this into the page itself, so it can import nothing and has no styles.

const SLOW_MS = 4000;
const FIRST_RETRY_MS = 1000;
const LONGEST_RETRY_MS = 30_000;
const FAILURES = "basepyramid.failedLoads";

// The server wrote these in the browser's language, or else in its own: node/http/previews.py.
const { files, ...words } = JSON.parse(
  String(document.querySelector("meta[name=languages]")?.getAttribute("content")),
);

const notice = document.createElement("p");
notice.role = "status";
notice.style.cssText = "margin:30vh 2rem;font:1.2rem/1.5 system-ui,sans-serif;text-align:center";

const parsed = new Promise((resolve) => addEventListener("DOMContentLoaded", resolve));
const styled = new Promise((resolve, reject) => {
  /** @param {Event} event */
  function settle({ type, target }) {
    if (!(target instanceof HTMLLinkElement && target.rel === "stylesheet")) return;
    if (type === "load") resolve(null);
    else reject(new Error(`Failed to fetch ${target.href}`));
  }
  document.addEventListener("load", settle, true);
  document.addEventListener("error", settle, true);
});

async function start() {
  const slow = setTimeout(() => say(words.loading), SLOW_MS);
  try {
    const [catalogue] = await Promise.all([fetchCatalogue(), parsed, styled]);
    Object.assign(globalThis, { catalogue }); // for ui/sentences.js
    const links = [...document.querySelectorAll("link")];
    // These are relative to this address, which the client will change before they are all read.
    for (const link of links) if (/icon|manifest/.test(link.rel)) link.href = String(link.href);
    await import(String(links.find((link) => link.rel === "modulepreload")?.href));
  } finally {
    clearTimeout(slow);
  }
  notice.remove();
  countFailures(() => 0);
}

/** Fetches the sentences of the language that the player chose, or else of the page's own. */
async function fetchCatalogue() {
  let tag = document.documentElement.lang;
  try {
    const chosen = localStorage.getItem("basepyramid.language");
    if (chosen && chosen in files) tag = chosen;
  } catch {} // where storage is forbidden, no choice was kept
  if (!files[tag]) return undefined;
  const manifest = document.querySelector("link[rel=manifest]")?.getAttribute("href");
  const answer = await fetch(String(manifest).replace("manifest.json", files[tag]));
  return answer.json().catch(() => Promise.reject(new Error(`Failed to fetch ${answer.url}`)));
}

/** @param {unknown} error */
async function recover(error) {
  console.error(error);
  await parsed;
  if (error instanceof SyntaxError) return say(words.tooOld);
  say(words.failed);
  // Reloading with no server to answer would leave the browser's own error page, which never retries.
  do await pause(FIRST_RETRY_MS * 2 ** (countFailures((count) => count + 1) - 1));
  while (!(await serverAnswers()));
  location.reload();
}

/** @param {string} text */
function say(text) {
  notice.textContent = text;
  document.body?.prepend(notice);
}

/**
 * Changes the number of this tab's failures in a row, which outlasts a reload, and gives it.
 * @param {(count: number) => number} change
 */
function countFailures(change) {
  try {
    const count = change(Number(sessionStorage.getItem(FAILURES)));
    sessionStorage.setItem(FAILURES, String(count));
    return count;
  } catch {
    return 3; // where storage is forbidden, every wait is of middling length
  }
}

/** Waits up to this long, so that a crowd does not return all at once. @param {number} ms */
function pause(ms) {
  const wait = Math.min(ms, LONGEST_RETRY_MS) * (0.5 + Math.random() / 2);
  return new Promise((resolve) => setTimeout(resolve, wait));
}

async function serverAnswers() {
  try {
    const signal = AbortSignal.timeout(LONGEST_RETRY_MS);
    const { status } = await fetch(location.href, { method: "HEAD", cache: "no-store", signal });
    return status < 500 && status !== 429;
  } catch {
    return false;
  }
}

start().catch(recover);
