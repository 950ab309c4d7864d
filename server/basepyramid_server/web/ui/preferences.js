// The switches for sound, for a left-handed board and for the language.

import { languageSwitch } from "../app/language.js";
import { recall, remember } from "../net/saved.js";
import { toggle } from "./controls.js";
import { h } from "./dom.js";
import { t } from "./sentences.js";
import { hasSound } from "./sounds.js";

export function showHand() {
  document.documentElement.classList.toggle("left-handed", recall("hand") === "left");
}

export function preferences() {
  return h(
    "div.settings",
    toggle(t("Sound"), hasSound(), (isOn) => remember("sound", isOn ? null : "off")),
    toggle(t("Left-handed"), recall("hand") === "left", (isOn) => {
      remember("hand", isOn ? "left" : null);
      showHand();
    }),
    h("div.setting.between", h("span", t("Language")), languageSwitch()),
  );
}
