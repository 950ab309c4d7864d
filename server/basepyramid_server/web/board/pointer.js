// Tells taps from drags on a board. It follows each finger itself, because a browser makes no click
// of a tap that slips a little, or that overlaps another.

const CLICK_AFTER_TAP_MS = 700;
const TAP_SLIP_PX = 10; // a finger never lifts exactly where it landed
const DRAG_WIDTHS = 0.6; // a card is lifted once it has been moved this much of its width

/** @typedef {{button: HTMLElement, home: DOMRect, x: number, y: number, isLifted: boolean}} Hold */

/**
 * A finger that lifts on what it pressed has tapped it, unless it took the card away and put it
 * back. One that lifts on another open card has dropped its card there. Any other does nothing.
 * @param {HTMLElement} board
 * @param {(button: HTMLElement) => void} tap
 * @param {(card: HTMLElement, partner: HTMLElement) => void} drop
 */
export function followPointers(board, tap, drop) {
  /** By pointer. @type {Map<number, Hold>} */
  const holds = new Map();
  let releasedAt = -Infinity;
  const buttonOf = (/** @type {Event} */ { target }) =>
    target instanceof Element ? target.closest("button") : null;

  board.addEventListener("pointerdown", (event) => {
    const button = buttonOf(event);
    if (!button || event.button !== 0) return;
    const home = button.getBoundingClientRect();
    holds.set(event.pointerId, { button, home, x: event.x, y: event.y, isLifted: false });
    if (event.isTrusted) board.setPointerCapture(event.pointerId);
  });
  board.addEventListener("pointermove", (event) => {
    const hold = holds.get(event.pointerId);
    if (!hold?.button.matches(".card.open")) return;
    const [dx, dy] = [event.x - hold.x, event.y - hold.y];
    hold.isLifted ||= !isIn(hold.home, event) && Math.hypot(dx, dy) > hold.home.width * DRAG_WIDTHS;
    hold.button.classList.toggle("dragged", hold.isLifted);
    if (hold.isLifted) hold.button.style.translate = `${dx}px ${dy}px`;
  });
  for (const type of /** @type {const} */ (["pointerup", "pointercancel"])) {
    board.addEventListener(type, (event) => {
      const hold = holds.get(event.pointerId);
      if (!hold) return;
      holds.delete(event.pointerId);
      releasedAt = event.timeStamp;
      const { button, home, isLifted } = hold;
      const partner = isLifted && !isIn(home, event) && openCardAt(event, button);
      button.classList.remove("dragged");
      button.style.translate = "";
      const hasStayed =
        isIn(home, event) || Math.hypot(event.x - hold.x, event.y - hold.y) < TAP_SLIP_PX;
      if (type === "pointercancel") return;
      if (partner) drop(button, partner);
      else if (hasStayed && !isLifted) tap(button);
    });
  }
  // From a keyboard or a screen reader. The click that follows a tap has been dealt with. It is known
  // by when the finger lifted, as a busy page can hear of it much later.
  board.addEventListener("click", (event) => {
    const button = buttonOf(event);
    const followsTap = event.detail > 0 && event.timeStamp < releasedAt + CLICK_AFTER_TAP_MS;
    if (button && !followsTap) tap(button);
  });
  // Making a click of a touch would cost the browser a layout before it drew the move.
  board.addEventListener("touchend", (event) => event.cancelable && event.preventDefault());
  // A click leaves the focus where it is.
  board.addEventListener("mousedown", (event) => event.preventDefault());
}

/** @param {DOMRect} box @param {{x: number, y: number}} point */
const isIn = (box, { x, y }) => box.left <= x && x <= box.right && box.top <= y && y <= box.bottom;

/** @param {{x: number, y: number}} point @param {HTMLElement} held */
function openCardAt({ x, y }, held) {
  const under = document
    .elementsFromPoint(x, y)
    .find((one) => one !== held && one.matches(".card"));
  return under instanceof HTMLElement && under.matches("button.open") && under;
}
