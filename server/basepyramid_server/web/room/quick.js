// Looking for a rated race.

/** @import { PageContext } from "../app/router.js" */
import { fan } from "../board/card_art.js";
import { offerToLearn } from "../board/rules.js";
import { notice } from "../ui/components.js";
import { link } from "../ui/controls.js";
import { h, redraw } from "../ui/dom.js";
import { t } from "../ui/sentences.js";
import { every } from "../ui/timers.js";
import { clock } from "../ui/words.js";
import { roomPath } from "./room_actions.js";

/** @param {PageContext} context */
export async function quickPage(context) {
  const { client, signal } = context;
  let movedElsewhere = false;
  client.listen((event) => {
    movedElsewhere ||= event?.type === "queue" && event.elsewhere === true;
  }, signal);
  await client.ask("quick");
  if (signal.aborted) return client.ask("cancel");
  context.show(t("Quick match"), "sheet", () => {
    const { queue } = client.state;
    const offer = [
      h("p", {}, t("Nobody is here just now.")),
      link("bot", t("Race a bot, unrated"), "button primary"),
    ];
    return [
      h(
        "section",
        "box felt centred",
        fan(["", "", ""]),
        h("h1", {}, t("Looking for a rival")),
        h(
          "p",
          { class: "big", translate: "no" },
          clock(queue ? client.connection.now() - queue.since_ms : 0),
        ),
        h("div", { class: "stack centred", role: "status" }, queue?.offer_bot && offer),
        link("", t("Cancel"), "chip"),
      ),
      offerToLearn("quick"),
    ];
  });
  every(250, signal, redraw);
  await client.until(() => !client.state.queue, signal);
  if (client.state.room) return context.become(roomPath(client));
  const why = movedElsewhere
    ? t("You began to search in another tab or device, so the match will open there.")
    : t("The server could not go on looking.");
  const steps = [link("quick", t("Search here"), "button primary"), link("", t("Home"))];
  context.show(t("Quick match"), "sheet", notice("bolt", t("This search has stopped"), why, steps));
}
