// The form of a room's options, for a new room or between races. It offers only those that fit.

/** @import { Choice, Chosen } from "../ui/choices.js" */
import { Menus, named, numbers } from "../ui/choices.js";
import { form } from "../ui/controls.js";
import { h } from "../ui/legacy.js";
import { watchingWords } from "../ui/words.js";
/** @import * as M from "../messages.js" */
import { LEVELS, VARIANTS } from "../variants.js";

const MAX_SEATS = 16;
const MAX_FIRST_TO = 9;
const MINUTES = [1, 2, 3, 5, 10, 20, 60];

/** @type {Record<string, string>} */
const GRADES = {
  easy: "Careful play usually clears it.",
  medium: "Careful play sometimes clears it.",
  hard: "It can be cleared, but seldom is.",
  any: "Any deal that can be cleared.",
};

/**
 * Gives what can be chosen for a field, given the others; or false if it does not apply.
 * @type {Record<string, (chosen: Chosen, room?: M.Room) => Choice | false>}
 */
export const CHOICES = {
  variant: ({ variant }) => ({
    label: "Game",
    values: named(Object.keys(VARIANTS)),
    note: VARIANTS[variant]?.summary(),
  }),
  grade: ({ variant, grade, deal }) =>
    variant === "base" &&
    deal === "server" && {
      label: "Difficulty",
      values: [...named(["easy", "medium", "hard"]), [null, "any"]],
      note: GRADES[grade ?? "any"],
    },
  seats: (_, room) => ({
    label: "Seats",
    values: numbers(Math.max(1, room?.players.filter((one) => !one.gone).length ?? 1), MAX_SEATS),
  }),
  play: (_, room) =>
    !room && {
      label: "You",
      values: [
        [true, "play"],
        [false, "only host"],
      ],
    },
  bots: ({ seats, play }, room) => {
    const most = play ? seats - 1 : seats;
    return !room && most > 0 && { label: "Bots among them", values: numbers(0, most) };
  },
  bot_level: ({ bots, bot_level: level }) =>
    bots > 0 && {
      label: "Their strength",
      values: named(Object.keys(LEVELS)),
      note: LEVELS[level].summary(),
    },
  first_to: ({ seats }) =>
    seats > 1 && { label: "First to", values: [[null, "no end"], ...numbers(1, MAX_FIRST_TO)] },
  lifelines: ({ lifelines }) => ({
    label: "Lifelines",
    values: [[0, "none"], ...numbers(1, 5)],
    note: lifelines > 0 && "A stuck board goes back to where it could still be won.",
  }),
  time_limit_s: (_, room) => {
    const limits = new Set([...MINUTES.map((m) => m * 60), room?.time_limit_s ?? 600]);
    return {
      label: "Time limit",
      values: [...limits].map((s) => [s, s % 60 ? `${s} s` : `${s / 60} min`]),
    };
  },
  public: () => ({
    label: "Who finds it",
    values: [
      [false, "link holders"],
      [true, "anyone"],
    ],
  }),
  watching: () => ({
    label: "Spectators see",
    values: ["live", "delayed", "progress"].map((one) => [one, watchingWords(one)]),
  }),
  generated_names: ({ seats, generated_names: isOn }) =>
    seats > 1 && {
      label: "Names",
      values: [
        [false, "their own"],
        [true, "generated"],
      ],
      note: isOn ? "Such as Swift Otter, for a classroom or a stream." : undefined,
    },
  deal: (_, room) => ({
    label: "Deal",
    values: [
      ...(room?.custom && room.state === "waiting"
        ? [/** @type {[string, string]} */ (["kept", "as it is"])]
        : []),
      ["server", "the server's"],
      ["own", "your own"],
    ],
  }),
};

/**
 * @param {string} verb
 * @param {(options: Chosen) => Promise<unknown>} submit Is given the fields of `create`.
 * @param {M.Room} [room] The room to start from, whose seats are changed in its lobby.
 */
export function optionsForm(verb, submit, room) {
  const chosen = room ? optionsOf(room) : newOptions();
  const deal = h("input", {
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: "false",
    maxlength: 1000,
    required: true,
  });
  const dealLabel = h("label", "across", "A seed, or 52 cards", deal);

  const choices = Object.entries(CHOICES).map(([name, of]) => [name, () => of(chosen, room)]);
  const menus = new Menus(Object.fromEntries(choices), chosen, () => {
    dealLabel.hidden = deal.disabled = chosen.deal !== "own";
  });

  function send() {
    const { deal: whose, ...options } = menus.answers;
    const typed = whose === "own" ? deal.value.trim() : "";
    const custom = /[\s,]/.test(typed) ? { deck: typed } : { seed: typed || null };
    return submit({ first_to: null, ...options, ...(whose === "kept" ? {} : custom) });
  }

  const button = h("button", "primary across", verb);
  return form(send, "options", menus.elements, dealLabel, button);
}

/** @returns {Chosen} */
function newOptions() {
  const seating = { seats: 2, play: true, bots: 0, bot_level: "steady", first_to: null };
  const showing = { public: false, watching: "live", generated_names: false };
  return {
    variant: "base",
    grade: "easy",
    deal: "server",
    lifelines: 0,
    time_limit_s: 600,
    ...seating,
    ...showing,
  };
}

/** @param {M.Room} room @returns {Chosen} */
function optionsOf(room) {
  const { variant, seats, time_limit_s, watching, first_to = null, asked_grade = null } = room;
  const deal = room.custom && room.state === "waiting" ? "kept" : "server";
  return {
    variant,
    seats,
    time_limit_s,
    watching,
    first_to,
    deal,
    grade: asked_grade,
    public: room.public,
    lifelines: room.lifelines ?? 0,
    generated_names: room.generated_names ?? false,
  };
}
