// Becoming, on this device, the player that you are on another.

import { tokenFor } from "../net/connection.js";
import { isMember } from "../net/site.js";
import { faintLine, feltPanel, iconPicture, panel, rowList, rowWords } from "../ui/components.js";
import { askFor } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { agreesTo } from "../ui/notices.js";
import { list, t } from "../ui/sentences.js";
import { nameOf } from "../ui/words.js";
import { become } from "./switching.js";

/** @param {PageContext} context */
export function linkPage(context) {
  const { client } = context;
  /** @param {string} code */
  async function use(code) {
    const { stakes } = await client.ask("account");
    if (client.hasPart) stakes.push(t("a place in a room"));
    const values = { name: nameOf(client), stakes: list(stakes) };
    const warning = isMember(client.player)
      ? t("This signs {name} out of this browser.", values)
      : t(
          "This browser will stop being {name}, who has {stakes}. You can switch back from your profile.",
          values,
        );
    if (stakes.length && !(await agreesTo(t("Replace this player?"), warning, t("Replace"))))
      return;
    await become(await tokenFor(code));
  }
  /** @type {(name: Icon, title: string, words: string) => Child} */
  const way = (name, title, words) => h("li", iconPicture(name), rowWords(title, words));
  context.show(t("Sign in"), "sheet", () => [
    feltPanel(
      h("h1", t("Sign in")),
      faintLine(t("Bring your streak, rating and clubs to this device.")),
      askFor(t("The code"), t("Continue"), use, {
        autocapitalize: "characters",
        spellcheck: "false",
      }),
    ),
    panel(
      h("h2", t("Where to find a code")),
      rowList(
        way("screen", t("On your other device"), t("Open You, and choose Add a device.")),
        way("key", t("Your recovery code"), t("Seven groups of four, if you saved one.")),
      ),
    ),
  ]);
}
