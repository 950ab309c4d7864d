// The best public race, and then the next.

import { h, link } from "../ui/legacy.js";
/** @import { PageContext } from "../app/router.js" */
import { runChannel } from "./featured_race.js";

/** @param {PageContext} context */
export async function tvPage(context) {
  const own = context.client.hasPart ? context.client.state.room?.room : undefined;
  context.watchApart();
  const bare = context.query.has("bare");

  /** @param {import("./featured_race.js").Showing | null} showing */
  function put(showing) {
    if (showing) {
      const more =
        !bare && h("div", "actions", link("rooms", "All rooms", "chip"), link("", "Home", "chip"));
      const billing = h("div", "billing", h("div", {}, showing.title, showing.facts), more);
      context.show(
        "Watching",
        bare ? "bare" : "stage",
        h("div", "screen", billing, showing.element),
      );
      return;
    }
    context.show(
      "Watching",
      bare ? "bare" : "sheet",
      h(
        "section",
        "box centred",
        h("h1", {}, "Waiting for a race"),
        h("p", {}, "The next public race will show here."),
        !bare &&
          h(
            "div",
            "actions",
            link("quick", "Play one", "button primary"),
            link("rooms", "Public rooms"),
          ),
      ),
    );
  }
  await runChannel(context.client, context.signal, put, own);
}
