// The field in which a player gives their name.

import { Refusal } from "../net/connection.js";
import { recall, remember } from "../net/saved.js";
import { form } from "../ui/controls.js";
import { byId, h, redraw } from "../ui/dom.js";
import { toast } from "../ui/notices.js";
import { t } from "../ui/sentences.js";
import { asTyped, plainName } from "../ui/words.js";

const isMadeUp = (/** @type {string} */ name) => /^Guest \d{4}$/.test(name);

/** Whether the player still has the name that the server made up. @param {Client} client */
export function needsName(client) {
  return isMadeUp(client.name) && !recall("named");
}

/**
 * A newcomer's first name is kept whatever they press next. Any other change needs Save. A name
 * that has been refused is not remembered, and is sent again only by Save.
 */
export class NameField {
  #client;
  /** What has been typed and not saved. @type {string | null} */
  #typed;
  #why = "";
  /** @type {Promise<void> | null} */
  #saving = null;

  /** @param {Client} client @param {AbortSignal} signal Aborted when the field leaves the page. */
  constructor(client, signal) {
    this.#client = client;
    this.#typed = isMadeUp(client.name) ? recall("draft") : null;
    signal.addEventListener("abort", () => this.#keepFirstName());
  }

  view() {
    const { name } = this.#client;
    const input = h("input", {
      id: "name",
      autocomplete: "nickname",
      enterkeyhint: "done",
      maxlength: 1000,
      placeholder: plainName(this.#client),
      value: this.#typed ?? (isMadeUp(name) ? "" : name),
      "aria-invalid": this.#why && "true",
      oninput: ({ target }) => this.#type(target.value),
      onchange: () => void this.#keepFirstName(),
    });
    const why = this.#why && h("p.why", { role: "alert" }, this.#why);
    const label = h("label", t("Your name"), input);
    return form(() => this.#save(), "ask", label, h("button", t("Save")), why);
  }

  /** Call before the action that shows the name to others. False if what is typed is refused. */
  async settle() {
    if (!this.#why) await this.#save();
    if (this.#why) byId("name")?.focus();
    else remember("named", "yes");
    return !this.#why;
  }

  /** @param {string} text */
  #type(text) {
    [this.#typed, this.#why] = [text, ""];
    if (isMadeUp(this.#client.name)) remember("draft", text);
  }

  #keepFirstName() {
    if (isMadeUp(this.#client.name) && !this.#why) this.#save();
  }

  /** Leaving the field and pressing Save come together, and make one request. */
  #save() {
    this.#saving ??= this.#send().finally(() => {
      this.#saving = null;
      redraw();
    });
    return this.#saving;
  }

  async #send() {
    const typed = this.#typed;
    this.#why = "";
    if (!typed?.trim()) return;
    remember("draft", null);
    try {
      const { name } = await this.#client.ask("rename", { name: typed });
      if (this.#typed === typed) this.#typed = null;
      toast(t("Saved. You are {name}.", { name: asTyped(name) }));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (!byId("name")) toast(error.message); // its page has gone
      this.#why = error.message;
      if (error.code === "locked") this.#typed = null; // no other name would be taken either
    }
  }
}
