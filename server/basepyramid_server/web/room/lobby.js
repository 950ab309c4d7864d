// Waiting for a race. The next thing to do comes first, and is the only button that stands out.

import { rules } from "../board/rules.js";
/** @import * as M from "../messages.js" */
/** @import { Screen } from "./room_page.js" */
/** @import { Client } from "../net/client.js" */
import { recall } from "../net/saved.js";
import { NameField, needsName } from "../player/naming.js";
import { button, fill, h } from "../ui/legacy.js";
import { announce, attempt, closeDialogs, dialog, hasShareSheet } from "../ui/notices.js";
import { capital, count, who } from "../ui/words.js";
import { LEVELS } from "../variants.js";
import { invitation, sendInvitation } from "./invitation.js";
import { peopleButton, removePlayer } from "./people.js";
import {
  askForSeat,
  changeOptions,
  knowsCode,
  leaveButton,
  USUAL_LIFELINES,
} from "./room_actions.js";
import { about, hasVacancy, optionsLine, turnWords, unready, waitingFor } from "./room_words.js";

/** @type {Screen} */
export function lobby(context, signal) {
  const { client } = context;
  const [title, facts, status] = [h("h1"), h("p", "faint"), h("p", { role: "status" })];
  const [next, seats, more] = [h("div", "actions next"), h("ul", "rows"), h("div", "actions")];
  const [links, teaching] = [h("div"), h("div")];
  const name = new NameField(client, signal);
  const showsName = client.joined && !client.state.room?.generated_names;
  const asksName = needsName(client) && showsName;
  context.show(
    "Lobby",
    "sheet",
    h("div", {}, title, facts),
    h("section", "box", asksName && name.view(), status, next),
    h("section", "box", seats, more),
    links,
    teaching,
    !asksName && showsName && h("section", "box", name.view()),
  );
  let seated = client.state.room?.players.length ?? 0;
  let hasInvited = false;

  /** @param {boolean} ready */
  async function getReady(ready) {
    if (!(await name.settle())) return;
    if (!client.seated) await askForSeat(client);
    if (client.seated && ready) await client.ask("ready");
  }

  /** @param {M.Room} room */
  function nextSteps(room) {
    const { me, waiter } = client.state;
    const isAlone = room.players.every((one) => one === me || one.bot) && !room.waiters?.length;
    const canInvite =
      room.can_invite !== false && room.players.length < room.seats && client.hasPart;
    const isDone = me ? me.ready : room.host === client.player;
    const invitesFirst = canInvite && (isDone || (isAlone && !hasInvited));
    /** @type {(label: string, action: () => Promise<unknown>, stands: boolean) => Node} */
    const own = (label, action, stands) =>
      button(label, () => attempt(action()), { class: stands && "primary", "data-key": "ready" });
    function invite() {
      hasInvited = true;
      const { room: latest } = client.state;
      if (latest) sendInvitation(client, latest).then(() => draw(latest));
    }
    const label = hasShareSheet() ? "Invite a friend" : "Copy invitation";
    const steps = [canInvite && button(label, invite, { class: invitesFirst && "primary" })];
    if (me?.ready)
      return [...steps, own("Not ready", () => client.ask("ready", { ready: false }), false)];
    if (me) return [...steps, own("Ready", () => getReady(true), !invitesFirst)];
    if (!knowsCode(room) || room.locked || waiter?.looking === false) return steps;
    if (room.host === client.player) {
      return [
        ...steps,
        hasVacancy(client.state, room) && own("Take a seat", () => getReady(false), false),
      ];
    }
    if (hasVacancy(client.state, room)) return [own("Ready", () => getReady(true), true)];
    return [own("Wait for a seat", () => getReady(false), true)];
  }

  /** @param {M.Room} room */
  function draw(room) {
    if (signal.aborted) return;
    const invites = room.can_invite !== false;
    fill(title, knowsCode(room) && invites ? `Room ${room.room}` : "Lobby");
    fill(facts, optionsLine(room));
    fill(status, standing(client, room));
    fill(next, nextSteps(room));
    fill(
      seats,
      room.players.map((player) => seat(client, room, player)),
      emptySeats(client, room),
      onlookers(client, room),
    );
    fill(more, hostButtons(client, room, name), peopleButton(client), leaveButton(client));
    fill(links, invites && invitation(client, room));
    fill(
      teaching,
      !recall("taught") && h("section", "box", h("h2", {}, "How to play"), rules(room.variant)),
      Boolean(room.lifelines) &&
        h(
          "p",
          "faint centred",
          "With a lifeline, a stuck board goes back to where it could be won.",
        ),
    );
    if (room.players.length > seated) announce(`${room.players.at(-1)?.name} has joined.`);
    seated = room.players.length;
  }
  return (room) => draw(room);
}

