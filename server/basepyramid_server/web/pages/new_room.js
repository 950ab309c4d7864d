// Choosing a room's options.

/** @import { PageContext } from "../router.js" */
import { h } from "../parts/dom.js";
import { form } from "../parts/notices.js";
import { WATCHING } from "../parts/words.js";
import { VARIANTS } from "../variants.js";
import { roomPath } from "./room.js";

const MAX_SEATS = 16;

/** @param {PageContext} context */
export function newRoomPage(context) {
  const numbers = Array.from({ length: MAX_SEATS + 1 }, (_, n) => n);
  /** @type {(options: [unknown, string][], chosen?: unknown) => HTMLSelectElement} */
  const select = (options, chosen) =>
    h(
      "select",
      {},
      options.map(([value, label]) =>
        h("option", { value: JSON.stringify(value), selected: value === chosen }, label),
      ),
    );
  /** @type {(...words: string[]) => [string, string][]} */
  const named = (...words) => words.map((word) => [word, word]);
  /** By the field of `create`. @type {Record<string, [string, HTMLSelectElement]>} */
  const choices = {
    seats: [
      "Seats",
      select(
        numbers.slice(1).map((n) => [n, `${n}`]),
        2,
      ),
    ],
    bots: ["Bots among them", select(numbers.map((n) => [n, `${n}`]))],
    bot_level: ["Their strength", select(named("novice", "steady", "sharp"), "steady")],
    variant: ["Game", select(named(...Object.keys(VARIANTS)))],
    grade: ["Difficulty", select([[null, "any"], ...named("easy", "medium", "hard")])],
    play: [
      "You",
      select([
        [true, "play"],
        [false, "only host"],
      ]),
    ],
    public: [
      "Who finds it",
      select([
        [false, "link holders"],
        [true, "anyone"],
      ]),
    ],
    watching: ["Spectators see", select(Object.entries(WATCHING))],
    time_limit_s: [
      "Time limit",
      select(
        [1, 2, 3, 5, 10, 20, 60].map((m) => [m * 60, `${m} min`]),
        600,
      ),
    ],
  };
  const deal = h("input", {
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: "false",
    maxlength: 1000,
  });

  async function create() {
    const chosen = Object.entries(choices).map(([field, [, { value }]]) => [
      field,
      JSON.parse(value),
    ]);
    const typed = deal.value.trim();
    const custom = /[\s,]/.test(typed) ? { deck: typed } : { seed: typed || null };
    await context.client.ask("create", { ...Object.fromEntries(chosen), ...custom });
    context.go(roomPath(context.client));
  }

  context.show(
    "Host a room",
    "sheet",
    h("h1", {}, "Host a room"),
    form(
      create,
      "box options",
      Object.values(choices).map(([label, input]) => h("label", {}, label, input)),
      h("label", "across", "Your own seed, or 52 cards (optional)", deal),
      h("button", "primary across", "Create the room"),
    ),
  );
}
