// A room's options, for a new room or between races: a few presets, and the rest under More.

import { panel } from "../ui/components.js";
import { field, form, more } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { closeDialogs, dialog } from "../ui/notices.js";
import { t } from "../ui/sentences.js";
/** @import { Chosen } from "./option_controls.js" */
import * as controls from "./option_controls.js";
import { mayLeaveRoom, roomPath } from "./room_actions.js";

const MAX_SEATS = 16;
const MAX_FIRST_TO = 9;
export const USUAL_LIFELINES = 3;

/** @param {PageContext} context */
export function newRoomPage(context) {
  const { client } = context;
  const options = optionsForm(t("Create the room"), async (chosen) => {
    if (!(await mayLeaveRoom(client))) return;
    await client.ask("create", chosen);
    context.go(roomPath(client));
  });
  const title = t("Host a room");
  context.show(title, "sheet", () => [h("h1", title), panel(options())]);
}

/** Lets the host change the next race's options. It does not start meanwhile. @param {Client} client */
export async function changeOptions(client) {
  const room = await client.ask("hold");
  const open = new AbortController();
  let isSaving = false;
  // A hold lapses when its host has been away for a minute, but their form is still here.
  client.listen(() => {
    const now = client.state.room;
    const hasLapsed = now?.host === client.player && !now.held && now.state !== "racing";
    if (hasLapsed && !isSaving && !document.hidden) client.ask("hold").catch(() => open.abort());
  }, open.signal);
  /** @param {Chosen} options @param {boolean} isChanged Any saving makes everyone unready. */
  async function save(options, isChanged) {
    isSaving = true;
    try {
      if (isChanged) await reopenWith(client, options);
      open.abort();
      closeDialogs();
    } finally {
      isSaving = false;
    }
  }
  await dialog(t("Options"), optionsForm(t("Save the options"), save, room));
  open.abort();
  await client.until(() => client.connection.online, new AbortController().signal);
  await releaseStart(client);
}

/** @param {Client} client */
export async function releaseStart(client) {
  const { room } = client.state;
  if (room?.held && room.host === client.player) await client.ask("hold", { hold: false });
}

/** Goes on to the next race's lobby, with these options. @param {Client} client @param {Chosen} options */
export async function reopenWith(client, options) {
  if (client.state.room?.state === "finished") await client.ask("rematch", { ready: false });
  await client.ask("configure", options);
  client.putResultAway();
}

/**
 * @param {string} verb
 * @param {(options: Chosen, isChanged: boolean) => Promise<unknown>} submit Is given the fields of `create`.
 * @param {M.Room} [room] The room to start from. @returns {View}
 */
function optionsForm(verb, submit, room) {
  const chosen = optionsOf(room);
  function send() {
    const { deal, typed, seats, play, ...options } = chosen;
    const text = deal === "own" ? typed.trim() : "";
    const dealing = /[\s,]/.test(text) ? { deck: text } : { seed: text || null };
    const fields = {
      ...options,
      grade: deal === "server" ? controls.gradeOf(chosen) : null,
      ...(seats ? { open: false, seats } : { open: true, seats: MAX_SEATS }),
      ...(room ? {} : { play }),
      ...(deal === "kept" ? {} : dealing),
    };
    return submit(fields, JSON.stringify(chosen) !== JSON.stringify(optionsOf(room)));
  }
  const save = h("button.primary.large.pinned", verb);
  return () => {
    const others = more(t("More"), rest(chosen, room));
    return form(send, "stack", presets(chosen), controls.gameChoice(chosen), others, save);
  };
}

/** @param {Chosen} chosen */
function presets(chosen) {
  const isGraded = chosen.variant === "base" && chosen.deal === "server";
  const usual = { lifelines: 0, first_to: null, ...(isGraded && { grade: "easy" }) };
  /** @type {Parameters<typeof controls.presetChoice>[2]} */
  const offered = [
    ["flag", t("Standard"), t("No second chances"), usual],
    ["undo", t("Relaxed"), t("Three lifelines each"), { ...usual, lifelines: USUAL_LIFELINES }],
    ["trophy", t("Series"), t("First to two wins"), { ...usual, first_to: 2 }],
  ];
  if (isGraded) offered.push(["flame", t("Expert"), t("A hard deal"), { ...usual, grade: "hard" }]);
  return controls.presetChoice(t("Kind of race"), chosen, offered);
}

/** @param {Chosen} chosen @param {M.Room} [room] */
function rest(chosen, room) {
  const { menuFor, toggleFor, numbers } = controls;
  const taken = Math.max(1, room?.players.filter((one) => !one.gone).length ?? 1);
  const dealNames = { kept: t("as it is"), server: t("a fresh one"), own: t("your own") };
  const deals = Object.entries(dealNames).filter(([deal]) => deal !== "kept" || keepsDeal(room));
  const typed = field(t("A seed, or 52 cards"), {
    autocapitalize: "off",
    spellcheck: "false",
    value: chosen.typed,
    oninput: ({ target }) => (chosen.typed = target.value),
  });
  return [
    chosen.deal === "server" && controls.gradeChoice(chosen),
    menuFor(chosen, "first_to", t("First to"), [[null, t("no end")], ...numbers(1, MAX_FIRST_TO)]),
    controls.lifelinesMenu(chosen),
    controls.timeLimitMenu(chosen),
    menuFor(chosen, "seats", t("Seats"), [[null, t("open to all")], ...numbers(taken, MAX_SEATS)]),
    !room && toggleFor(chosen, "play", t("I play too"), t("Turn it off to only host.")),
    toggleFor(chosen, "public", t("Public"), t("Anyone can find it, without the link.")),
    controls.watchingMenu(chosen),
    controls.generatedNamesToggle(chosen),
    menuFor(chosen, "deal", t("Deal"), deals),
    chosen.deal === "own" && typed,
  ];
}

/** @param {M.Room} [room] */
const keepsDeal = (room) => room?.custom && room.state === "waiting";

/** `seats` is null for an open room. @param {M.Room} [room] @returns {Chosen} */
function optionsOf(room) {
  return {
    variant: room?.variant ?? "base",
    grade: room ? (room.asked_grade ?? null) : "easy",
    lifelines: room?.lifelines ?? 0,
    first_to: room?.first_to ?? null,
    time_limit_s: room?.time_limit_s ?? 600,
    seats: !room || room.open ? null : room.seats,
    public: room?.public ?? false,
    watching: room?.watching ?? "live",
    generated_names: room?.generated_names ?? false,
    deal: keepsDeal(room) ? "kept" : "server",
    typed: "",
    play: true,
  };
}
