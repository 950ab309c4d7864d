// In practice, asks the solver after each move whether the board can still be cleared.

import { recall } from "../net/saved.js";

export class LossWarning {
  /** @type {"win" | "loss" | "unknown"} */
  #verdict = "win";
  #checkedSeq = -1;
  #isAsking = false;
  #client;
  #onChange;

  /** @param {Client} client @param {() => void} onChange */
  constructor(client, onChange) {
    this.#client = client;
    this.#onChange = onChange;
  }

  /** It was chosen for one room, and bars no best time in any other. */
  get #isWanted() {
    const { room, racing } = this.#client.state;
    return racing && room?.can_undo === true && recall("warn") === room.room;
  }

  get isLost() {
    return this.#isWanted && this.#verdict === "loss";
  }

  /** Silence must not be taken for a board that can be won. */
  get isUnsure() {
    return this.#isWanted && this.#verdict === "unknown";
  }

  /** Call it whenever the server has answered. A lost board stays lost until it goes back. */
  async check() {
    const { state } = this.#client;
    const board = state.boards.get(state.player);
    if (!board || !this.#isWanted || board.seq === this.#checkedSeq) return;
    if (board.rewound_to !== undefined) this.#verdict = "win";
    if (this.#isAsking || this.#verdict === "loss") return;
    this.#isAsking = true;
    const found = await this.#client.lookUp("hint");
    const now = state.boards.get(state.player);
    [this.#isAsking, this.#checkedSeq] = [false, found?.seq ?? board.seq];
    if (now?.seq === this.#checkedSeq)
      this.#verdict =
        found?.verdict === "win" || found?.verdict === "loss" ? found.verdict : "unknown";
    this.#onChange();
    this.check();
  }
}
