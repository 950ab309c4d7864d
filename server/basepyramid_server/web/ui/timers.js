// Work that stops when its page or screen goes.

/** Now, and then again until the signal. @param {number} ms @param {AbortSignal} signal @param {() => unknown} action */
export function every(ms, signal, action) {
  if (signal.aborted) return;
  const timer = setInterval(action, ms);
  signal.addEventListener("abort", () => clearInterval(timer));
  action();
}

/**
 * As `every`, but never while the page is hidden, and at once when it is seen again.
 * @param {number} ms @param {AbortSignal} signal @param {() => unknown} action
 */
export function everyWhileSeen(ms, signal, action) {
  const ifSeen = () => document.hidden || action();
  addEventListener("visibilitychange", ifSeen, { signal });
  every(ms, signal, ifSeen);
}

/** A controller that is also aborted with its parent. @param {AbortSignal} parent */
export function within(parent) {
  const child = new AbortController();
  if (parent.aborted) child.abort();
  parent.addEventListener("abort", () => child.abort(), child);
  return child;
}

/** Gives a maker of signals, for screens that take turns. Making one aborts the last. @param {AbortSignal} parent */
export function inTurn(parent) {
  let shown = within(parent);
  return () => {
    shown.abort();
    shown = within(parent);
    return shown.signal;
  };
}

/** @param {number} ms @param {AbortSignal} signal */
export async function pause(ms, signal) {
  await new Promise((resolve) => setTimeout(resolve, ms));
  signal.throwIfAborted();
}
