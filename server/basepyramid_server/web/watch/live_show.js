// The race in a client's room, as a spectator sees it. Between races it keeps the last one's end.

/** @import { Billing } from "./screen.js" */
import { Timeline } from "../net/timeline.js";
import { headline, outcomeWords, seriesWords } from "../rooms/room_words.js";
import { redraw } from "../ui/dom.js";
import { t } from "../ui/sentences.js";
import { every } from "../ui/timers.js";
import { keepAwake } from "../ui/wake_lock.js";
import { clock, gameName } from "../ui/words.js";
import { RaceView } from "./race_view.js";

const DELAY_MS = 30_000;

/** Whom the viewer last chose to follow. A result and a lobby come between a room's races. */
let followed = { room: "", player: /** @type {string | null} */ (null) };

export class LiveShow {
  #race = new RaceView();
  #client;
  /** The room's last race, for someone who came after it. @type {{race: string, replay?: M.Replay, timeline?: Timeline}} */
  #missed = { race: "" };

  /** @param {Client} client @param {AbortSignal} signal */
  constructor(client, signal) {
    this.#client = client;
    const room = client.state.room?.watch_code ?? "";
    if (room && room === followed.room) this.#race.pick(followed.player);
    signal.addEventListener("abort", () => {
      followed = { room, player: this.#race.picked };
    });
    client.listen(() => this.#fetchMissedRace(), signal);
    this.#fetchMissedRace();
    every(250, signal, redraw);
    keepAwake(signal);
  }

  /**
   * @param {M.Room} room
   * @param {{you?: string, ranks?: Child, isPart?: boolean}} [options] As in race_view.js.
   * @returns {Billing}
   */
  view(room, { you = this.#client.player, ranks, isPart } = {}) {
    const { state, connection } = this.#client;
    const { presence, result } = state;
    const { replay, timeline = state.timeline } = this.#missed;
    const standings = result?.standings ?? replay?.standings;
    const lateness = state.seesBoardsLate && !standings ? DELAY_MS : 0;
    const running = room.state === "racing" ? connection.now() - (room.starts_at_ms ?? 0) : 0;
    const ms = Math.max(0, lateness ? running - lateness : Math.max(running, timeline.length));
    const racers =
      standings ??
      room.players.map((one) => ({ ...one, away: presence.away.includes(one.player) }));
    // A deal that cannot be won gives none, whatever the room's option.
    const hasLifelines = room.players.some((one) => typeof one.lifelines === "number");
    const lifelines = replay ? replay.lifelines : hasLifelines ? room.lifelines : 0;
    const isOver = Boolean(standings);
    const race = { racers, timeline, cards: room.cards, you, lifelines, isOver };
    return {
      title: standings && !isPart ? headline(standings, you) : this.#heading(room),
      facts: [
        gameName(room.variant),
        (ms > 0 || room.state === "racing") && clock(ms),
        room.watching === "progress" &&
          (room.rated ? t("rated: progress only, then the replay") : t("progress only")),
        lateness > 0 && t("30 s late"),
        presence.spectators > 0 && t("{count} watching", { count: presence.spectators }),
        seriesWords(result ?? room, you),
      ],
      show: this.#race.view(race, ms, { upTo: lateness ? ms : Infinity, ranks, isPart }),
    };
  }

  /** @param {M.Room} room */
  #heading(room) {
    const { state, connection } = this.#client;
    const seconds = Math.ceil(((room.starts_at_ms ?? 0) - connection.now()) / 1000);
    if (room.state === "finished") return t("Finished");
    if (room.state === "waiting") return t("Waiting for the race");
    if (room.state === "countdown")
      return seconds > 0 ? t("Starting in {seconds}", { seconds }) : t("Go!");
    const ending = state.me && !state.me.gone && outcomeWords(state.me.status);
    return ending || (room.watching === "delayed" ? t("30 s behind") : t("Live"));
  }

  #fetchMissedRace() {
    const { room, result, timeline } = this.#client.state;
    const hasSeenIt = result && timeline.at(result.standings[0].player, 0).discards.length > 0;
    const race = room?.state === "waiting" && !hasSeenIt ? (room.last_race ?? "") : "";
    if (race === this.#missed.race) return;
    const missed = { race };
    this.#missed = missed;
    const keep = (/** @type {M.Replay} */ replay) =>
      Object.assign(missed, { replay, timeline: Timeline.of(replay) });
    if (race) this.#client.ask("replay", { race }).then(keep, () => {});
  }
}
