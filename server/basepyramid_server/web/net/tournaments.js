// What a client knows of the tournaments that it follows, and following them again when it returns.

import { PASSING } from "./connection.js";

const FOLLOWING = ["create_tournament", "join_tournament", "follow_tournament"];
const RETRY_MS = 2000;

export class Tournaments {
  /** Each by its watch-only code, which every message about it has. @type {Map<string, M.Tournament>} */
  #all = new Map();
  /** How each one's running round stands. @type {Map<string, M.Field>} */
  #fields = new Map();
  /** The watch-only code of the one that a page last asked for. */
  #opened = "";
  /** Whether this connection is dealt the rounds of all that its player is in. */
  plays = false;
  #client;

  /** @param {Client} client */
  constructor(client) {
    this.#client = client;
  }

  /** The unfinished ones that the player is in. */
  get own() {
    return [...this.#all.values()].filter(
      (one) => one.entry === "entered" && one.stage !== "finished",
    );
  }

  /** @param {string | null | undefined} code Either of its two. */
  find(code) {
    return [...this.#all.values()].find(
      (one) => code === one.tournament || code === one.watch_code,
    );
  }

  /** @param {M.Tournament | undefined} tournament */
  fieldOf(tournament) {
    const field = this.#fields.get(tournament?.watch_code ?? "");
    return tournament?.round_starts_at_ms && field?.round === tournament.round ? field : null;
  }

  /** @param {boolean} plays */
  setPlaying(plays) {
    const isChange = plays !== this.plays;
    this.plays = plays;
    if (isChange && this.#client.connection.online) this.catchUp();
  }

  /** @param {M.Event} event @param {string} [request] The type of the request that it answers. */
  hear(event, request = "") {
    if (event.type === "tournament") {
      if (FOLLOWING.includes(request)) this.#opened = event.watch_code;
      this.#all.set(event.watch_code, event);
    } else if (event.type === "field") {
      this.#fields.set(this.find(event.tournament)?.watch_code ?? this.#opened, event);
    } else if (event.type === "tournaments" && request === "play_tournaments") {
      for (const code of this.#all.keys()) if (code !== this.#opened) this.#all.delete(code);
      for (const one of event.tournaments) this.#all.set(one.watch_code, one);
    }
  }

  /** Follows the player's own, which they may have entered elsewhere, and the one last opened. */
  async catchUp() {
    const client = this.#client;
    const { welcome } = client.connection;
    try {
      await client.ask("play_tournaments", { play: this.plays });
      const { tournament } = this.#all.get(this.#opened) ?? {};
      if (tournament) await client.ask("follow_tournament", { tournament });
    } catch (/** @type {any} */ refusal) {
      const retry = () =>
        client.connection.online && client.connection.welcome === welcome && this.catchUp();
      if (PASSING.includes(refusal.code)) setTimeout(retry, RETRY_MS);
    }
  }
}
