// Keeps how one day stands for the player up to date, for as long as a page shows it.

import { publicLink } from "../rooms/invitation.js";
import { mayLeaveRoom } from "../rooms/room_actions.js";
import { redraw } from "../ui/dom.js";
import { share } from "../ui/notices.js";
import { every } from "../ui/timers.js";
import { span } from "../ui/words.js";

const REFRESH_MS = 60_000;
const RETRY_MS = 2000;

export class DayState {
  /** @type {M.Day | undefined} */
  day;
  /** @type {M.Recap | undefined} */
  recap;
  /** How long it is until the next deal, in words. */
  wait = "";
  #context;
  #asked;
  #askedAt = 0;

  /** @param {PageContext} context @param {string | null} [day] Null follows today. */
  constructor(context, day = null) {
    const { client, signal } = context;
    this.#context = context;
    this.#asked = { day };
    /** The first answers. Only a page that cannot do without them need wait. */
    this.loaded = this.#load();
    this.loaded.catch(() => {});
    client.listen((event) => {
      const isNews = ["race_over", "removed_from_club"].includes(event?.type ?? "");
      if (isNews || (event?.type === "welcome" && this.day)) this.#refresh();
    }, signal);
    addEventListener("visibilitychange", () => this.#refresh(), { signal });
    every(1000, signal, () => this.#tick());
  }

  /** Begins an attempt, or goes back to one. */
  async play(makeUp = false) {
    const { client } = this.#context;
    if (!(await mayLeaveRoom(client))) return;
    try {
      this.#context.go(`r/${(await client.ask("daily", { make_up: makeUp })).room}`);
    } catch (error) {
      this.#refresh(); // it may have been played on another device
      throw error;
    }
  }

  /** Opens the replay of the run that won a day. Its table is asked for only now. @param {string} day */
  async showBestRun(day) {
    const { entries } = await this.#context.client.ask("leaderboard", { day, limit: 1 });
    const race = entries[0]?.race;
    this.#context.go(race ? `replay/${race}` : `daily/${day}`);
  }

  share() {
    return share(`${this.recap?.share}\n${publicLink(this.#context.client, "daily")}`);
  }

  async #load() {
    const { client } = this.#context;
    this.#askedAt = performance.now();
    const day = await client.ask("day", this.#asked);
    this.recap = await client.ask("recap", { day: day.day }).catch(() => undefined); // if busy
    this.day = day;
    this.#tick();
    redraw();
  }

  #refresh() {
    if (!document.hidden) this.#load().catch(() => {}); // the banner says if the server is away
  }

  #tick() {
    const { connection } = this.#context.client;
    const left = (this.day?.next_at_ms ?? 0) - connection.now();
    const patience = left > 0 ? REFRESH_MS : RETRY_MS;
    if (connection.online && performance.now() > this.#askedAt + patience) this.#refresh();
    if (this.wait !== span(left)) redraw();
    this.wait = span(left);
  }
}
