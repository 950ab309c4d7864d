// Starts the client once its files have come. If one does not, it says so and tries again.
// scripts/bundle.py writes this into the page itself, so it can import nothing and has no styles.

const SLOW_MS = 4000;
const FIRST_RETRY_MS = 1000;
const LONGEST_RETRY_MS = 30_000;
const FAILURES = "basepyramid.failedLoads";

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
  const slow = setTimeout(() => say("Loading Base Pyramid…"), SLOW_MS);
  try {
    await Promise.all([parsed, styled]);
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

/** @param {unknown} error */
async function recover(error) {
  console.error(error);
  await parsed;
  if (error instanceof SyntaxError) {
    say("This browser is too old for Base Pyramid. Update it, or open this link in another.");
    return;
  }
  say("Base Pyramid could not be loaded. Trying again…");
  // Reloading with no server to answer would leave the browser's own error page, which never retries.
  do await pause(FIRST_RETRY_MS * 2 ** (countFailures((count) => count + 1) - 1));
  while (!(await serverAnswers()));
  location.reload();
}

/** @param {string} words */
function say(words) {
  notice.textContent = words;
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