/** @param {Client} client @param {M.Room} room */
function standing({ state, joined }, room) {
  if (state.me || room.host === state.player || !joined) return waitingFor(state, room);
  if (state.waiter?.looking === false) return turnWords(state, room);
  if (room.locked) return "The host has locked this room to new players. You can watch.";
  if (!hasVacancy(state, room)) return "Every seat is taken. You can watch, and wait for one.";
  return "There is a seat for you. The race starts when everyone is ready.";
}

/** @param {Client} client @param {M.Room} room */
function emptySeats(client, room) {
  const empty = room.seats - room.players.length;
  const mayAdd = room.host === client.player && room.can_invite !== false;
  return (
    empty > 0 &&
    h(
      "li",
      {},
      h("span", "faint", count(empty, "empty seat")),
      mayAdd &&
        h(
          "span",
          "actions",
          button("Add a bot", () => addBot(client), "chip"),
        ),
    )
  );
}

/** @param {Client} client */
function addBot(client) {
  const rows = Object.entries(LEVELS).map(([name, { summary }]) => {
    const level = /** @type {M.Requests["add_bot"]["level"]} */ (name);
    const add = () => attempt(client.ask("add_bot", { level }).then(closeDialogs));
    return button([h("b", {}, capital(name)), " ", h("small", {}, summary())], add, "tile brief");
  });
  dialog("Add a bot", h("div", "choices", rows));
}

/** @param {Client} client @param {M.Room} room */
function onlookers({ state }, room) {
  const waiters = room.waiters ?? [];
  const others = waiters.filter((one) => one.player !== state.player);
  const fans = state.presence.spectators - waiters.length;
  const words = [
    ...about(
      others.filter((one) => !one.looking),
      "is waiting for a seat.",
      "are waiting for seats.",
    ),
    ...about(
      others.filter((one) => one.looking),
      "has opened the link.",
      "have opened the link.",
    ),
    ...(fans > 0 ? [`${fans} watching.`] : []),
  ];
  return words.length > 0 && h("li", {}, h("span", "faint", words));
}

/** @param {Client} client @param {M.Room} room @param {M.Player} one */
function seat(client, room, one) {
  const { player } = one;
  const away = client.state.presence.away.includes(player);
  const powers = room.host === client.player && player !== client.player;
  const hasScore = room.first_to || room.players.some((other) => other.wins);
  return h(
    "li",
    { "data-player": player },
    who(one, client.player, room.players),
    player === room.host && h("small", "role", "host"),
    hasScore && h("small", "faint", count(one.wins, "win")),
    h(
      "span",
      one.ready && !away ? "state ready" : "state",
      away ? "Away" : one.ready ? "Ready" : "Not ready",
    ),
    powers &&
      h(
        "span",
        "actions",
        !one.bot && button("Make host", () => attempt(client.ask("hand_over", { player })), "chip"),
        button("Remove", () => removePlayer(client, one), "chip"),
      ),
  );
}

/** @param {Client} client @param {M.Room} room @param {NameField} name */
function hostButtons(client, room, name) {
  if (room.can_invite === false) return [];
  const start = button("Start now", () => attempt(startNow(client, name)));
  if (room.host !== client.player) return room.host_away && client.hasPart ? [start] : [];
  const lifelines = room.lifelines ? 0 : USUAL_LIFELINES;
  const switchLifelines = () => attempt(client.ask("configure", { lifelines }));
  const lock = () => attempt(client.ask("lock", { locked: !room.locked }));
  return [
    start,
    button(room.lifelines ? "No lifelines" : "Add lifelines", switchLifelines, {
      "data-key": "lifelines",
    }),
    button("Options", () => changeOptions(client)),
    button(room.locked ? "Unlock" : "Lock", lock, { "data-key": "lock" }),
  ];
}

/** @param {Client} client @param {NameField} name */
async function startNow(client, name) {
  const { state } = client;
  const leftOut = state.room ? unready(state, state.room) : [];
  const warning = about(
    leftOut,
    "is not ready, and will watch this race. They keep their wins.",
    "are not ready, and will watch this race. They keep their wins.",
  );
  if (leftOut.length && !(await dialog("Start without them?", h("p", {}, warning), "Start")))
    return;
  if (await name.settle()) await client.ask("start");
}
