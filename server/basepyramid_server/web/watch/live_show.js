// The race in a client's room, as a spectator sees it. Between races it keeps the last one's end.

/** @import * as M from "../messages.js" */
/** @import { Client } from "../net/client.js" */
/** @import { Child } from "../ui/dom.js" */
import { Timeline } from "../net/timeline.js";
import { headline, outcomeWords } from "../room/room_words.js";
import { every, fill, h } from "../ui/legacy.js";
import { clock, gameName } from "../ui/words.js";
import { RaceView } from "./race_view.js";

const DELAY_MS = 30_000;

export class LiveShow {
  title = h("h1", { "aria-live": "polite" });
  facts = h("p", "faint");
  #view = new RaceView();
  element = this.#view.element;
  #client;
  /** The room's last race, for someone who came after it. @type {{race: string, replay?: M.Replay, timeline?: Timeline}} */
  #missed = { race: "" };

  /** @param {Client} client @param {AbortSignal} signal */
  constructor(client, signal) {
    this.#client = client;
    let isDue = false;
    // A busy room sends many moves between two frames.
    const drawSoon = () => {
      if (isDue) return;
      isDue = true;
      requestAnimationFrame(() => {
        isDue = false;
        if (!signal.aborted) this.#draw();
      });
    };
    client.listen(drawSoon, signal);
    every(250, signal, () => this.#draw());
  }

  #draw() {
    const { state, player: you, connection } = this.#client;
    const { room, presence, result } = state;
    if (!room) return;
    const { replay, timeline: replayed } = this.#missedRace(room);
    const [standings, timeline] = [
      result?.standings ?? replay?.standings,
      replayed ?? state.timeline,
    ];
    const lateness = state.seesBoardsLate && !standings ? DELAY_MS : 0;
    const running = room.state === "racing" ? connection.now() - (room.starts_at_ms ?? 0) : 0;
    const ms = Math.max(0, lateness ? running - lateness : Math.max(running, timeline.length));

    // In the order of their seats, so that each keeps their colour to the end.
    const seat = (/** @type {{player: string}} */ one) =>
      room.players.findIndex((other) => other.player === one.player);
    const racers = standings
      ? [...standings].sort((a, b) => seat(a) - seat(b))
      : room.players.map((one) => ({ ...one, away: presence.away.includes(one.player) }));
    // A deal that cannot be won gives none, whatever the room's option.
    const hasLifelines = room.players.some((one) => typeof one.lifelines === "number");
    const lifelines = replay ? replay.lifelines : hasLifelines ? room.lifelines : 0;
    const race = { racers, timeline, cards: room.cards, you, lifelines };
    this.#view.show(race, ms, lateness ? { upTo: ms } : {});

    fill(this.title, standings ? headline(standings, you) : this.#heading(room));
    const facts = [
      gameName(room.variant),
      clock(ms),
      room.watching === "progress" &&
        (room.rated ? "rated: progress only, then the replay" : "progress only"),
      lateness > 0 && "30 s late",
      presence.spectators > 0 && `${presence.spectators} watching`,
    ];
    fill(this.facts, facts.filter(Boolean).join(" · "));
  }

  /** @param {M.Room} room @returns {Child} */
  #heading(room) {
    const { state, connection } = this.#client;
    if (room.state === "waiting") return "Waiting for the race";
    const seconds = Math.ceil(((room.starts_at_ms ?? 0) - connection.now()) / 1000);
    if (room.state === "countdown") return seconds > 0 ? `Starting in ${seconds}` : "Go!";
    if (state.me && !state.me.gone)
      return `${outcomeWords(state.me.status) ?? ""} Watching the rest.`;
    return room.watching === "delayed" ? "30 s behind" : "Live";
  }

  /** @param {M.Room} room */
  #missedRace(room) {
    const race =
      room.state === "waiting" && !this.#client.state.result ? (room.last_race ?? "") : "";
    if (race !== this.#missed.race) {
      const missed = { race };
      this.#missed = missed;
      const keep = (/** @type {M.Replay} */ replay) =>
        Object.assign(missed, { replay, timeline: Timeline.of(replay) });
      if (race) this.#client.ask("replay", { race }).then(keep, () => {});
    }
    return this.#missed;
  }
}
