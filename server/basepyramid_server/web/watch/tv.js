// The best public race, and then the next.

/** @import { Showing } from "./featured_race.js" */
import { notice } from "../ui/components.js";
import { link } from "../ui/controls.js";
import { redraw, url } from "../ui/dom.js";
import { t } from "../ui/sentences.js";
import { keepAwake } from "../ui/wake_lock.js";
import { showFeaturedRaces } from "./featured_race.js";
import { screen } from "./screen.js";

/** @param {PageContext} context */
export async function tvPage(context) {
  const own = context.client.hasPart ? context.client.state.room?.room : undefined;
  context.watchApart();
  keepAwake(context.signal);
  const isBare = context.query.has("bare");
  /** @type {Showing | null | undefined} */
  let showing;

  function race() {
    const billing = showing?.();
    const next = billing?.ended
      ? link(url("ghost", { race: billing.ended }), t("Race this deal"), "button primary")
      : link("rooms", t("All rooms"), "chip");
    return billing && screen(billing, !isBare && [next, link("", t("Home"), "chip")]);
  }

  function nothing() {
    const steps = [
      link("quick", t("Play one"), "button primary"),
      link("rooms", t("Public rooms")),
    ];
    const words = t("The next public race will show here.");
    return notice("eye", t("Waiting for a race"), words, !isBare && steps);
  }

  /** @param {Showing | null} next */
  function put(next) {
    const isSameScreen = showing !== undefined && Boolean(next) === Boolean(showing);
    showing = next;
    if (isSameScreen) redraw();
    else if (next) context.show(t("Watching"), isBare ? "bare" : "stage", race);
    else context.show(t("Watching"), isBare ? "bare" : "sheet", nothing);
  }
  await showFeaturedRaces(context.client, context.signal, put, own);
}
