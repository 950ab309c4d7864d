// Being in an iframe: leaving the header out, and telling the page outside what goes on.
// docs/own-site.md lists the messages, which are public.

import { recall, rememberInThisTab } from "../net/saved.js";
import { isFramed } from "../net/site.js";

// Some screens fill whatever height they are given, so they have none of their own to tell.
const FILLING = ".as-game, .as-stage, .as-bare";
const FILLING_HEIGHT = 640;
const LEAST_HEIGHT = 480; // which a dialog needs

/** Call before the address changes. */
export function fitFrame() {
  if (!isFramed()) return;
  if (new URLSearchParams(location.search).get("header") === "no")
    rememberInThisTab("header", "no");
  const { body, documentElement: root } = document;
  root.classList.add("framed");
  root.classList.toggle("headless", recall("header") === "no");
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

/** @param {Client} client */
export function tellOfRaces(client) {
  /** @type {{race: string, kind: string, player: string} | null} */
  let running = null;
  client.listen((event) => {
    const { room, me } = client.state;
    if (event?.type === "result" && running?.race === event.race) {
      const own = event.standings.find((line) => line.player === client.player);
      const { place, status, left, ms } = own ?? {};
      tell("race_ended", { ...running, place, status, left, ms });
      running = null;
    } else if (event?.type === "race_over" && running?.race === event.outcome.race) {
      const { place, status, left, ms } = event.outcome;
      tell("race_ended", { ...running, place, status, left, ms });
      running = null;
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
