// Shows the page for the address, and keeps the two in step.

import { Client } from "../net/client.js";
import { decoded } from "../net/codes.js";
import { Refusal } from "../net/connection.js";
import { ROOT } from "../net/identity.js";
import { siteName } from "../net/site.js";
import { byId, h, mount, redraw, url } from "../ui/dom.js";
import { closeDialogs } from "../ui/notices.js";
import { t } from "../ui/sentences.js";
import { forgetRenames, noteRename } from "../ui/words.js";
import { errorPage } from "./error.js";

/** @typedef {(context: PageContext) => unknown} Page */

let screensShown = 0;

/** @param {M.Event | null} event */
function showNews(event) {
  noteRename(event);
  redraw();
}

/** Drops the capitals that a phone types, and the punctuation that a chat takes for part of a link. @param {string} part */
function tidyPart(part) {
  const words = decoded(part).match(/[\p{L}\p{N}](?:.*[\p{L}\p{N}])?/u);
  return words?.[0].toLowerCase() ?? "";
}

/** One stay on one page. Its signal is aborted when the user goes elsewhere. */
export class PageContext {
  /** @param {Router} router @param {AbortSignal} signal */
  constructor(router, signal) {
    const parts = location.pathname.slice(ROOT.pathname.length).split("/").map(tidyPart);
    const [section = "", name = ""] = parts.filter(Boolean);
    this.router = router;
    this.client = router.client;
    this.signal = signal;
    this.section = section;
    /** The second part of the path: a code or an id. */
    this.name = name;
    const search = location.search.replace(/(?:[.,;:!)\]]|%2[027]|%3E)+$/, "");
    this.query = new URLSearchParams(search);
  }

  /**
   * Starts a new screen, which its view keeps up to date until the next one.
   * @param {string} title
   * @param {"sheet" | "spread" | "stage" | "game" | "bare"} layout
   * @param {View | Child} content
   */
  show(title, layout, content) {
    if (this.signal.aborted) return;
    const page = byId("page");
    const isFirst = screensShown === 0;
    const traits = { class: layout, key: ++screensShown };
    document.title = title ? `${title} · ${siteName()}` : siteName();
    document.body.className = `as-${layout}`;
    const view = () => h("div", traits, typeof content === "function" ? content() : content);
    mount(page, view, this.signal);
    scrollTo(0, 0);
    if (!isFirst) page.focus({ preventScroll: true });
  }

  /** Opens a second connection, which closes with the page. */
  extraClient() {
    const client = new Client();
    client.listen(showNews);
    this.signal.addEventListener("abort", () => client.connection.close());
    return client;
  }

  /** A connection is in one room at most, so watch on another if this one has a place to lose. */
  watchApart() {
    if (this.client.hasPart) this.client = this.extraClient();
  }

  /** @param {string} path */
  go(path) {
    if (this.signal.aborted) return;
    closeDialogs();
    this.router.go(url(path));
  }

  /** Go on in this page's place, so that Back does not repeat what it did. @param {string} path */
  become(path) {
    if (!this.signal.aborted) this.router.go(url(path), true);
  }
}

export class Router {
  #context = new AbortController();
  #pages;
  #onOpen;

  /** @param {Client} client @param {Map<string, Page>} pages @param {(context: PageContext) => void} onOpen */
  constructor(client, pages, onOpen) {
    this.client = client;
    this.#pages = pages;
    this.#onOpen = onOpen;
    client.listen(showNews);
    addEventListener("popstate", () => this.reopen());
    addEventListener("click", (event) => {
      const link = event.target instanceof Element && event.target.closest("a");
      const plain = !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey);
      if (!link || !plain || link.download || link.target === "_top") return;
      if (!link.href.startsWith(ROOT.href)) return;
      event.preventDefault();
      closeDialogs();
      // A slow page that makes a room must not be started again by an impatient tap.
      if (!(link.href === location.href && link.closest("main"))) this.go(link.href);
    });
  }

  /** @param {string} href */
  go(href, replace = href === location.href) {
    history[replace ? "replaceState" : "pushState"](null, "", href);
    this.open();
  }

  /** Makes the page afresh, with any words that it had kept. */
  reopen() {
    closeDialogs();
    this.open();
  }

  async open() {
    this.#context.abort();
    this.#context = new AbortController();
    const context = new PageContext(this, this.#context.signal);
    forgetRenames();
    this.#onOpen(context);
    try {
      const page = this.#pages.get(context.section);
      if (!page) throw new Refusal("no_such_page", t("There is nothing at this address."));
      await page(context);
    } catch (error) {
      if (context.signal.aborted) return;
      if (!(error instanceof Refusal)) throw error;
      errorPage(context, error);
    }
  }
}
