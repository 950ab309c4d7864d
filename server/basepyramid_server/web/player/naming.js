// Asks a newcomer for a name once, and keeps what they type whatever they press next.

/** @import { Client } from "../net/client.js" */
import { recall, remember } from "../net/saved.js";
import { fill, h } from "../ui/dom.js";
import { form } from "../ui/notices.js";

/** Whether the player still has the name that the server made up. @param {Client} client */
export function needsName(client) {
  return /^Guest \d{4}$/.test(client.name) && !recall("named");
}

export class NameField {
  #client;
  #input;
  element;

  /** @param {Client} client @param {AbortSignal} signal Aborted when the field leaves the page. */
  constructor(client, signal) {
    this.#client = client;
    this.#input = h("input", {
      autocomplete: "nickname",
      enterkeyhint: "done",
      maxlength: 1000,
      placeholder: client.name,
      value: recall("draft") ?? (needsName(client) ? "" : client.name),
      oninput: () => remember("draft", this.#input.value),
      onchange: () => this.element.requestSubmit(),
    });
    const label = h("label", {}, "Your name", this.#input);
    this.element = form(() => this.#save(), "ask", label, h("button", {}, "Save"));
    signal.addEventListener("abort", () => this.#save().catch(() => {})); // the draft stays
  }

  /** Call before the action that shows the name to others. False if what is typed is refused. */
  async settle() {
    try {
      await this.#save();
    } catch (error) {
      fill(/** @type {Element} */ (this.element.lastChild), /** @type {Error} */ (error).message);
      this.#input.focus();
      return false;
    }
    remember("named", "yes");
    return true;
  }

  async #save() {
    const typed = recall("draft");
    if (typed === null) return;
    if (typed.trim()) await this.#client.ask("rename", { name: typed });
    if (recall("draft") === typed) remember("draft", null);
  }
}
