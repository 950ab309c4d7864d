// Waiting for a race: Invite, Ready, and who is here.

import { NameField, needsName } from "../accounts/naming.js";
import { offerToLearn, rules } from "../board/rules.js";
import { playFirst } from "../challenges/play_first.js";
import { botLabel } from "../home/solo.js";
import { recall } from "../net/saved.js";
import { avatar } from "../ui/avatars.js";
import {
  buttonRow,
  code,
  feltPanel,
  mainButtons,
  notedWords,
  panel,
  rowList,
  section,
  sectionWith,
  tightStack,
} from "../ui/components.js";
import { button, link, more } from "../ui/controls.js";
import { h, redraw } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { agreesTo, announce, closeDialogs, dialog } from "../ui/notices.js";
import { t } from "../ui/sentences.js";
import { every } from "../ui/timers.js";
import { keepAwake } from "../ui/wake_lock.js";
import { nameOf, who } from "../ui/words.js";
import { LEVELS } from "../variants.js";
import { sendInvitation, showLinks } from "./invitation.js";
import { changeOptions } from "./options.js";
import { peopleButton } from "./people.js";
import { askForSeat, hostButtons, knowsCode, leaveButton } from "./room_actions.js";
import {
  naming,
  newsWords,
  optionsLine,
  partWords,
  playersOf,
  sentences,
  waitingFor,
} from "./room_words.js";
/** @import { Screen } from "./room_page.js" */

/** @type {Screen} */
export function lobby(context, signal) {
  const { client } = context;
  const name = new NameField(client, signal);
  keepAwake(signal);
  const showsName = client.joined && !client.state.room?.generated_names;
  const asksName = needsName(client) && showsName;
  let hasInvited = false;
  const playingFirst = playFirst(context, signal, () => name.settle());

  /** @param {boolean} ready */
  async function sit(ready) {
    if (!(await name.settle())) return;
    if (!client.seated) await askForSeat(client);
    if (client.seated && ready) await client.ask("ready");
  }

  /** @param {M.Room} room @param {ReturnType<typeof playingFirst>} first */
  function nextSteps(room, first) {
    const { state } = client;
    const hosts = state.you.part === "host";
    const canBeReady = state.can("ready") || (state.can("sit") && !hosts);
    const isAlone = room.players.every((one) => one === state.me || one.house);
    const hasBots = room.players.some((one) => one.house);
    const needsPeople = state.can("invite") && state.you.waiting_for === "players";
    const hasSent = hasInvited || !isAlone;
    const playsFirst = Boolean(first?.isDue || (hasSent && state.can("race_later") && !hasBots));
    const isInviteUrgent = !playsFirst && needsPeople && (!canBeReady || (isAlone && !hasInvited));
    /** @type {(label: string, action: () => unknown, stands: boolean) => Child} */
    const own = (label, action, stands) =>
      button(label, action, { class: stands && "primary", key: "own" });
    function invite() {
      hasInvited = true;
      return sendInvitation(client, room);
    }
    return [
      playsFirst && first?.step(true),
      state.can("invite") &&
        button([icon("share"), t("Invite")], invite, { class: isInviteUrgent && "primary" }),
      state.can("unready") &&
        own(t("Not ready"), () => client.ask("ready", { ready: false }), false),
      canBeReady && own(t("Ready"), () => sit(true), !isInviteUrgent && !playsFirst),
      state.can("sit") && hosts && own(t("Take a seat"), () => sit(false), false),
      state.can("queue") && own(t("Wait for a seat"), () => sit(false), !hosts),
      !playsFirst && first?.step(false),
    ];
  }

  async function startNow() {
    const { room, you } = client.state;
    const leftOut = naming(room ? playersOf(room, you.left_out) : []);
    const warning = t(
      "{names} is not ready, and will watch this race. They keep their wins.",
      "{names} are not ready, and will watch this race. They keep their wins.",
      leftOut,
    );
    const options = { signal, isHarmless: true };
    const ask = () => agreesTo(t("Start without them?"), warning, t("Start"), options);
    if ((!leftOut.count || (await ask())) && (await name.settle())) await client.ask("start");
  }

  function view() {
    const { state } = client;
    const { room, you } = state;
    if (!room) return null;
    const first = playingFirst();
    const status =
      first?.words || sentences(newsWords(you), partWords(you) ?? waitingFor(client, room));
    const start = state.can("start") && button(t("Start now"), startNow, "chip");
    const top = feltPanel(
      knowsCode(room) &&
        room.can_invite &&
        h("p.eyebrow", t("Room {code}", { code: code(room.room) })),
      h("h1", first?.title ?? title(client, room)),
      h("p", { role: you.until_ms ? null : "status" }, status), // or each second would be read out
      asksName && name.view(),
      mainButtons(nextSteps(room, first)),
      buttonRow(!state.can("race_later") && start),
    );
    const list = [room.players.map((one) => seat(client, room, one)), onlookers(client, room)];
    const change =
      state.can("options") && button(t("Options"), () => changeOptions(client), "chip");
    return [
      top,
      sectionWith(t("Who is here"), peopleButton(client, "chip"), rowList(list)),
      panel(
        h("div.between", h("p.faint.terms", optionsLine(room)), change),
        more(
          t("More"),
          !asksName && showsName && name.view(),
          buttonRow(state.can("race_later") && start, extras(client, room)),
        ),
      ),
      !recall("taught") &&
        section(t("How to play"), rules(room.variant, room), offerToLearn(`r/${room.room}`)),
      h(
        "div.centred-row.last",
        room.last_race && link(`replay/${room.last_race}`, t("Last race"), "chip"),
        leaveButton(client, t("Leave"), "chip"),
      ),
    ];
  }

  context.show(t("Lobby"), "sheet", view);
  every(1000, signal, redraw);
  let seated = client.state.room?.players.length ?? 0;
  return ({ players }) => {
    const last = players.at(-1);
    if (last && players.length > seated) announce(t("{name} has joined.", { name: nameOf(last) }));
    seated = players.length;
  };
}

