// Your own board: turns taps and keys into moves, and says what came of them.

/** @import * as M from "../messages.js" */
/** @import { Client } from "../net/client.js" */
import { canRecycle, exposed, PAIR_SUM, PASSES, RANKS, value } from "../net/board.js";
import { remember } from "../net/saved.js";
import { BoardView } from "./board_view.js";
import { fill, h } from "./dom.js";
import { announce, attempt } from "./notices.js";
import { pairs, showHelp } from "./rules.js";
import { cardName, rank, rankName } from "./words.js";

const COMPLAINT_MS = 4000;
/** @type {Record<string, 1 | -1>} */
const ARROWS = { arrowleft: -1, arrowup: -1, arrowright: 1, arrowdown: 1 };

export class BoardInput {
  #table = new BoardView({ pick: (card) => this.#pick(card), turn: () => this.#turn() });
  element = this.#table.element;
  message = h("div", "message");
  #client;
  /** @type {string | null} */
  #picked = null;
  #complaint = { words: "", until: 0 };
  /** The cards that have been announced as exposed. @type {string[]} */
  #told = [];
  /** @type {M.Hint | null} */
  #hint = null;

  /** @param {Client} client @param {AbortSignal} signal */
  constructor(client, signal) {
    this.#client = client;
    addEventListener("keydown", (event) => this.#press(event), { signal });
  }

  /** @param {M.Event | null} event */
  hear(event) {
    const { state, refusal } = this.#client;
    if (refusal) {
      this.#client.refusal = null;
      this.#complain(refusal);
    }
    if (event?.type === "idle_warning")
      announce("Everyone else has finished. Move, or you time out.");
    const own =
      (event?.type === "diff" || event?.type === "board") && event.player === state.player;
    const board = state.boards.get(state.player);
    if (own && board) {
      const open = exposed(board);
      const fresh = open
        .filter((card) => !this.#told.includes(card))
        .map(cardName)
        .join(", ");
      const gone = event.type === "diff" && event.removed.map(cardName).join(", ");
      announce(
        `${gone ? `${gone} discarded. ` : ""}${fresh ? `In play: ${fresh}. ` : ""}${board.left} left.`,
      );
      this.#told = open;
    }
    this.#show();
  }

  async hint() {
    await attempt(
      this.#client.ask("hint").then((hint) => {
        [this.#hint, this.#picked] = [hint, null];
        announce(hint.summary);
        this.#show();
      }),
    );
  }

  /** Show some news in place of the pairs, for a few seconds. @param {import("./dom.js").Leaf[]} words */
  tell(words) {
    this.#complain(h("span", {}, words).textContent ?? "");
  }

  get #advice() {
    return this.#hint?.seq === this.#client.state.board?.seq ? this.#hint : null;
  }

  showMessage() {
    const { state, connection } = this.#client;
    const picked = this.#picked;
    if (state.idleUntil) {
      const seconds = Math.max(0, Math.ceil((state.idleUntil - connection.now()) / 1000));
      fill(this.message, h("p", "bad", `Everyone else has finished. Move within ${seconds} s.`));
    } else if (performance.now() < this.#complaint.until) {
      fill(this.message, h("p", "bad", this.#complaint.words));
    } else if (this.#advice) {
      fill(this.message, h("p", "good", this.#advice.summary));
    } else if (picked) {
      fill(
        this.message,
        h(
          "p",
          {},
          `${rankName(picked)} pairs with any ${rankName(RANKS[PAIR_SUM - value(picked) - 1])}.`,
        ),
      );
    } else fill(this.message, state.board && pairs());
  }

  #show() {
    const { board } = this.#client.state;
    if (!board) return;
    if (this.#picked && !exposed(board).includes(this.#picked)) this.#picked = null;
    this.#table.show(board, this.#picked, this.#advice?.move?.cards);
    this.showMessage();
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const key = event.key.toLowerCase();
    const onControl = event.target instanceof Element && event.target.closest("button, a");
    if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog")) return;
    if (this.#client.connection.stopped || (key === " " && onControl)) return;
    const card = this.#table.cardAt(key);
    if (key in ARROWS) this.#table.moveFocus(ARROWS[key]);
    else if (event.repeat) {
      // Holding a key, or Enter on the Draw button, must not run through the stock.
      if (key === "tab") return;
    } else if (card) this.#pick(card);
    else if (key === " ") this.#draw();
    else if (key === "r") this.#recycle();
    else if (key === "t") this.hint();
    else if (key === "?") showHelp(this.#client.state.room?.variant);
    else if (key === "escape") this.#act(null);
    else return;
    event.preventDefault();
  }

  /** @param {string} card */
  #pick(card) {
    const { board } = this.#client.state;
    const held = this.#picked;
    if (!board || (value(card) === PAIR_SUM && exposed(board).includes(card))) return; // a King on its way
    if (!exposed(board).includes(card)) this.#complain("That card is still covered.");
    else if (!held || held === card) this.#act(held ? null : card);
    else if (value(held) + value(card) === PAIR_SUM)
      this.#act(null, { action: "pair", cards: [held, card] });
    else {
      this.#act(card);
      this.#complain(`${rank(held)} and ${rank(card)} make ${value(held) + value(card)}, not 13.`);
    }
  }

  #turn() {
    const { board } = this.#client.state;
    if (board && canRecycle(board)) this.#recycle();
    else this.#draw();
  }

  // A move that is plainly wrong is answered here: sent, it would take those behind it down too.

  #draw() {
    const { board } = this.#client.state;
    if (board?.stock.count) this.#act(null, { action: "draw" });
    else if (board)
      this.#complain(
        `The stock is empty. ${canRecycle(board) ? "Press R to recycle." : "Pair what is left."}`,
      );
  }

  #recycle() {
    const { board } = this.#client.state;
    // A stock with no top yet may turn out to have been all Kings.
    if (board?.stock.top || (board?.stock.count && board.waste.length > 1))
      this.#complain("Draw the whole stock before you recycle.");
    else if (board?.pass === PASSES) this.#complain("This is the last of the three passes.");
    else if (board) this.#act(null, { action: "recycle" });
  }

  /** @param {string | null} picked @param {import("../net/board.js").Move} [move] */
  #act(picked, move) {
    [this.#picked, this.#complaint.until] = [picked, 0];
    if (move) this.#client.play(move);
    if (move?.action === "pair") remember("taught", "yes");
    if (picked) announce(`${cardName(picked)} picked.`);
    this.hear(null);
  }

  /** @param {string} words */
  #complain(words) {
    this.#complaint = { words, until: performance.now() + COMPLAINT_MS };
    announce(words);
    this.showMessage();
  }
}
