// What the client knows of the room that it is in. No I/O.

/** @import { KnownBoard } from "./board.js" */
import { VARIANTS } from "../variants.js";
import { apply, follow, know, predict } from "./board.js";
import { Timeline } from "./timeline.js";

export class State {
  /** Its players' `left` and `status` are kept current. @type {M.Room | null} */
  room = null;
  /** @type {Map<string, M.Board>} */
  boards = new Map();
  /** Of the present race, or through a rematch's lobby of the last. */
  timeline = new Timeline();
  /** It stays through a rematch's lobby. @type {M.Result | null} */
  result = null;
  /** @type {M.Presence} */
  presence = { type: "presence", spectators: 0, away: [] };
  /** Set while looking for a quick match. @type {M.Queue | null} */
  queue = null;
  /** @type {number | null} */
  idleUntil = null;
  /** @type {{id: number, seq: number, move: Move, madeAt: number}[]} */
  unanswered = [];
  /** Your board, as far as the server has answered. @type {KnownBoard | null} */
  #known = null;
  #timelineRace = "";

  /** @param {string} player */
  constructor(player) {
    this.player = player;
  }

  get me() {
    return this.room?.players.find((line) => line.player === this.player);
  }

  /** Where you stand in the room. @returns {M.Situation} */
  get you() {
    return this.room?.you ?? { part: "watching" };
  }

  /** Whether the server would now allow it. @param {string} action */
  can(action) {
    return this.you.can?.includes(action) ?? false;
  }

  /** Your entry on the room's waiting list. */
  get waiter() {
    return this.room?.waiters?.find((one) => one.player === this.player);
  }

  /** The server makes everything late for a spectator, but only the boards for a finished player. */
  get seesBoardsLate() {
    return this.room?.watching === "delayed" && this.me?.gone === false;
  }

  get racing() {
    const running = this.room?.state === "racing" && this.me?.status === "playing";
    return running && this.boards.has(this.player);
  }

  /** Whether you are stuck, and waiting for a lifeline to take your board back. */
  get rewinding() {
    return this.racing && this.boards.get(this.player)?.rewinding === true;
  }

  /** Your board as it should be once your unanswered moves are accepted. */
  get board() {
    const answered = this.#known;
    return answered && this.unanswered.reduce((board, sent) => predict(board, sent.move), answered);
  }

  /** @param {M.Event} event @param {number} now */
  apply(event, now) {
    switch (event.type) {
      case "room":
        if (this.room?.race !== event.race)
          [this.boards, this.unanswered, this.#known] = [new Map(), [], null];
        if (event.state !== "waiting" && event.race !== this.#timelineRace) {
          [this.result, this.timeline, this.#timelineRace] = [null, new Timeline(), event.race];
        }
        this.room = event;
        for (const line of [
          this.result?.standings ?? [],
          this.result?.series?.score ?? [],
        ].flat()) {
          const now = event.players.find((one) => one.player === line.player);
          if (now) Object.assign(line, { name: now.name, hidden: now.hidden, twin: now.twin });
        }
        break;
      case "board":
        this.boards.set(event.player, event);
        this.timeline.addBoard(event);
        if (event.player === this.player) {
          if (event.rewound_to !== undefined) this.idleUntil = null;
          const game = VARIANTS[this.room?.variant ?? ""];
          this.#known = know(event, game ? game.openStock : event.stock.top !== null);
        }
        break;
      case "diff":
        this.#applyDiff(event);
        break;
      case "progress":
        this.#score(event);
        this.timeline.addScore(event.player, event.left, now - (this.room?.starts_at_ms ?? now));
        break;
      case "history":
        if (event.race === this.#timelineRace) this.timeline.setHistory(event);
        break;
      case "outlook":
        this.timeline.addOutlook(event);
        break;
      case "presence":
        this.presence = event;
        break;
      case "queue":
        this.queue = event.searching ? event : null;
        break;
      case "idle_warning":
        this.idleUntil = event.times_out_at_ms;
        break;
      case "result":
        this.result = event;
        break;
    }
    // A series that goes on can change after a result, as when its leader is removed.
    if (this.result?.series && !this.result.series_winner) this.result.series = this.room?.series;
    if (!this.racing || this.rewinding) [this.unanswered, this.idleUntil] = [[], null];
  }

  /** @param {M.Diff} diff */
  #applyDiff(diff) {
    const board = this.boards.get(diff.player);
    if (!board) return;
    this.boards.set(diff.player, apply(board, diff));
    this.timeline.addDiff(diff);
    const own = diff.player === this.player;
    if (own) {
      this.idleUntil = null;
      this.#known &&= follow(this.#known, diff);
      this.unanswered = this.unanswered.filter((sent) => sent.seq > diff.seq);
    }
    if (own || !this.seesBoardsLate) this.#score(diff);
  }

  /** @param {M.Diff | M.Progress} event */
  #score({ player, left, status, lifelines }) {
    const line = this.room?.players.find((one) => one.player === player);
    if (!line) return;
    // Where a board can go back, a score is the fewest cards that it has had.
    const goesBack = this.room?.lifelines || this.room?.can_undo;
    line.left = goesBack ? Math.min(line.left, left) : left;
    [line.status, line.lifelines] = [status, lifelines ?? line.lifelines];
  }
}