/** @param {Client} client @param {M.Room} room */
function title({ player, state }, room) {
  const host = room.players.find((one) => one.player === room.host);
  if (state.me?.ready) return t("You are ready");
  if (room.last_race) return t("The next race");
  if (host && host.player !== player && state.you.part !== "watching")
    return t("Race {name}", { name: nameOf(host) });
  return room.host === player && room.open ? t("Race a friend") : t("Ready to race?");
}

/** @param {Client} client @param {M.Room} room @param {M.Player} one */
function seat({ player: you, state }, room, one) {
  const { player, wins } = one;
  const isAway = state.presence.away.includes(player);
  const hasScore = room.first_to || room.players.some((other) => other.wins);
  const notes = [
    player === room.host && room.can_invite && t("Host"),
    hasScore && t("{count} win", "{count} wins", { count: wins }),
  ];
  const readiness = one.ready
    ? h("b.state.good.row", icon("check"), t("Ready"))
    : h("span.state", t("Not ready"));
  return h(
    "li",
    { key: player, "data-player": player, class: isAway && "away" },
    avatar(one),
    notedWords(who(one, you, room.players), notes.filter(Boolean).join(" · ")),
    isAway ? h("span.state", t("Away")) : readiness,
  );
}

/** @param {Client} client @param {M.Room} room */
function onlookers({ state }, room) {
  const waiters = room.waiters ?? [];
  const others = waiters.filter((one) => one.player !== state.player);
  const [waiting, looking] = [false, true].map((looks) =>
    naming(others.filter((one) => one.looking === looks)),
  );
  const empty = room.open ? 0 : room.seats - room.players.length;
  const fans = state.presence.spectators - waiters.length;
  const words = sentences(
    empty > 0 && t("{count} empty seat.", "{count} empty seats.", { count: empty }),
    waiting.count > 0 &&
      t("{names} is waiting for a seat.", "{names} are waiting for seats.", waiting),
    looking.count > 0 &&
      t("{names} has opened the link.", "{names} have opened the link.", looking),
    fans > 0 && t("{count} watching.", { count: fans }),
  );
  return words.some(Boolean) && h("li", h("span.faint", words));
}

/** @param {Client} client @param {M.Room} room */
function extras(client, room) {
  const { state } = client;
  return [
    room.can_invite && button(t("QR code and links"), () => showLinks(client, room), "chip"),
    state.can("add_bot") && button(t("Add a bot"), () => addBot(client), "chip"),
    hostButtons(client),
  ];
}

/** @param {Client} client */
function addBot(client) {
  const rows = Object.keys(LEVELS).map((name) => {
    const level = /** @type {M.Requests["add_bot"]["level"]} */ (name);
    const add = () => client.ask("add_bot", { level }).then(closeDialogs);
    return button(botLabel(name), add, "tile");
  });
  return dialog(t("Add a bot"), tightStack(rows));
}
