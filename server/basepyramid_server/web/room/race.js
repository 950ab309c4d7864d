// Playing.

/** @import * as M from "../messages.js" */
/** @import { Client } from "../net/client.js" */
/** @import { Screen } from "./room_page.js" */
import { BoardInput } from "../board/board_input.js";
import { rules, showHelp } from "../board/rules.js";
import { button, every, fill, h } from "../ui/legacy.js";
import { announce, attempt, dialog } from "../ui/notices.js";
import { sound } from "../ui/sounds.js";
import { guardAgainstStrayTaps } from "../ui/taps.js";
import { clock, lifelineMarks, statusWord, who } from "../ui/words.js";
import { bar } from "../watch/race_view.js";
import { peopleButton } from "./people.js";
import { whyShortened } from "./room_words.js";

// More than this do not fit above a phone's board, so the leaders come first.
const FEW_PLAYERS = 4;

/** @type {Screen} */
export function race(context, signal) {
  const { client } = context;
  const input = new BoardInput(client, signal);
  const [time, limit] = [h("b", { role: "timer" }), h("small")];
  const rivals = h("ul", { class: "rivals", "aria-label": "Progress" });
  const seconds = h("p", { class: "seconds", "aria-live": "assertive" });
  const field = h(
    "div",
    "field",
    h("div", "countdown", seconds, rules(client.state.room?.variant)),
  );
  const quit = button("Resign", () => resign(client));
  context.show(
    "Race",
    "game",
    h(
      "div",
      "dash",
      h("h1", "unseen", "Race"),
      h("p", "clocks", time, limit),
      client.state.room?.hints && button("Hint", () => input.hint()),
      client.state.room?.can_undo && button("Undo", () => void input.undo()),
      button("Help", () => showHelp(client.state.room, () => peopleButton(client))),
      quit,
    ),
    rivals,
    field,
    input.message,
  );

  const { title } = document;
  let lastBeat = 0;

  function tick() {
    const { room, presence } = client.state;
    if (!room) return;
    const elapsed = client.connection.now() - (room.starts_at_ms ?? 0);
    const toGo = (room.ends_at_ms ?? 0) - Math.max(client.connection.now(), room.starts_at_ms ?? 0);
    const left = Math.ceil(-elapsed / 1000);
    fill(seconds, h("span", {}, left > 0 ? left : "Go!"));
    const beat = room.state === "countdown" ? Math.max(1, left) : 0;
    if (beat !== lastBeat && (beat || lastBeat)) sound(beat ? "tick" : "go");
    lastBeat = beat;
    const call = room.state === "countdown" ? "Your race is starting!" : "Your race is on!";
    if (!signal.aborted) document.title = document.hidden ? `▶ ${call}` : title;
    fill(time, clock(elapsed));
    fill(
      limit,
      `${clock(toGo + 999)} to go`,
      room.shortened_by === "clear" && " after a clear",
      room.round && ` · round ${room.round}`,
      presence.spectators > 0 && ` · ${presence.spectators} watching`,
    );
    limit.classList.toggle("urgent", toGo < 30_000);
    input.showMessage();
  }
  every(100, signal, tick);
  guardAgainstStrayTaps(field, signal);
  signal.addEventListener("abort", () => {
    if (client.state.me && client.state.me.status !== "playing") sound("finish");
  });

  const lifelines = new Map(client.state.room?.players.map((one) => [one.player, one.lifelines]));
  let shortenedBy = client.state.room?.shortened_by;
  return (room, event) => {
    if (room.shortened_by !== shortenedBy) input.tell(whyShortened(room));
    shortenedBy = room.shortened_by;
    tick(); // a hidden tab's timers run seldom
    if (event?.type === "progress" && typeof event.lifelines === "number") {
      const had = lifelines.get(event.player) ?? room.lifelines ?? 0;
      const name = room.players.find((one) => one.player === event.player)?.name;
      if (event.lifelines < had) announce(`${name} has spent a lifeline.`);
      lifelines.set(event.player, event.lifelines);
    }
    if (client.state.board && !input.element.isConnected) field.replaceChildren(input.element);
    input.hear(event);
    fill(quit, mayCallOff(room) ? "Leave" : "Resign");
    const players = [...room.players];
    if (players.length > FEW_PLAYERS) players.sort((a, b) => a.left - b.left);
    const rows = fieldRows(client, room) ?? players.map((one) => progress(client, room, one));
    fill(rivals, rows);
    if (
      event?.type === "progress" &&
      event.player !== client.player &&
      event.status !== "playing"
    ) {
      const name = room.players.find((one) => one.player === event.player)?.name;
      announce(`${name}: ${statusWord(event.status)}, ${event.left} left.`);
    }
  };
}

/** @param {M.Room} room */
const mayCallOff = (room) => room.state === "countdown" && !room.rated && !room.tournament;

/** In a tournament: your place in the whole field, and those on either side. @param {Client} client @param {M.Room} room */
function fieldRows({ field, player: you, state }, room) {
  if (!room.tournament || !field?.place || field.round !== room.round) return null;
  const rows = field.runners.slice(0, 3).map((one) => {
    const left = one.player === you ? (state.me?.left ?? one.left) : one.left;
    return h(
      "li",
      one.player === you ? "mine" : "",
      h("span", "named", h("small", "faint", one.place), who(one, you, [])),
      h("b", {}, left, h("span", "unseen", " left")),
      bar(left, room.cards),
    );
  });
  const lifelines = state.me?.lifelines;
  const marks = typeof lifelines === "number" && lifelineMarks(lifelines, room.lifelines ?? 0);
  return [h("li", "good", `#${field.place} of ${field.total}`, marks), ...rows];
}

/** @param {Client} client @param {M.Room} room @param {M.Player} one */
function progress({ player: you, state }, room, one) {
  // A board that has gone back has more cards than its player's score.
  const left = (one.player === you && state.boards.get(you)?.left) || one.left;
  const note =
    one.status !== "playing"
      ? statusWord(one.status)
      : state.presence.away.includes(one.player) && "away";
  return h(
    "li",
    one.player === you ? "mine" : "",
    who(one, you, room.players),
    h(
      "small",
      "note",
      left > one.left && `best ${one.left} `,
      note ||
        (typeof one.lifelines === "number" && lifelineMarks(one.lifelines, room.lifelines ?? 0)) ||
        (one.rating && `${one.rating}${one.provisional ? "?" : ""}`),
    ),
    h("b", {}, left, h("span", "unseen", " left")),
    bar(left, room.cards),
  );
}

/** @param {Client} client */
async function resign(client) {
  const { room } = client.state;
  if (room && mayCallOff(room)) return attempt(client.ask("leave"));
  const stake = room?.rated
    ? " This race is rated."
    : room?.kind === "daily" || room?.tournament
      ? " This is your only attempt."
      : "";
  if (
    await dialog(
      "Resign this race?",
      h("p", {}, `Your board is scored as it stands.${stake}`),
      "Resign",
    )
  ) {
    await attempt(client.ask(client.state.racing ? "resign" : "leave"));
  }
}
