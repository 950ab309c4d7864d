// Asks a newcomer for a name once, and keeps what they type whatever they press next.

/** @import { Client } from "../net/client.js" */
import { Refusal } from "../net/connection.js";
import { recall, remember } from "../net/saved.js";
import { form } from "../ui/controls.js";
import { byId, h, mount, redraw } from "../ui/dom.js";
import { t } from "../ui/sentences.js";

/** Whether the player still has the name that the server made up. @param {Client} client */
export function needsName(client) {
  return /^Guest \d{4}$/.test(client.name) && !recall("named");
}

export class NameField {
  #client;
  #why = "";

  /** @param {Client} client @param {AbortSignal} signal Aborted when the field leaves the page. */
  constructor(client, signal) {
    this.#client = client;
    signal.addEventListener("abort", () => this.#save());
    /** For the pages that import legacy.js. */
    this.element = document.createElement("div");
    mount(this.element, () => this.view(), signal);
  }

  view() {
    const client = this.#client;
    const input = h("input", {
      id: "name",
      autocomplete: "nickname",
      enterkeyhint: "done",
      maxlength: 1000,
      placeholder: client.name,
      value: recall("draft") ?? (needsName(client) ? "" : client.name),
      oninput: ({ target }) => remember("draft", target.value),
      onchange: () => void this.#save(),
    });
    const why = this.#why && h("p", { class: "why", role: "alert" }, this.#why);
    const label = h("label", {}, t("Your name"), input);
    return form(() => this.#save(), "ask", label, h("button", {}, t("Save")), why);
  }

  /** Call before the action that shows the name to others. False if what is typed is refused. */
  async settle() {
    await this.#save();
    if (this.#why) byId("name")?.focus();
    else remember("named", "yes");
    return !this.#why;
  }

  async #save() {
    const typed = recall("draft");
    this.#why = "";
    try {
      if (typed?.trim()) await this.#client.ask("rename", { name: typed });
      if (recall("draft") === typed) remember("draft", null);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.#why = error.message;
    }
    redraw();
  }
}
