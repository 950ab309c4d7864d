// Your own board: passes its taps and keys to the client, and says what came of them.

/** @import { Complaint, Input } from "../net/inputs.js" */
import { canRecycle, exposed, PAIR_SUM, RANKS, value } from "../net/board.js";
import { inputFor, located } from "../net/inputs.js";
import { remember } from "../net/saved.js";
import { h, redraw } from "../ui/dom.js";
import { announce } from "../ui/notices.js";
import { list, t } from "../ui/sentences.js";
import { sound } from "../ui/sounds.js";
import { cardName, rank, rankName } from "../ui/words.js";
import { BoardView } from "./board_view.js";
import { keyOf } from "./keyboard.js";
import { lossWarning } from "./loss_warning.js";
import { showHelp } from "./rules.js";

const NEWS_MS = 4000;
const STALLED_MS = 1000;
/** @type {Record<string, 1 | -1>} */
const ARROWS = { arrowleft: -1, arrowup: -1, arrowright: 1, arrowdown: 1 };

const lostWords = () => t("This board can no longer be cleared. Undo, or play on.");

export class BoardInput {
  #view = new BoardView((...inputs) => this.#give(...inputs));
  element = this.#view.element;
  #client;
  #warning;
  #tellHowItStands;
  /** @type {{words: Child, until: number}} */
  #news = { words: "", until: 0 };
  /** The cards that have been announced as exposed. @type {string[]} */
  #told = [];
  /** @type {M.Hint | null} */
  #hint = null;
  /** The cards left when a pair was last sounded. */
  #left = 0;

