// Requests and moves, and taking the seat back after a lost connection.

/** @import { Complaint, Input } from "./inputs.js" */
import { t } from "../ui/sentences.js";
import { Connection, PASSING, Refusal } from "./connection.js";
import { Inputs } from "./inputs.js";
import { recall, remember } from "./saved.js";
import { State } from "./state.js";
import { Tournaments } from "./tournaments.js";

const ANSWER_TIMEOUT_MS = 10_000;
const SOLVER_TIMEOUT_MS = 30_000;
const MAX_UNANSWERED_MOVES = 100;
const ENTERING = [
  "create",
  "join",
  "watch",
  "daily",
  "practice",
  "ghost",
  "retry",
  "next_deal",
  "accept_challenge",
  "send_back",
  "send_challenge",
  "race_later",
  "watch_leaders",
];

/** @param {string | false} [cause] */
const silence = (cause) => new Refusal("unavailable", cause || t("The server is not answering."));

export class Client {
  state = new State("");
  name = "";
  /** Whether it came into its room to play, and not just to watch. It may be waiting for a seat. */
  joined = false;
  tournaments = new Tournaments(this);
  /** Why your last move was refused, until you make another. @type {string | null} */
  refusal = null;
  /** Why your last input did nothing, until it is read. @type {Complaint | null} */
  complaint = null;
  inputs = new Inputs(
    () => (this.#canMove ? this.state.board : null),
    (move) => this.play(move),
    (complaint) => (this.complaint = complaint),
  );
  connection = new Connection(
    (event) => (event ? this.#hear(event) : this.#lose()),
    () => Boolean(this.state.room || this.state.queue || this.tournaments.own.length),
  );
  /** @type {Set<(event: M.Event | null) => void>} */
  #listeners = new Set();
  /**
   * A request stays here until its answer comes, even if its caller has given up: the answer still
   * changes where this client is.
   * @type {Map<number, {type: string, settle: (answer: M.Event | Refusal) => void}>}
   */
  #asked = new Map();
  #lastId = 0;
  #resumeId = 0;
  /** From a lost connection until the board is known again. */
  #resuming = false;
  /** From entering a room until its board comes. An earlier page may have left moves for it. */
  #isNewToBoard = false;
  #hasSavedUnsent = false;
  #undoing = Promise.resolve();

  get player() {
    return this.state.player;
  }

  get seated() {
    return this.joined && this.state.me !== undefined;
  }

  /** Whether leaving its room would give something up: a seat, a turn, or being its host. */
  get hasPart() {
    const { room, waiter } = this.state;
    return this.seated || room?.host === this.player || (this.joined && waiter?.looking === false);
  }

  /** Whether its player is racing, or is about to. */
  get isPlaying() {
    return (
      this.seated && this.state.me?.status === "playing" && this.state.room?.state !== "waiting"
    );
  }

  get #canMove() {
    return this.state.racing && !this.state.rewinding && !this.connection.stopped;
  }

  /** @param {(event: M.Event | null) => void} listener @param {AbortSignal} [signal] */
  listen(listener, signal) {
    if (signal?.aborted) return;
    this.#listeners.add(listener);
    signal?.addEventListener("abort", () => this.#listeners.delete(listener));
  }

  /** @param {() => unknown} done Asked again after every event. @param {AbortSignal} signal */
  async until(done, signal) {
    const waiting = new AbortController();
    await new Promise((resolve) => {
      signal.addEventListener("abort", resolve, waiting);
      this.listen(() => done() && resolve(null), waiting.signal);
      if (signal.aborted || done()) resolve(null);
    });
    waiting.abort();
    signal.throwIfAborted();
  }

  /**
   * @template {keyof M.Requests} T
   * @param {T} type @param {M.Requests[T]} [fields] @returns {Promise<M.Answers[T]>}
   */
  async ask(type, fields) {
    const solving = ["review", "hint", "outlooks", "trap", "round_trap", "show"].includes(type);
    const patience = AbortSignal.timeout(solving ? SOLVER_TIMEOUT_MS : ANSWER_TIMEOUT_MS);
    await this.until(() => this.connection.online && !this.#resuming, patience).catch(() => {
      throw silence(this.connection.blockage);
    });
    const id = ++this.#lastId;
    /** @type {M.Event | Refusal} */
    const answer = await new Promise((settle) => {
      this.#asked.set(id, { type, settle });
      patience.addEventListener("abort", () => settle(silence()));
      this.connection.send({ ...fields, type, id });
      // The solver may be slow, and the connection must not take that for silence.
      if (solving) this.connection.send({ type: "ping" });
    });
    if (answer instanceof Refusal) throw answer;
    if (answer.type === "error") throw new Refusal(answer.code, answer.message);
    return /** @type {M.Answers[T]} */ (answer);
  }

  /**
   * Asks for what a page can do without, and gives null if it is refused.
   * @template {keyof M.Answers} T @param {T} type @param {M.Requests[T]} [fields]
   */
  lookUp(type, fields) {
    return this.ask(type, fields).catch(() => null);
  }

  /** Go on from the last result to the next race's lobby. */
  putResultAway() {
    const { room } = this.state;
    if (room?.state !== "waiting") return;
    this.state.result = null;
    this.#tell(room);
  }

  /** Act on a tap or a key, as soon as the cards that it needs are known. @param {Input} input */
  input(input) {
    if (!this.state.racing || this.state.rewinding || this.state.room?.paused_at_ms) return;
    this.inputs.add(input);
    this.#saveUnsent();
  }

  /** Send a move without waiting. `state.board` shows it at once. @param {Move} move */
  play(move) {
    const { board, unanswered } = this.state;
    if (!board || !this.#canMove) return;
    if (unanswered.length >= MAX_UNANSWERED_MOVES) {
      this.refusal = t("Too many moves are waiting for the server.");
      this.inputs.reset();
      return;
    }
    const sent = { id: ++this.#lastId, seq: board.seq + 1, move, madeAt: performance.now() };
    unanswered.push(sent);
    this.refusal = null;
    this.#sendMove(sent);
  }

  /** Takes back the last move, once the moves and undos before it have been answered. */
  async undo() {
    this.inputs.reset();
    const turn = this.#undoing.then(async () => {
      const patience = AbortSignal.timeout(ANSWER_TIMEOUT_MS);
      await this.until(() => !this.state.unanswered.length, patience).catch(() => {
        throw silence();
      });
      const { board } = this.state;
      if (board) await this.ask("undo", { seq: board.seq + 1, race: board.race });
    });
    this.#undoing = turn.catch(() => {});
    await turn;
  }

  /** @param {State["unanswered"][0]} sent */
  #sendMove({ id, seq, move }) {
    if (this.connection.online && !this.#resuming) {
      this.connection.send({ type: "move", id, seq, race: this.state.room?.race, ...move });
    }
  }

