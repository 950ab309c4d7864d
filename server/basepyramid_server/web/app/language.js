// The switch between languages. app/loader.js has fetched the one that the page starts in.

/** @import { Router } from "./router.js" */
import { reload, remember } from "../net/saved.js";
import { byId, h, url } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { LANGUAGE, t, useCatalogue } from "../ui/sentences.js";

/** Each language's catalogue, under static/. English has none. @type {Record<string, string | null>} */
const FILES = JSON.parse(
  document.querySelector("meta[name=languages]")?.getAttribute("content") ?? "{}",
).files ?? { en: null };

/** @type {Router | undefined} */
let router;
let wanted = LANGUAGE;

/** @param {Router} pages What opens the page again after a switch. */
export function offerLanguages(pages) {
  router = pages;
  labelPage();
}

/** The address of the catalogue that is in use. English has none. */
export const catalogueFile = () => FILES[LANGUAGE] && url(`static/${FILES[LANGUAGE]}`);

/** A globe, which opens the device's own menu. Each language is named in itself. */
export function languageSwitch() {
  const options = Object.keys(FILES).map((tag) =>
    h("option", { value: tag, lang: tag, selected: tag === LANGUAGE }, ownName(tag)),
  );
  /** @param {{target: HTMLSelectElement}} event */
  const onchange = ({ target }) => void switchTo(target.value);
  const traits = { "aria-label": t("Language"), translate: "no", onchange };
  return h("label.language", icon("globe"), h("select", traits, options));
}

/** @type {Map<string, string>} */
const names = new Map();

/** @param {string} tag */
function ownName(tag) {
  if (!names.has(tag)) {
    const name = new Intl.DisplayNames(tag, { type: "language" }).of(tag) ?? tag;
    names.set(tag, name[0].toLocaleUpperCase(tag) + name.slice(1));
  }
  return names.get(tag);
}

/** @param {string} tag */
async function switchTo(tag) {
  wanted = tag;
  remember("language", tag);
  const file = FILES[tag];
  try {
    const catalogue = file ? await (await fetch(url(`static/${file}`))).json() : undefined;
    if (tag !== wanted) return;
    useCatalogue(catalogue);
  } catch (error) {
    // An answer that is no catalogue means that the server has been upgraded since the page came.
    if (error instanceof SyntaxError) return reload();
    setTimeout(() => tag === wanted && switchTo(tag), 2000);
    return;
  }
  labelPage();
  // The server learns a connection's language from its hello. A seat waits for a reconnection.
  router?.client.connection.greetAgain();
  router?.reopen();
}

function labelPage() {
  document.documentElement.lang = LANGUAGE;
  byId("banner").ariaLabel = t("Status");
}
