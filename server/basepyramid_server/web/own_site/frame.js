// Being in an iframe: leaving the header out, and telling the page outside what goes on.
// docs/own-site.md lists the messages, which are public.

import { recall, rememberInThisTab } from "../net/saved.js";
import { isFramed } from "../net/site.js";
import { link } from "../ui/controls.js";
import { byId, element, h, url } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { t } from "../ui/sentences.js";

// Some screens fill whatever height they are given, so they have none of their own to tell.
const FILLING = ".as-game, .as-stage, .as-bare";
const FILLING_HEIGHT = 640;
const LEAST_HEIGHT = 480; // which a dialog needs

export const isHeadless = () => recall("header") === "no";

/** Stands in for the header that was left out, on every page but the one that the site opened. */
export function wayBack() {
  if (location.href.startsWith(url("link"))) return null; // which only leads on to that page
  if (!recall("start")) rememberInThisTab("start", location.href);
  const start = String(recall("start"));
  return (
    new URL(start).pathname !== location.pathname && link(start, [icon("back"), t("Back")], "chip")
  );
}

/** Call before the address changes. */
export function fitFrame() {
  if (!isFramed()) return;
  if (new URLSearchParams(location.search).get("header") === "no")
    rememberInThisTab("header", "no");
  const { body, documentElement: root } = document;
  root.classList.add("framed");
  root.classList.toggle("headless", isHeadless());
  followVisiblePart();
  let told = 0;
  function measure() {
    const own = Math.max(LEAST_HEIGHT, Math.ceil(body.getBoundingClientRect().height));
    const height = body.matches(FILLING) ? FILLING_HEIGHT : own;
    if (height !== told) tell("height", { height });
    told = height;
  }
  new ResizeObserver(measure).observe(body);
  new MutationObserver(measure).observe(body, { attributeFilter: ["class"] });
}

/**
 * A frame can be taller than the screen. This tells the styles how much of it is out of sight, so
 * that toasts and dialogs are drawn in the rest. A frame is not told when its parent scrolls, so it
 * looks again at each tap, key and toast.
 */
function followVisiblePart() {
  const whole = document.body.appendChild(element(h("div.whole-frame")));
  const observer = new IntersectionObserver((entries) => {
    const { top, bottom, height } = entries[entries.length - 1].intersectionRect;
    const { style } = document.documentElement;
    style.setProperty("--unseen-above", `${height && top}px`);
    style.setProperty("--unseen-below", `${height && innerHeight - bottom}px`);
  });
  function look() {
    observer.disconnect();
    observer.observe(whole);
  }
  for (const type of ["pointerdown", "keydown"]) addEventListener(type, look, { capture: true });
  new MutationObserver(look).observe(byId("toast"), { childList: true });
  new MutationObserver(look).observe(document.body, { childList: true });
}

/** @param {Client} client */
export function tellOfRaces(client) {
  /** @type {{race: string, kind: string, player: string} | null} */
  let running = null;
  /** @param {Partial<M.Standing | M.Outcome>} [run] */
  function end({ place, status, left, ms } = {}) {
    tell("race_ended", { ...running, place, status, left, ms });
    running = null;
  }
  client.listen((event) => {
    const { room, me } = client.state;
    if (event?.type === "result" && running?.race === event.race) {
      end(event.standings.find((line) => line.player === client.player));
    } else if (event?.type === "race_over" && running?.race === event.outcome.race) {
      end(event.outcome);
    } else if (me && room?.state === "racing" && running?.race !== room.race) {
      running = { race: room.race, kind: room.kind, player: client.player };
      tell("race_started", running);
    }
  });
}

/** Any origin may hear, as only those that the operator has named can be the parent. @param {string} what @param {object} facts */
function tell(what, facts) {
  if (isFramed()) parent.postMessage({ type: `basepyramid.${what}`, ...facts }, "*");
}
