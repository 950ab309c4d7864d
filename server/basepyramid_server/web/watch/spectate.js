// Watching a race: as a spectator, as a player who has finished, or bare, for a stream.

import { peopleButton } from "../room/people.js";
import { leaveButton, wayIn } from "../room/room_actions.js";
import { whileOthersPlay } from "../room/room_words.js";
/** @import { Screen } from "../room/room_page.js" */
import { every, fill, h, link } from "../ui/legacy.js";
import { announce } from "../ui/notices.js";
import { statusWord } from "../ui/words.js";
import { LiveShow } from "./live_show.js";

/** Nothing here shows the room's code. @type {Screen} */
export function spectate(context, signal) {
  const { client } = context;
  const bare = context.query.has("bare");
  const show = new LiveShow(client, signal);
  const [standing, buttons] = [h("div", "standing centred"), h("div", "actions")];
  context.show(
    "Watching",
    bare ? "bare" : "stage",
    h(
      "div",
      "screen",
      h("div", "billing crowded", h("div", {}, show.title, show.facts), !bare && buttons),
      !bare && standing,
      show.element,
    ),
  );

  function draw() {
    const { room, me } = client.state;
    if (!room) return;
    const waits = me && client.seated && room.state === "racing";
    const way = !waits && wayIn(client);
    const isButton = way instanceof HTMLButtonElement;
    if (isButton) way.classList.add("chip");
    fill(standing, waits ? h("p", {}, whileOthersPlay(client)) : !isButton && way);
    fill(
      buttons,
      isButton && way,
      peopleButton(client, "chip"),
      leaveButton(client, "Leave", "chip"),
      client.hasPart && link("", "Home", "chip"),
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