  /** @param {Client} client @param {AbortSignal} signal @param {() => void} tellHowItStands */
  constructor(client, signal, tellHowItStands) {
    this.#client = client;
    this.#tellHowItStands = tellHowItStands;
    this.#warning = lossWarning(client, () => announce(lostWords()));
    addEventListener("keydown", (event) => this.#press(event), { signal });
    // Firefox presses a focused button as Space comes up, whatever became of its going down.
    /** @param {KeyboardEvent} event */
    const lift = (event) => event.key === " " && this.#takesKeys(event) && event.preventDefault();
    addEventListener("keyup", lift, { signal });
  }

  /** @param {M.Event | null} event */
  hear(event) {
    const client = this.#client;
    const { state, refusal, complaint } = client;
    [client.refusal, client.complaint] = [null, null];
    const fault = refusal ?? (complaint && complaintWords(complaint, state.board));
    if (fault) {
      sound("refusal");
      this.tell(fault);
    }
    if (event?.type === "idle_warning")
      announce(t("Everyone else has finished. Move, or you time out."));
    const own =
      (event?.type === "diff" || event?.type === "board") && event.player === state.player;
    if (own) this.#announceBoard(event.type === "diff" ? event.removed : []);
    if (own && this.#lifelineWords) announce(this.#lifelineWords);
    this.#warning.check();
    this.#show();
  }

  async hint() {
    this.#hint = await this.#client.ask("hint");
    announce(this.#hint.summary);
    this.#give({ kind: "unpick" });
  }

  async switchPause() {
    const { room, racing } = this.#client.state;
    if (room?.can_pause && racing) await this.#client.ask("pause", { paused: !room.paused_at_ms });
  }

  /** Shows some news under the board, for a few seconds. @param {Child} words */
  tell(words) {
    this.#news = { words, until: performance.now() + NEWS_MS };
    announce(words);
  }

  /** What most needs saying under the board, if anything does. */
  message() {
    const { state, connection, inputs } = this.#client;
    const { picked } = inputs;
    if (performance.now() - state.unanswered[0]?.madeAt > STALLED_MS) {
      const words = t(
        "Not getting through: {count} move kept until the server answers.",
        "Not getting through: {count} moves kept until the server answers.",
        { count: state.unanswered.length },
      );
      return h("p.bad", words);
    }
    if (state.idleUntil) {
      const seconds = Math.max(0, Math.ceil((state.idleUntil - connection.now()) / 1000));
      return h("p.bad", t("Everyone else has finished. Move within {seconds} s.", { seconds }));
    }
    if (performance.now() < this.#news.until) return h("p.bad", this.#news.words);
    if (this.#advice) return h("p.good", this.#advice.summary);
    if (picked) return h("p", partnerWords(picked));
    if (this.#lifelineWords) return h("p.explanation", this.#lifelineWords);
    if (this.#warning.isLost()) return h("p.bad", lostWords());
    if (this.#warning.isUnsure())
      return h("p", t("The solver cannot tell if this can be cleared."));
  }

  /** Your board as the server last sent it, unless you have moved since. */
  get #answered() {
    const { boards, player, unanswered } = this.#client.state;
    return unanswered.length ? undefined : boards.get(player);
  }

  /** Why the board is stuck, or why it has just gone back. */
  get #lifelineWords() {
    const { rewinding, why_stuck: whyStuck, undecided, mistake, reason } = this.#answered ?? {};
    if (rewinding)
      return [whyStuck ?? t("Stuck!"), " ", t("A lifeline takes you back in a few seconds.")];
    if (mistake) return [takenBack(mistake), " ", reason ?? t("Try another move here.")];
    if (!undecided) return null;
    return t(
      "The solver could not tell which move lost it. This is the last board known to be winnable.",
    );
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
    this.#view.show(board, inputs.picked, this.#advice?.move);
    this.#view.markMove("mistaken", this.#answered?.mistake);
    this.#view.markCards("needed", this.#answered?.reason_cards);
    this.element.classList.toggle("paused", state.rewinding);
    this.#view.showWaiting(inputs.waiting.map((input) => located(board, input)));
    redraw();
  }

  /** @param {Input[]} inputs */
  #give(...inputs) {
    const client = this.#client;
    const before = client.inputs.picked;
    this.#news.until = 0;
    for (const input of inputs) client.input(input);
    const { picked } = client.inputs;
    if (picked && picked !== before) announce(t("{card} picked.", { card: cardName(picked) }));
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
    const input = inputFor(key);
    if (key in ARROWS) this.#view.moveFocus(ARROWS[key]);
    else if (event.repeat) {
      // Holding a key, or Enter on the Draw button, must not run through the stock.
      if (key === "tab") return;
    } else if (input) this.#give(input);
    else if (key === "t") this.hint();
    else if (key === "u") this.#client.undo();
    else if (key === "p") this.switchPause();
    else if (key === "i") this.#tellHowItStands();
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
      removed.length > 0 && t("{cards} discarded.", { cards: list(removed.map(cardName)) }),
      fresh.length > 0 && t("In play: {cards}.", { cards: list(fresh.map(cardName)) }),
      t("{left} left.", { left: board.left }),
    ];
    announce(sentences.filter(Boolean).join(" "));
    this.#told = open;
  }
}

/** @param {string} card */
export function partnerWords(card) {
  const partner = rankName(RANKS[PAIR_SUM - value(card) - 1]);
  return t("{rank} pairs with any {partner}.", { rank: rankName(card), partner });
}

/** Why an input did nothing. @param {Complaint} complaint @param {M.Board | null} board */
export function complaintWords({ about, cards: [first, second] = [] }, board) {
  if (about === "sum") {
    const values = { first: rank(first), second: rank(second), sum: value(first) + value(second) };
    return t("{first} and {second} make {sum}, not 13.", values);
  }
  if (about === "stock_empty" && board && canRecycle(board))
    return t("The stock is empty. Press the arrow to recycle.");
  return {
    covered: t("That card is still covered."),
    no_card: t("No card is open there."),
    stock_empty: t("The stock is empty. Pair what is left."),
    stock_left: t("Draw the whole stock before you recycle."),
    last_pass: t("This is the last of the three passes."),
    miss: t("Nothing was played. Tap two cards, or drag one onto its partner."),
    too_many: t("Too many taps are waiting for the server."),
  }[about];
}

/** @param {M.PlainMove} move */
function takenBack({ action, cards }) {
  const [first, second] = cards.map(cardName);
  if (action === "draw") return t("Taken back: the draw.");
  if (action === "recycle") return t("Taken back: the recycle.");
  return t("Taken back: {first} with {second}.", { first, second });
}
