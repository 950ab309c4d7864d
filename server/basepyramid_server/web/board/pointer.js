// Tells taps from drags on a board. It follows each finger itself, because a browser makes no click
// of a tap that slips a little, or that overlaps another.

const CLICK_AFTER_TAP_MS = 700;

/**
 * @param {HTMLElement} board
 * @param {(button: HTMLElement) => void} tap
 * @param {(card: HTMLElement, partner: HTMLElement) => void} drop
 */
export function followPointers(board, tap, drop) {
  /** By pointer. @type {Map<number, {button: HTMLElement, x: number, y: number, dragged: boolean}>} */
  const holds = new Map();
  let releasedAt = -Infinity;
  const buttonOf = (/** @type {Event} */ { target }) =>
    target instanceof Element ? target.closest("button") : null;

  board.addEventListener("pointerdown", (event) => {
    const button = buttonOf(event);
    if (!button || event.button !== 0) return;
    holds.set(event.pointerId, { button, x: event.clientX, y: event.clientY, dragged: false });
    if (event.isTrusted) board.setPointerCapture(event.pointerId);
  });
  board.addEventListener("pointermove", (event) => {
    const hold = holds.get(event.pointerId);
    if (!hold?.button.matches(".card.open")) return;
    const [dx, dy] = [event.clientX - hold.x, event.clientY - hold.y];
    hold.dragged ||= Math.hypot(dx, dy) > hold.button.offsetWidth / 3;
    hold.button.classList.toggle("dragged", hold.dragged);
    if (hold.dragged) hold.button.style.translate = `${dx}px ${dy}px`;
  });
  for (const type of /** @type {const} */ (["pointerup", "pointercancel"])) {
    board.addEventListener(type, (event) => {
      const hold = holds.get(event.pointerId);
      if (!hold) return;
      holds.delete(event.pointerId);
      releasedAt = event.timeStamp;
      const { button, dragged } = hold;
      const partner = dragged && mostUnder(button, board);
      button.classList.remove("dragged");
      button.style.translate = "";
      if (type === "pointercancel") return;
      if (partner) drop(button, partner);
      else tap(button);
    });
  }
  // From a keyboard or a screen reader. The click that follows a tap has been dealt with. It is known
  // by when the finger lifted, as a busy page can hear of it much later.
  board.addEventListener("click", (event) => {
    const button = buttonOf(event);
    const followsTap = event.detail > 0 && event.timeStamp < releasedAt + CLICK_AFTER_TAP_MS;
    if (button && !followsTap) tap(button);
  });
  // A click leaves the focus where it is.
  board.addEventListener("mousedown", (event) => event.preventDefault());
}

/** The open card that a dragged one covers most of, if it covers a fair part. @param {HTMLElement} card @param {HTMLElement} board */
function mostUnder(card, board) {
  const held = card.getBoundingClientRect();
  let [best, most] = [/** @type {HTMLElement | null} */ (null), (held.width * held.height) / 5];
  for (const other of board.querySelectorAll("button.card.open:not([inert])")) {
    const { left, right, top, bottom } = other.getBoundingClientRect();
    const across = Math.min(right, held.right) - Math.max(left, held.left);
    const down = Math.min(bottom, held.bottom) - Math.max(top, held.top);
    const area = Math.max(0, across) * Math.max(0, down);
    if (other !== card && area > most) [best, most] = [/** @type {HTMLElement} */ (other), area];
  }
  return best;
}
