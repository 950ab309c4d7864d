// Keeps a tap from pressing what its finger never saw.

const DOUBLE_TAP_MS = 400;
const DOUBLE_TAP_PX = 32;
const PAUSE_MS = 700; // a finger that has stopped for this long has seen the change
const LONGEST_MS = 3000;

/**
 * After a button or a link is pressed, a second press in the same place does nothing for a moment,
 * whatever is there by then. Controls that are meant to be tapped fast have `data-repeats`.
 */
export function ignoreDoubleTaps() {
  let last = { x: 0, y: 0, at: -Infinity };
  /** @param {MouseEvent} event */
  function check(event) {
    if (!event.isTrusted || !(event.target instanceof Element)) return;
    const isByKey = event.type === "click" && event.detail === 0;
    if (isByKey && event.target !== document.activeElement) return; // Enter in a form's field
    const box = isByKey ? event.target.getBoundingClientRect() : event;
    const now = { x: box.x, y: box.y, at: event.timeStamp };
    const distance = Math.hypot(now.x - last.x, now.y - last.y);
    if (now.at - last.at < DOUBLE_TAP_MS && distance < DOUBLE_TAP_PX) {
      event.preventDefault();
      event.stopImmediatePropagation();
    } else if (event.type === "click" && event.target.closest("button, a")) {
      if (!event.target.closest("[data-repeats]")) last = now;
    }
  }
  addEventListener("pointerdown", check, { capture: true });
  addEventListener("click", check, { capture: true });
}

/**
 * When a board gives way to another screen, taps that were meant for it press nothing there.
 * @param {HTMLElement} board @param {AbortSignal} signal Aborted when the board goes.
 */
export function guardAgainstStrayTaps(board, signal) {
  let tappedAt = -Infinity;
  const note = () => {
    tappedAt = performance.now();
  };
  board.addEventListener("pointerdown", note, { signal });
  signal.addEventListener("abort", () => {
    const until = performance.now() + LONGEST_MS;
    addEventListener("pointerdown", note);
    (function check() {
      const wait = Math.min(tappedAt + PAUSE_MS, until) - performance.now();
      document.documentElement.classList.toggle("deaf", wait > 0);
      if (wait > 0) setTimeout(check, wait);
      else removeEventListener("pointerdown", note);
    })();
  });
}
