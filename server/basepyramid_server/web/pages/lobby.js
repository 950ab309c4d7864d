// Waiting for a race.

/** @import * as M from "../messages.js" */
/** @import { Screen } from "./room.js" */
/** @import { Client } from "../net/client.js" */
import { recall } from "../net/saved.js";
import { button, fill, h, link, url } from "../parts/dom.js";
import { announce, askFor, attempt, copy, dialog } from "../parts/notices.js";
import { rules } from "../parts/rules.js";
import { clock, count, WATCHING, who } from "../parts/words.js";

/** @type {Screen} */
export function lobby(context) {
  const { client } = context;
  const [title, facts, seats] = [h("h1"), h("p", "faint"), h("ul", "seats")];
  const [actions, status, invitation] = [
    h("div", "actions"),
    h("p", { role: "status", class: "faint" }),
    h("div"),
  ];
  /** @param {string} name */
  async function rename(name) {
    await client.ask("rename", { name });
    // Sitting down again is what shows the room a new name.
    if (client.seated) await client.ask("join", { room: client.state.room?.room ?? "" });
  }
  const players = h(
    "section",
    "box",
    seats,
    actions,
    status,
    askFor("Your name", "Change", rename, { value: client.name }),
  );
  const isHost = client.state.room?.host === client.player;
  const teaching =
    !recall("taught") &&
    h("section", "box", h("h2", {}, "How to play"), rules(client.state.room?.variant));
  context.show(
    "Lobby",
    "sheet",
    h("div", {}, title, facts),
    isHost ? [invitation, players, teaching] : [players, teaching, invitation],
  );
  let seated = client.state.room?.players.length ?? 0;
  return (room) => {
    const knowsCode = room.room !== room.watch_code;
    fill(title, knowsCode && room.kind === "casual" ? `Room ${room.room}` : "Lobby");
    const traits = [
      room.public ? "Public" : "Private",
      room.variant !== "base" && room.variant,
      room.grade,
      room.locked && "locked",
      room.custom && "custom deal",
    ];
    const limit = `${clock(room.time_limit_s * 1000)} limit`;
    fill(
      facts,
      [
        ...traits.filter(Boolean),
        limit,
        `spectators see ${WATCHING[room.watching] ?? room.watching}`,
      ].join(" · "),
    );
    const empty = room.seats - room.players.length;
    fill(
      seats,
      room.players.map((player) => seat(client, room, player)),
      empty > 0 &&
        h(
          "li",
          {},
          h("span", "faint", count(empty, "empty seat")),
          room.host === client.player && room.kind === "casual" && addBots(client),
        ),
    );
    fill(actions, buttons(client, room));
    fill(status, waitingFor(client, room));
    fill(invitation, room.kind === "casual" && invite(client, room));
    if (room.players.length > seated) announce(`${room.players.at(-1)?.name} has joined.`);
    seated = room.players.length;
  };
}

/** @param {Client} client */
function addBots(client) {
  const levels = /** @type {const} */ (["novice", "steady", "sharp"]);
  const add = (/** @type {(typeof levels)[number]} */ level) =>
    button(`Add ${level} bot`, () => attempt(client.ask("add_bot", { level })), "chip");
  return h("span", "actions", levels.map(add));
}

/** @param {Client} client @param {M.Room} room @param {M.Player} one */
function seat(client, room, one) {
  const { player, name } = one;
  const away = client.state.presence.away.includes(player);
  const kick = async () =>
    (await dialog(
      `Remove ${name}?`,
      h("p", {}, "They cannot take a seat here again."),
      "Remove",
    )) && attempt(client.ask("kick", { player }));
  const powers = room.host === client.player && player !== client.player;
  return h(
    "li",
    { "data-player": player },
    who(one, client.player, room.players),
    player === room.host && h("small", "role", "host"),
    room.players.some((other) => other.wins) && h("small", "faint", count(one.wins, "win")),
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
        button("Remove", kick, "chip"),
      ),
  );
}

/** @param {Client} client @param {M.Room} room */
function buttons(client, room) {
  const { me } = client.state;
  const hosting = room.host === client.player && room.kind === "casual";
  const free = room.players.length < room.seats && room.room !== room.watch_code;
  const ready = () => attempt(client.ask("ready", { ready: !me?.ready }));
  return [
    me &&
      button(me.ready ? "Not ready" : "Ready", ready, {
        class: !me.ready && "primary",
        "data-key": "ready",
      }),
    !me && free && link(`r/${room.room}`, "Take a seat"),
    hosting && button("Start now", () => attempt(client.ask("start"))),
    hosting &&
      button(
        room.locked ? "Unlock" : "Lock",
        () => attempt(client.ask("lock", { locked: !room.locked })),
        { "data-key": "lock" },
      ),
    link("", "Leave"),
  ];
}

/** @param {Client} client @param {M.Room} room */
function waitingFor({ state }, room) {
  const watching = state.presence.spectators ? ` ${state.presence.spectators} watching.` : "";
  if (room.waiting_for === "deal")
    return "All ready. Waiting for the server to prove a deal winnable.";
  if (room.players.length < room.seats) return `Waiting for more players.${watching}`;
  return `The race starts when everyone is ready.${watching}`;
}

/** A link that works from another machine, if there can be one. @param {Client} client @param {string} path */
export function publicLink(client, path) {
  const lan = client.connection.welcome?.lan_address;
  return lan ? `http://${lan}/${path}` : url(path);
}

/** @param {Client} client @param {M.Room} room */
function invite(client, room) {
  const knowsCode = room.room !== room.watch_code;
  const watch = publicLink(client, `watch/${room.watch_code}`);
  const address = knowsCode ? publicLink(client, `r/${room.room}`) : watch;
  const local = /^(localhost|127\.[\d.]+|\[::1\])$/.test(new URL(address).hostname);
  return h(
    "section",
    "box invitation",
    h("img", {
      src: url("qr.svg", { link: address }),
      alt: "QR code of the link",
      width: 132,
      height: 132,
    }),
    h(
      "div",
      {},
      h("h2", {}, "Invite a friend"),
      h("p", "code", address),
      h(
        "div",
        "actions",
        button("Copy link", () => copy(address), "primary"),
        knowsCode && button("Copy watch-only link", () => copy(watch), "chip"),
        button("Copy overlay link", () => copy(`${watch}?bare`), "chip"),
      ),
    ),
    local &&
      h(
        "p",
        "faint across",
        "Only this machine can reach the server. Start it with --host 0.0.0.0 to let others in.",
      ),
  );
}
