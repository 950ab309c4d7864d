// When a board gives way to another screen, taps that were meant for it must press nothing there.

const PAUSE_MS = 700; // a finger that has stopped for this long has seen the change
const LONGEST_MS = 3000;

/** @param {HTMLElement} board @param {AbortSignal} signal Aborted when the board goes. */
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
