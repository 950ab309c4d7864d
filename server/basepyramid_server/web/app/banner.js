// The strip above every page, for what a player must know wherever they are.

import { stopOffering } from "../net/identity.js";
/** @import * as M from "../messages.js" */
/** @import { Client } from "../net/client.js" */
/** @import { Child } from "../ui/dom.js" */
import { recall, remember } from "../net/saved.js";
import { become, earlierPlayers } from "../player/account.js";
import { leaveButton, roomPath } from "../room/room_actions.js";
import { about, outcomeWords } from "../room/room_words.js";
import { button, byId, fill, h, link } from "../ui/legacy.js";
import { toast } from "../ui/notices.js";
import { nameOf } from "../ui/words.js";

export class Banner {
  #client;
  #inRoomPage = false;
  #hasBeenLost = false;
  /** Of a race that ended out of the player's sight. @type {M.Outcome | null} */
  #outcome = null;
  /** An earlier player whom the server had lost, and knows again. @type {M.Holder | undefined} */
  #returned;
  /** The room as it last was. @type {M.Room | null} */
  #before = null;

  /** @param {Client} client */
  constructor(client) {
    this.#client = client;
    client.listen((event) => {
      this.#hasBeenLost ||= event === null;
      if (event?.type === "race_over") this.#note(event.outcome);
      else if (event?.type === "room") this.#tellOfChanges(event);
      else if (event?.type === "left_room") this.#tellOfGoing(event);
      else if (event?.type === "welcome") {
        this.#askForMissedResult();
        this.#lookForLostPlayers();
      }
      this.#draw();
    });
  }

  /** @param {boolean} inRoomPage Whether the page shows the client's own room. */
  arrive(inRoomPage) {
    this.#inRoomPage = inRoomPage;
    this.#draw();
  }

  /** A place in a heat means nothing by itself. @param {M.Outcome} outcome */
  #note(outcome) {
    if (outcome.kind !== "tournament") this.#outcome = outcome;
  }

  #draw() {
    const words = this.#words();
    byId("page").inert = Boolean(this.#client.connection.stopped);
    fill(byId("banner"), words && h("p", {}, h("span", {}, words[0]), ...words.slice(1)));
  }

  /** A sentence, and then any buttons. @returns {Child[] | null} */
  #words() {
    const client = this.#client;
    const { connection, state } = client;
    if (connection.stopped === "banned") return [connection.why];
    if (connection.stopped === "replaced") {
      const takeBack = button("Play here", () => connection.restart());
      return ["You are playing in another tab or device.", takeBack];
    }
    if (this.#hasBeenLost && !connection.online && !connection.stopped) {
      return ["Connection lost. Reconnecting…"];
    }
    const isPlaying =
      client.seated && state.me?.status === "playing" && state.room?.state !== "waiting";
    const ofPlayer = !isPlaying && this.#playerWords();
    if (ofPlayer) return ofPlayer;
    if (this.#outcome && !isPlaying) {
      const close = button("OK", () => {
        this.#outcome = null;
        this.#draw();
      });
      return [outcomeWords(this.#outcome), link(`replay/${this.#outcome.race}`, "Replay"), close];
    }
    if (this.#inRoomPage) return null;
    const it = client.tournament;
    if (it?.entered && it.stage !== "finished" && !isPlaying) {
      return [["You are in ", h("bdi", {}, it.name), "."], link(`t/${it.tournament}`, "Return")];
    }
    if (!state.room || !client.hasPart || (state.room.tournament && !isPlaying)) return null;
    const words = this.#placeWords(state.room);
    const back = link(roomPath(client), "Return");
    return words ? [words, back, !isPlaying && leaveButton(client)] : null;
  }

  /** What has become of this browser's player. @returns {Child[] | null} */
  #playerWords() {
    const [returned, news] = [this.#returned, recall("news")];
    /** @param {string} label */
    const close = (label) =>
      button(label, () => {
        if (returned) stopOffering(returned.token);
        this.#returned = undefined;
        remember("news", null);
        this.#draw();
      });
    if (returned) {
      const words = ["The server knows your earlier player, ", nameOf(returned), ", again."];
      return [words, button("Switch back", () => become(returned.token)), close("Not now")];
    }
    if (news === "found") {
      return [["The server knows you again, ", h("bdi", {}, this.#client.name), "."], close("OK")];
    }
    if (news !== "lost") return null;
    return [
      "This server no longer knows your player, so you are a new guest. If they were not deleted or signed out, you will get them back when its data returns.",
      link("link", "Use a code"),
      close("OK"),
    ];
  }

  async #lookForLostPlayers() {
    [this.#returned] = await earlierPlayers(this.#client, true).catch(() => []);
    this.#draw();
  }

  /** How the room stands, for someone on another page. @param {M.Room} room @returns {Child} */
  #placeWords(room) {
    const { me, result, player } = this.#client.state;
    const mine = result?.standings.find((line) => line.player === player);
    const asking = room.players.filter((one) => one.ready && !one.bot && one !== me);
    if (room.state === "waiting" && mine && asking.length) {
      return about(asking, "wants a rematch.", "want a rematch.");
    }
    if (room.state === "finished") {
      const rivals = result?.standings.filter((line) => !line.bot && !line.ghost).length ?? 0;
      if (!me) return "The race in your room is over.";
      return mine && rivals > 1 ? `You came #${mine.place} of ${result?.standings.length}.` : null;
    }
    if (!me)
      return room.host === player ? "You are hosting a room." : "You are waiting for a seat.";
    if (room.state === "waiting") return "You have a seat in a room.";
    return me.status === "playing" ? "Your race is on." : "The others are still racing.";
  }

  /** @param {M.Room} room */
  #tellOfChanges(room) {
    const { player, seated, joined } = this.#client;
    const before = this.#before?.watch_code === room.watch_code ? this.#before : null;
    this.#before = room;
    const hadSeat = before?.players.some((one) => one.player === player && !one.gone);
    const host = [...room.players, ...(room.waiters ?? [])].find((one) => one.player === room.host);
    if (hadSeat && joined && !seated) {
      toast(
        room.state === "waiting"
          ? "Your seat has gone to someone else."
          : "The race started without you. You keep your wins.",
      );
    } else if (before?.host && before.host !== room.host && host) {
      toast(
        host.player === player ? "You are now the host." : about([host], "is now the host.", ""),
      );
    }
  }

  /** @param {M.LeftRoom} event */
  #tellOfGoing({ reason }) {
    this.#before = null;
    if (this.#inRoomPage) return; // which says it itself
    if (reason === "kicked") toast("The host removed you from the room.");
  }

  async #askForMissedResult() {
    const [room, race] = [recall("room"), recall("race")];
    if (!room || !race || this.#inRoomPage) return;
    const seat = await this.#client.ask("seat", { room, race }).catch(() => null);
    if (!seat?.outcome || recall("race") !== race) return;
    remember("race", null);
    this.#note(seat.outcome);
    this.#draw();
  }
}
