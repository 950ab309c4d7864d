// Buttons, links and forms.

/** @import { Traits } from "./dom.js" */
import { Refusal } from "../net/connection.js";
import { stacked } from "./components.js";
import { h, labelled, redraw, url } from "./dom.js";
import { icon } from "./icons.js";
import { patch } from "./patch.js";

/** The buttons and forms whose requests have yet to be answered. @type {WeakSet<EventTarget>} */
const busy = new WeakSet();

/** @param {EventTarget} control @param {() => unknown} action */
async function onceAtATime(control, action) {
  if (busy.has(control)) return;
  busy.add(control);
  try {
    await action();
  } finally {
    busy.delete(control);
    redraw();
  }
}

/** A control is known by its words, so it never changes its meaning under the focus. @param {Child} label */
const keyOf = (label) => [label].flat().find((part) => typeof part === "string");

/**
 * A refusal of the action is shown as a toast. The button does nothing while its last action is
 * unfinished, or at a double tap's second half, unless it has the trait `data-repeats`.
 * @param {Child} label @param {() => unknown} action @param {Traits | string} [traits]
 */
export function button(label, action, traits = {}) {
  const given = typeof traits === "string" ? { class: traits } : traits;
  /** @param {{currentTarget: HTMLElement}} event */
  const onclick = ({ currentTarget }) =>
    void (given["data-repeats"] ? action() : onceAtATime(currentTarget, action));
  return h("button", { type: "button", key: keyOf(label), onclick, ...given }, label);
}

/** A round button whose words are read out, and not shown. @param {Icon} name @param {string} label @param {() => unknown} action @param {Traits} [traits] */
export function iconButton(name, label, action, traits = {}) {
  return button(icon(name), action, { class: "round", key: name, ...labelled(label), ...traits });
}

/** @param {string} path From the site's root. @param {Child} label @param {string} [kind] */
export function link(path, label, kind = "button") {
  return h("a", { href: url(path), key: path, class: kind }, label);
}

/** A refusal shows beneath it, and what was typed stays. @param {(form: HTMLFormElement) => unknown} submit @param {string} kind @param {Child[]} children */
export function form(submit, kind, ...children) {
  /** @param {Event & {target: HTMLFormElement}} event */
  function onsubmit(event) {
    event.preventDefault();
    const why = /** @type {Element} */ (event.target.lastElementChild);
    onceAtATime(event.target, () => {
      patch(why);
      return submit(event.target);
    }).catch((error) => {
      if (!(error instanceof Refusal)) throw error;
      patch(why, error.message);
    });
  }
  return h("form", { class: kind, onsubmit }, children, h("p.why", { role: "alert" }));
}

/** A field that must be filled, which its form reads when it is sent. @param {string} label @param {Traits} traits */
export function field(label, traits) {
  const usual = { required: true, autocomplete: "off", maxlength: 1000 };
  return h("label", label, h("input", { ...usual, ...traits }));
}

/** One field and its button. @param {string} label @param {string} verb @param {(typed: string) => unknown} submit @param {Traits} [traits] */
export function askFor(label, verb, submit, traits = {}) {
  const send = (/** @type {HTMLFormElement} */ sent) => submit(sent.typed.value);
  return form(send, "ask", field(label, { name: "typed", ...traits }), h("button", verb));
}

/**
 * One of a few values, all in sight. `kind` is "segments" for a word each, or "presets" for a
 * picture and a few words each.
 * @template Value
 * @param {string} label @param {[Value, Child][]} values @param {Value} chosen
 * @param {(value: Value) => unknown} choose @param {"segments" | "presets"} [kind]
 */
export function choice(label, values, chosen, choose, kind = "segments") {
  const options = values.map(([value, words]) => {
    const traits = { type: "radio", name: label, checked: value === chosen };
    const input = h("input", { ...traits, onchange: () => void choose(value) });
    return h("label", { key: JSON.stringify(value) }, input, words);
  });
  return h("fieldset", { key: label }, h("legend", label), h("div", { class: kind }, options));
}

/**
 * One of many values, from a menu.
 * @template Value
 * @param {string} label @param {[Value, string][]} values @param {Value} chosen
 * @param {(value: Value) => unknown} choose
 */
export function menu(label, values, chosen, choose) {
  const options = values.map(([value, words]) =>
    h("option", { value: JSON.stringify(value), selected: value === chosen }, words),
  );
  /** @param {{target: HTMLSelectElement}} event */
  const onchange = ({ target }) => void choose(JSON.parse(target.value));
  const select = h("select", { "aria-label": label, onchange }, options);
  return h("label.setting.between", { key: label }, h("span", label), select);
}

/** @param {string} label @param {boolean} isOn @param {(isOn: boolean) => unknown} change @param {Child} [note] */
export function toggle(label, isOn, change, note) {
  /** @param {{target: HTMLInputElement}} event */
  const onchange = ({ target }) => void change(target.checked);
  const words = h("span", label, note && h("small.faint", note));
  const input = h("input", { type: "checkbox", role: "switch", checked: isOn, onchange });
  return h("label.setting.between", { key: label }, words, input);
}

/** What is a tap away. @param {string} summary @param {Child[]} children */
export function more(summary, ...children) {
  const heading = h("summary.row", summary);
  return h("details.more", { key: summary }, heading, stacked(children));
}
