// Watching a race: as a spectator, as a player who has finished, or bare, for a stream.

/** @import { Screen } from "../rooms/room_page.js" */
import { peopleButton } from "../rooms/people.js";
import { leaveButton, wayIn } from "../rooms/room_actions.js";
import { whileOthersPlay } from "../rooms/room_words.js";
import { link } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { announce } from "../ui/notices.js";
import { t } from "../ui/sentences.js";
import { nameOf, statusWord } from "../ui/words.js";
import { LiveShow } from "./live_show.js";
import { screen } from "./screen.js";

/** Nothing here shows the room's code. @type {Screen} */
export function spectate(context, signal) {
  const { client } = context;
  const isBare = context.query.has("bare");
  const live = new LiveShow(client, signal);
  context.show(t("Watching"), isBare ? "bare" : "stage", () => {
    const { room } = client.state;
    if (!room) return null;
    if (isBare) return screen(live.view(room), null);
    const hasFinished = client.seated && room.state === "racing";
    const note = hasFinished ? h("p", {}, whileOthersPlay(client)) : wayIn(client);
    const actions = [
      peopleButton(client, "chip"),
      leaveButton(client, t("Leave"), "chip"),
      client.hasPart && link("", t("Home"), "chip"),
    ];
    return screen(live.view(room), actions, note && h("div", "own-part", note));
  });

  return (room, event) => {
    if ((event?.type !== "diff" && event?.type !== "progress") || event.status === "playing")
      return;
    const racer = room.players.find((one) => one.player === event.player);
    const status = racer?.removed ? t("removed") : statusWord(event.status);
    const values = { status, left: event.left };
    if (racer) announce(t("{name}: {status}, {left} left.", { name: nameOf(racer), ...values }));
  };
}
