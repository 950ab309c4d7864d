// Your own board: passes its taps and keys to the client, and says what came of them.

/** @import * as M from "../messages.js" */
/** @import { Client } from "../net/client.js" */
/** @import { Complaint, Input } from "../net/inputs.js" */
/** @import { Child } from "../ui/dom.js" */
import { canRecycle, exposed, PAIR_SUM, RANKS, value } from "../net/board.js";
import { CARD_KEYS, located } from "../net/inputs.js";
import { remember } from "../net/saved.js";
import { fill, h } from "../ui/legacy.js";
import { announce, attempt } from "../ui/notices.js";
import { sound } from "../ui/sounds.js";
import { cardName, count, rank, rankName } from "../ui/words.js";
import { BoardView } from "./board_view.js";
import { keyOf } from "./keyboard.js";
import { LossWarning } from "./loss_warning.js";
import { pairs, showHelp } from "./rules.js";

const NEWS_MS = 4000;
const STALLED_MS = 1000;
/** @type {Record<string, 1 | -1>} */
const ARROWS = { arrowleft: -1, arrowup: -1, arrowright: 1, arrowdown: 1 };
/** @type {Record<string, Input["kind"]>} */
const COMMANDS = { " ": "draw", r: "recycle", escape: "unpick" };
const COMPLAINTS = {
  covered: "That card is still covered.",
  no_card: "No card is open there.",
  stock_empty: "The stock is empty. Pair what is left.",
  stock_left: "Draw the whole stock before you recycle.",
  last_pass: "This is the last of the three passes.",
  too_many: "Too many taps are waiting for the server.",
};

const STUCK = "Stuck! A lifeline takes you back in a few seconds.";
const LOST = "This board can no longer be cleared. Undo, or play on.";

export class BoardInput {
  #view = new BoardView((...inputs) => this.#give(...inputs));
  element = this.#view.element;
  message = h("div", "message");
  #client;
  #warning;
  #news = { words: "", until: 0 };
  /** The cards that have been announced as exposed. @type {string[]} */
  #told = [];
  /** @type {M.Hint | null} */
  #hint = null;
  /** The cards left when a pair was last sounded. */
  #left = 0;

  /** @param {Client} client @param {AbortSignal} signal */
  constructor(client, signal) {
    this.#client = client;
    this.#warning = new LossWarning(client, () => {
      if (this.#warning.isLost) announce(LOST);
      this.showMessage();
    });
    addEventListener("keydown", (event) => this.#press(event), { signal });
    // Firefox presses a focused button as Space comes up, whatever became of its going down.
    addEventListener(
      "keyup",
      (event) => event.key === " " && this.#takesKeys(event) && event.preventDefault(),
      { signal },
    );
  }