  /** @param {M.Event} event */
  #hear(event) {
    const asked = this.#asked.get(Number(event.id));
    this.#asked.delete(Number(event.id));
    if (event.type === "error" && event.id === this.#resumeId) {
      if (PASSING.includes(event.code)) this.connection.drop();
      else this.#hear(this.#cannotReturn(event));
      return;
    }
    this.tournaments.hear(event, asked?.type);
    if (event.type === "welcome") this.#resume(event);
    else if (event.type === "room") this.#hearRoom(event, asked?.type);
    else if (event.type === "left_room") this.#forgetRoom();
    else if (event.type === "profile" && event.player === this.player) {
      this.name = event.name;
    } else if (event.type === "error") {
      // The moves behind a refused one are refused too. By then they have been dropped, and
      // their errors must not take down the moves made since.
      if (this.state.unanswered.some((sent) => sent.id === event.id)) {
        [this.state.unanswered, this.refusal] = [[], event.message];
        this.inputs.reset();
      }
    } else {
      if (event.type === "renamed" && event.player === this.player && !event.hidden)
        this.name = event.name;
      this.state.apply(event, this.connection.now());
      if (event.type === "board" && event.player === this.player) this.#hearOwnBoard(event);
    }
    if (!this.state.racing || this.state.rewinding) this.inputs.reset();
    this.inputs.run();
    this.#saveUnsent();
    asked?.settle(event);
    this.#tell(event);
  }

  /** @param {M.Error} error @returns {M.LeftRoom} */
  #cannotReturn({ code, message }) {
    const kicked = code === "locked" && this.joined;
    const reason = code === "no_such_room" ? "closed" : kicked ? "kicked" : "unseated";
    return { type: "left_room", room: this.state.room?.room ?? "", reason, message };
  }

  /** @param {M.Welcome} welcome */
  #resume(welcome) {
    this.name = welcome.name;
    const { room, queue, player } = this.state;
    this.#resumeId = ++this.#lastId;
    if (player !== welcome.player) {
      this.state = new State(welcome.player);
      this.#resuming = this.joined = false;
    } else if (queue) {
      this.connection.send({ type: "quick", apart: queue.apart, id: this.#resumeId });
    } else if (room) {
      const entry = this.joined ? { type: "join", look: true } : { type: "watch" };
      this.connection.send({ ...entry, id: this.#resumeId, room: room.room });
    }
    this.tournaments.catchUp();
  }

  /** @param {M.Room} room @param {string} [request] */
  #hearRoom(room, request = "") {
    const before = this.state.room;
    const isDealt = Boolean(room.tournament) && !room.id && before?.race !== room.race;
    const entered = ENTERING.includes(request) || this.state.queue !== null || isDealt;
    if (entered) {
      // A finished player who asks to watch their own room keeps their seat.
      const stillSeated = room.players.some((one) => one.player === this.player);
      this.joined =
        !request.startsWith("watch") || (this.seated && before?.race === room.race && stillSeated);
      this.state = new State(this.player);
      this.#isNewToBoard = true;
    } else if (room.id === this.#resumeId) {
      this.state.presence = { type: "presence", spectators: 0, away: [] };
    }
    this.state.apply(room, this.connection.now());
    this.#resuming &&= this.seated && room.state === "racing";
    if (this.hasPart && this.joined) remember("room", room.room);
    const dealt = room.state === "racing" || room.state === "finished";
    const isNew = before?.state !== room.state || before.race !== room.race;
    if (dealt && (entered || room.id === this.#resumeId || isNew)) {
      this.connection.send({ type: "history" });
    }
  }

  /** @param {M.Board} board */
  #hearOwnBoard(board) {
    const mayResend = this.#resuming || (this.#isNewToBoard && this.#restoreUnsent(board));
    const above = this.state.unanswered.filter((sent) => sent.seq > board.seq);
    // Moves made before a board went back were meant for the board as it was.
    const hasGoneBack =
      board.rewound_to !== undefined && above.length < this.state.unanswered.length;
    const fits = mayResend && !hasGoneBack && above[0]?.seq === board.seq + 1;
    if (above.length && !fits) {
      this.refusal = t(
        "Your last moves did not reach the server. This is your board as it stands.",
      );
      this.inputs.reset();
    }
    this.state.unanswered = fits ? above : [];
    this.#resuming = this.#isNewToBoard = false;
    for (const sent of this.state.unanswered) this.#sendMove(sent);
  }

  /** Keep the moves and inputs that the server has not confirmed, in case the page is reloaded. */
  #saveUnsent() {
    const { room, unanswered, racing, board } = this.state;
    const { waiting, picked } = this.inputs;
    const hasUnsent = racing && unanswered.length + waiting.length > 0;
    if (this.connection.stopped || !(hasUnsent || this.#hasSavedUnsent)) return;
    const unsent = { race: room?.race, seq: board?.seq, unanswered, waiting, picked };
    remember("unsent", hasUnsent ? JSON.stringify(unsent) : null);
    this.#hasSavedUnsent = hasUnsent;
  }

  /** Take on what an earlier page saved for this board, and say whether there was any. @param {M.Board} board */
  #restoreUnsent(board) {
    const saved = JSON.parse(recall("unsent") ?? "null");
    if (saved?.race !== board.race || !this.state.racing) return false;
    this.#hasSavedUnsent = true;
    if (board.seq > saved.seq) return false; // the player has since gone on from another device
    const madeAt = performance.now();
    const renewed = (/** @type {object} */ sent) => ({ ...sent, id: ++this.#lastId, madeAt });
    this.state.unanswered = saved.unanswered.map(renewed);
    this.inputs.reset(saved.waiting, saved.picked);
    return true;
  }

  #forgetRoom() {
    if (this.joined) remember("room", null);
    this.state = new State(this.player);
    this.#resuming = this.joined = false;
  }

  #lose() {
    this.#resuming = this.state.room !== null;
    if (this.connection.stopped) {
      this.state.unanswered = [];
      this.inputs.reset();
    }
    for (const { settle } of this.#asked.values()) {
      settle(new Refusal("unavailable", t("The connection was lost. Try again.")));
    }
    this.#asked.clear();
    this.#tell(null);
  }

  /** @param {M.Event | null} event */
  #tell(event) {
    for (const listener of [...this.#listeners]) {
      if (this.#listeners.has(listener)) listener(event);
    }
  }
}
