// Watching a race: as a spectator, as a player who has finished, or bare, for a stream.

/** @import * as M from "../messages.js" */
/** @import { Screen } from "./room.js" */
/** @import { Client } from "../net/client.js" */
import { every, fill, h, link } from "../parts/dom.js";
import { announce } from "../parts/notices.js";
import { RaceView } from "../parts/race_view.js";
import { leaveButton, wayIn } from "../parts/room_actions.js";
import { whileOthersPlay } from "../parts/room_words.js";
import { clock, statusWord, WATCHING } from "../parts/words.js";
import { headline, OUTCOMES } from "./result.js";

/** Nothing here shows the room's code. @type {Screen} */
export function spectate(context, signal) {
  const { client } = context;
  const bare = context.query.has("bare");
  const [title, facts] = [h("h1", { "aria-live": "polite" }), h("p", "faint")];
  const standing = h("div", "standing centred");
  let show = new RaceView();
  let seats = "";
  context.show(
    "Watching",
    bare ? "bare" : "stage",
    h(
      "div",
      "billing",
      title,
      facts,
      !bare &&
        (context.name ? leaveButton(client, "Leave", "chip") : link("rooms", "All rooms", "chip")),
    ),
    !bare && context.name && standing,
    show.element,
  );

  function draw() {
    const { room, boards, history, presence, result } = client.state;
    if (!room) return;
    // Only a bare view stays through a lobby, where people come and go.
    if (seats !== room.players.map((one) => one.player).join()) {
      seats = room.players.map((one) => one.player).join();
      const old = show.element;
      show = new RaceView();
      old.replaceWith(show.element);
    }
    const running =
      room.state === "racing" ? client.connection.now() - (room.starts_at_ms ?? 0) : 0;
    const last = Math.max(running, ...[...history.values()].map((line) => line.ms.at(-1) ?? 0));
    const runners = room.players.map((one) => ({
      ...one,
      board: boards.get(one.player),
      discards: history.get(one.player),
      away: presence.away.includes(one.player),
    }));
    show.show(runners, client.player, room.cards, last);
    fill(title, result ? headline(result.standings, client.player) : heading(client, room));
    const { me } = client.state;
    const waits = me && client.seated && room.state === "racing";
    fill(
      standing,
      waits ? h("p", {}, whileOthersPlay(me, room, client.connection.now())) : wayIn(client, room),
    );
    const seen = room.rated ? "rated: progress only, then the replay" : WATCHING[room.watching];
    fill(
      facts,
      [clock(last), seen, presence.spectators && `${presence.spectators} watching`]
        .filter(Boolean)
        .join(" · "),
    );
  }
  every(250, signal, draw);

  return (room, event) => {
    draw();
    if ((event?.type === "diff" || event?.type === "progress") && event.status !== "playing") {
      const name = room.players.find((one) => one.player === event.player)?.name;
      announce(`${name}: ${statusWord(event.status)}, ${event.left} left.`);
    }
  };
}

/** @param {Client} client @param {M.Room} room */
function heading({ state, connection: socket }, room) {
  if (room.state === "waiting") return "Waiting for the race";
  const seconds = Math.ceil(((room.starts_at_ms ?? 0) - socket.now()) / 1000);
  if (room.state === "countdown") return seconds > 0 ? `Starting in ${seconds}` : "Go!";
  return state.me ? `${OUTCOMES[state.me.status] ?? ""} Watching the rest.` : "Live";
}
