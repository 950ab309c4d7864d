// Tells taps from drags on a board. It follows each finger itself, because a browser makes no click
// of a tap that slips a little, or that overlaps another.

const CLICK_AFTER_TAP_MS = 700;
const TAP_SLIP_PX = 14; // a finger never lifts exactly where it landed
const DRAG_WIDTHS = 0.6; // a card is lifted once it has been moved this much of its width
const COVERED_SHARE = 0.35; // of a card, that a dropped one must cover unless the finger is on it

/** @typedef {{button: HTMLElement, home: DOMRect, x: number, y: number, isLifted: boolean}} Hold */

/**
 * A finger that lifts on what it pressed has tapped it, unless it has carried the card away. A
 * carried card is dropped on the one that it covers most. Any other gesture is a drop on nothing.
 * @param {HTMLElement} board
 * @param {(button: HTMLElement) => void} tap
 * @param {(card: HTMLElement, target?: HTMLElement) => void} drop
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
    if (!hold?.button.matches(".card.open, .card.closed.back")) return;
    const [dx, dy] = [event.x - hold.x, event.y - hold.y];
    const enough = isIn(hold.home, event) ? hold.home.width * DRAG_WIDTHS : TAP_SLIP_PX;
    hold.isLifted ||= Math.hypot(dx, dy) > enough;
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
      const hasLifted = type === "pointerup";
      const target = hasLifted && isLifted ? targetOf(board, hold, event) : undefined;
      button.classList.remove("dragged");
      button.style.translate = "";
      const hasStayed =
        isIn(home, event) || Math.hypot(event.x - hold.x, event.y - hold.y) <= TAP_SLIP_PX;
      if (hasLifted && hasStayed && !isLifted) tap(button);
      else drop(button, target);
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

/**
 * The open card or the pile on which a card has been let go. None if it was put back.
 * @param {HTMLElement} board @param {Hold} hold @param {{x: number, y: number}} finger
 */
function targetOf(board, { button, home, x, y }, finger) {
  const [left, top] = [home.x + finger.x - x, home.y + finger.y - y];
  const places = [...board.querySelectorAll("button:is(.open, .pile):not([inert])")].map((card) => {
    const box = card === button ? home : card.getBoundingClientRect();
    const across = Math.max(0, 1 - Math.abs(box.x - left) / box.width);
    const covered = across * Math.max(0, 1 - Math.abs(box.y - top) / box.height);
    return { card: /** @type {HTMLElement} */ (card), covered, hasFinger: isIn(box, finger) };
  });
  const others = places.filter(({ card }) => card !== button).sort((a, b) => b.covered - a.covered);
  const ownShare = places.find(({ card }) => card === button)?.covered ?? 0;
  const isCovered = others[0].covered >= Math.max(COVERED_SHARE, ownShare);
  return (isCovered ? others[0] : others.find((one) => one.hasFinger))?.card;
}
