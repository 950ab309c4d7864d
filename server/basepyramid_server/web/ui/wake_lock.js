// Keeps the screen from locking while somebody waits or watches, where the browser allows that.

/** Each is a reason to stay awake, until it is aborted. @type {Set<AbortSignal>} */
const reasons = new Set();
/** @type {Promise<WakeLockSentinel | null>} */
let held = Promise.resolve(null);

/** @param {AbortSignal} signal */
export function keepAwake(signal) {
  if (signal.aborted) return;
  reasons.add(signal);
  signal.addEventListener("abort", () => {
    reasons.delete(signal);
    update();
  });
  update();
}

function update() {
  held = held.then(async (lock) => {
    const isWanted = reasons.size > 0 && !document.hidden;
    if (isWanted && lock && !lock.released) return lock;
    await lock?.release();
    if (!isWanted) return null;
    // Plain http has no such lock, and a phone that is saving its battery refuses one.
    return (await navigator.wakeLock?.request("screen").catch(() => null)) ?? null;
  });
}

// The browser takes the lock back whenever the page is hidden.
document.addEventListener("visibilitychange", update);