  /** @param {M.Event | null} event */
  hear(event) {
    const client = this.#client;
    const { state, refusal, complaint } = client;
    [client.refusal, client.complaint] = [null, null];
    const fault = refusal ?? (complaint && this.#words(complaint));
    if (fault) {
      sound("refusal");
      this.tell([fault]);
    }
    if (event?.type === "idle_warning")
      announce("Everyone else has finished. Move, or you time out.");
    const own =
      (event?.type === "diff" || event?.type === "board") && event.player === state.player;
    if (own) this.#announceBoard(event.type === "diff" ? event.removed : []);
    if (own && state.rewinding) announce(STUCK);
    else if (own && this.#mistake) announce(takenBack(this.#mistake));
    this.#warning.check();
    this.#show();
  }

  undo() {
    return attempt(this.#client.undo());
  }

  async hint() {
    await attempt(
      this.#client.ask("hint").then((hint) => {
        this.#hint = hint;
        announce(hint.summary);
        this.#give({ kind: "unpick" });
      }),
    );
  }

  /** Show some news in place of the pairs, for a few seconds. @param {Child[]} words */
  tell(words) {
    this.#news = {
      words: h("span", {}, words).textContent ?? "",
      until: performance.now() + NEWS_MS,
    };
    announce(this.#news.words);
    this.showMessage();
  }

  showMessage() {
    const { state, connection, inputs } = this.#client;
    const { picked } = inputs;
    const say = (/** @type {string} */ kind, /** @type {string} */ words) =>
      fill(this.message, h("p", kind, words));
    if (performance.now() - state.unanswered[0]?.madeAt > STALLED_MS) {
      say(
        "bad",
        `Not getting through: ${count(state.unanswered.length, "move")} kept until the server answers.`,
      );
    } else if (state.rewinding) say("bad", STUCK);
    else if (state.idleUntil) {
      const seconds = Math.max(0, Math.ceil((state.idleUntil - connection.now()) / 1000));
      say("bad", `Everyone else has finished. Move within ${seconds} s.`);
    } else if (performance.now() < this.#news.until) say("bad", this.#news.words);
    else if (this.#advice) say("good", this.#advice.summary);
    else if (picked)
      say(
        "",
        `${rankName(picked)} pairs with any ${rankName(RANKS[PAIR_SUM - value(picked) - 1])}.`,
      );
    else if (this.#mistake) say("bad", takenBack(this.#mistake));
    else if (this.#warning.isLost) say("bad", LOST);
    else if (this.#warning.isUnsure) say("", "The solver cannot tell if this can be cleared.");
    else fill(this.message, state.board && pairs());
  }

  /** The move that a lifeline has just taken back. */
  get #mistake() {
    const { boards, player, unanswered } = this.#client.state;
    return unanswered.length ? null : boards.get(player)?.mistake;
  }

  get #advice() {
    return this.#hint?.seq === this.#client.state.board?.seq ? this.#hint : null;
  }

  #show() {
    const { state, inputs } = this.#client;
    const { board } = state;
    if (!board) return;
    if (board.left <= this.#left - 2) {
      sound("pair");
      remember("taught", "yes");
    }
    this.#left = board.left;
    this.#view.show(board, inputs.picked, this.#advice?.move?.cards);
    this.#view.markMove("mistaken", this.#mistake ?? null);
    this.element.classList.toggle("paused", state.rewinding);
    this.#view.showWaiting(inputs.waiting.map((input) => located(board, input)));
    this.showMessage();
  }

  /** @param {Input[]} inputs */
  #give(...inputs) {
    const client = this.#client;
    const before = client.inputs.picked;
    this.#news.until = 0;
    for (const input of inputs) client.input(input);
    const { picked } = client.inputs;
    if (picked && picked !== before) announce(`${cardName(picked)} picked.`);
    this.hear(null);
  }

  /** @param {KeyboardEvent} event */
  #takesKeys({ ctrlKey, metaKey, altKey }) {
    const isElsewhere = document.querySelector("dialog[open]") || this.#client.connection.stopped;
    return !(ctrlKey || metaKey || altKey || isElsewhere);
  }

  /** Space draws wherever the focus is, and Enter presses what has it. @param {KeyboardEvent} event */
  #press(event) {
    if (!this.#takesKeys(event)) return;
    const key = keyOf(event);
    if (key in ARROWS) this.#view.moveFocus(ARROWS[key]);
    else if (event.repeat) {
      // Holding a key, or Enter on the Draw button, must not run through the stock.
      if (key === "tab") return;
    } else if (CARD_KEYS.includes(key)) this.#give({ kind: "key", at: key });
    else if (key in COMMANDS) this.#give({ kind: COMMANDS[key] });
    else if (key === "t") this.hint();
    else if (key === "u") this.undo();
    else if (key === "?") showHelp(this.#client.state.room);
    else return;
    event.preventDefault();
  }

  /** @param {string[]} removed */
  #announceBoard(removed) {
    const { boards, player } = this.#client.state;
    const board = boards.get(player);
    if (!board) return;
    const open = exposed(board);
    const fresh = open.filter((card) => !this.#told.includes(card));
    const sentences = [
      removed.length > 0 && `${removed.map(cardName).join(", ")} discarded.`,
      fresh.length > 0 && `In play: ${fresh.map(cardName).join(", ")}.`,
      `${board.left} left.`,
    ];
    announce(sentences.filter(Boolean).join(" "));
    this.#told = open;
  }

  /** @param {Complaint} complaint */
  #words({ about, cards: [first, second] = [] }) {
    const { board } = this.#client.state;
    if (about === "sum")
      return `${rank(first)} and ${rank(second)} make ${value(first) + value(second)}, not 13.`;
    if (about === "stock_empty" && board && canRecycle(board))
      return "The stock is empty. Press ↻ to recycle.";
    return COMPLAINTS[about];
  }
}

/** @param {M.PlainMove} move */
function takenBack({ action, cards }) {
  const made = cards.length ? cards.map(cardName).join(" with ") : `the ${action}`;
  return `Taken back: ${made}. Try another move here.`;
}
