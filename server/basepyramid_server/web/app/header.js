// The name, the sections, and the switches for language and for light and dark.

import { inboxCount } from "../inbox/items.js";
import { recall, remember } from "../net/saved.js";
import { SITE, siteName } from "../net/site.js";
import { iconButton } from "../ui/controls.js";
import { h, url } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { t } from "../ui/sentences.js";
import { languageSwitch } from "./language.js";

/** The section that a page without a link of its own belongs to. @type {Record<string, string>} */
const WITHIN = { days: "daily", ladder: "leaderboard", clubs: "leaderboard", club: "leaderboard" };
const highContrast = matchMedia("(forced-colors: active)");
const darkness = matchMedia("(prefers-color-scheme: dark)");

/** @param {string} section The first part of the page's path. */
export function header(section) {
  /** @type {[string, Icon, string][]} */
  const sections = [
    ["", "cards", t("Play")],
    ["daily", "calendar", t("Daily")],
    ["watch", "eye", t("Watch")],
    ["leaderboard", "podium", t("Leaderboards")],
    ["profile", "person", t("You")],
  ];
  const count = inboxCount();
  const links = sections.map(([path, picture, label]) =>
    h(
      "a.row",
      { href: url(path), "aria-current": path === (WITHIN[section] ?? section) && "page" },
      icon(picture),
      label,
      path === "" && count > 0 && h("span.unread", { title: t("Inbox") }, count),
    ),
  );
  const src = url(SITE.logo ?? "static/icon.svg");
  const logo = h("img", { src, alt: "", width: 28, height: 28 });
  const home = {
    href: SITE.url ?? url(""),
    target: SITE.url && "_top",
    class: (SITE.name || SITE.logo) && "of-site",
  };
  return [
    h("a.brand.row", home, logo, h("span", { translate: "no" }, siteName())),
    h("nav", { "aria-label": t("Sections") }, links),
    languageSwitch(),
    iconButton("moon", t("Switch between light and dark"), switchTheme, { "data-repeats": true }),
  ];
}

export function followTheme() {
  darkness.addEventListener("change", showTheme);
  showTheme();
}

function showTheme() {
  document.documentElement.dataset.theme = recall("theme") ?? (darkness.matches ? "dark" : "light");
  // Some browsers darken even a page that says `only light`. That shows in the system's colours.
  const probe = document.body.appendChild(document.createElement("div"));
  Object.assign(probe.style, { colorScheme: "only light", color: "canvas" });
  const isForced = getComputedStyle(probe).color !== "rgb(255, 255, 255)";
  document.documentElement.classList.toggle("forced-dark", isForced && !highContrast.matches);
  probe.remove();
}

function switchTheme() {
  remember("theme", document.documentElement.dataset.theme === "dark" ? "light" : "dark");
  showTheme();
}
