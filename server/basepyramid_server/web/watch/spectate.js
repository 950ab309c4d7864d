// Watching a race: as a spectator, as a player who has finished, or bare, for a stream.

/** @import { Screen } from "../rooms/room_page.js" */
import { peopleButton } from "../rooms/people.js";
import { leaveButton, wayIn } from "../rooms/room_actions.js";
import { partWords, whileOthersPlay } from "../rooms/room_words.js";
import { button, link } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { announce } from "../ui/notices.js";
import { t } from "../ui/sentences.js";
import { nameOf, scoreOf, statusWord } from "../ui/words.js";
import { LiveShow } from "./live_show.js";
import { screen } from "./screen.js";

const MOMENT_MS = 3500; // a little longer than the confetti

/** Nothing here shows the room's code. @type {Screen} */
export function spectate(context, signal, hasJustPlayed) {
  const { client } = context;
  const isBare = context.query.has("bare");
  const live = new LiveShow(client, signal);
  const { status } = client.state.me ?? {};
  const hasMoment = hasJustPlayed && (status === "cleared" || status === "stuck");
  let momentUntil = hasMoment ? performance.now() + MOMENT_MS : 0;

  /** A player's own finish, before they are shown the others. */
  function moment() {
    const { timeline, player, you } = client.state;
    const { left = 0, ms } = timeline.at(player, Infinity);
    return h(
      "div.moment.centred",
      h("span.emblem", icon(left ? "cards" : you.place === 1 ? "trophy" : "star")),
      h("p.big", scoreOf({ left, ms })),
      button(t("Watch the others"), () => (momentUntil = 0), "primary"),
    );
  }

  context.show(t("Watching"), isBare ? "bare" : "stage", () => {
    const { room } = client.state;
    if (!room) return null;
    if (isBare) return screen(live.view(room), null);
    const hasFinished = client.seated && room.state === "racing";
    const note = hasFinished ? whileOthersPlay(client) : partWords(client.state.you);
    const actions = [
      !note && wayIn(client),
      peopleButton(client, "chip"),
      leaveButton(client, t("Leave"), "chip"),
      client.hasPart && link("", t("Home"), "chip"),
    ];
    const billing = live.view(room);
    if (performance.now() < momentUntil) billing.show = moment();
    return screen(billing, actions, note);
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
