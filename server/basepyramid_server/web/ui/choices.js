// A form's menus, of which only those that fit the other answers are shown.

import { fill, h } from "./legacy.js";

/** @typedef {Record<string, any>} Chosen By the fields of a request. */
/** @typedef {{label: string, values: [unknown, string][], note?: string | false}} Choice */

/** @type {(first: number, last: number) => [number, string][]} */
export const numbers = (first, last) =>
  Array.from({ length: last - first + 1 }, (_, n) => [first + n, `${first + n}`]);
/** @type {(words: string[]) => [string, string][]} */
export const named = (words) => words.map((word) => [word, word]);

export class Menus {
  #choices;
  #onChange;
  #fields;

  /**
   * @param {Record<string, (chosen: Chosen) => Choice | false>} choices Each gives false if it does not apply.
   * @param {Chosen} chosen Is kept up to date.
   * @param {() => void} [onChange]
   */
  constructor(choices, chosen, onChange) {
    this.#choices = choices;
    this.chosen = chosen;
    this.#onChange = onChange;
    this.#fields = Object.fromEntries(Object.keys(choices).map((name) => [name, h("div")]));
    this.elements = Object.values(this.#fields);
    this.#draw();
  }

  /** The answers that apply. @returns {Chosen} */
  get answers() {
    const all = Object.entries(this.chosen);
    return Object.fromEntries(all.filter(([name]) => this.#choices[name](this.chosen)));
  }

  #draw() {
    const { chosen } = this;
    for (const [name, field] of Object.entries(this.#fields)) {
      const choice = this.#choices[name](chosen);
      field.hidden = !choice;
      if (!choice) continue;
      if (!choice.values.some(([value]) => value === chosen[name]))
        chosen[name] = choice.values.at(-1)?.[0];
      const options = choice.values.map(([value, words]) =>
        h("option", { value: JSON.stringify(value), selected: value === chosen[name] }, words),
      );
      const onchange = (/** @type {{target: HTMLSelectElement}} */ { target }) => {
        chosen[name] = JSON.parse(target.value);
        this.#draw();
      };
      const traits = { name, "data-key": name, "aria-label": choice.label, onchange };
      const select = h("select", traits, options);
      fill(
        field,
        h("label", {}, choice.label, select),
        choice.note && h("small", "faint", choice.note),
      );
    }
    this.#onChange?.();
  }
}

/** @type {Record<string, (chosen: Chosen) => Choice | false>} */
export const CHOICES = {
  variant: () => ({ label: "Game", values: named(["base", "classic", "triangle", "apophis"]) }),
  grade: ({ variant }) =>
    variant === "base" && { label: "Difficulty", values: named(["easy", "medium", "hard"]) },
  lifelines: () => ({ label: "Lifelines", values: numbers(0, 5) }),
  watching: () => ({ label: "Spectators see", values: named(["live", "delayed", "progress"]) }),
  generated_names: () => ({
    label: "Names",
    values: [
      [false, "their own"],
      [true, "generated"],
    ],
  }),
};
