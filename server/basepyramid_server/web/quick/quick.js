// Looking for a quick match. With no live rival after a few seconds, it is played apart.

import { NameField, needsName } from "../accounts/naming.js";
import { fan } from "../board/card_art.js";
import { offerToLearn } from "../board/rules.js";
import { roomPath } from "../rooms/room_actions.js";
import { feltPanel, mainButtons, notice } from "../ui/components.js";
import { button, link } from "../ui/controls.js";
import { h, redraw } from "../ui/dom.js";
import { t } from "../ui/sentences.js";
import { every } from "../ui/timers.js";
import { clock } from "../ui/words.js";

/** @param {PageContext} context */
export async function quickPage(context) {
  const { client, signal } = context;
  if (!client.name) await client.ask("ping"); // which waits for the welcome
  if (needsName(client)) return askName(context);
  let movedElsewhere = false;
  client.listen((event) => {
    movedElsewhere ||= event?.type === "queue" && event.elsewhere === true;
  }, signal);
  await client.ask("quick", { apart: true });
  if (signal.aborted) return client.ask("cancel");
  context.show(t("Quick match"), "sheet", () => [searching(client), offerToLearn("quick")]);
  every(250, signal, redraw);
  await client.until(() => !client.state.queue, signal);
  if (client.state.room) return context.become(roomPath(client));
  const why = movedElsewhere
    ? t("You began to search in another tab or device, so the match will open there.")
    : t("The server could not go on looking.");
  const again = button(t("Search here"), () => context.become("quick"), "primary");
  const stopped = notice("bolt", t("This search has stopped"), why, again, link("", t("Home")));
  context.show(t("Quick match"), "sheet", stopped);
}

/** Comes before the search, as a rival who is waiting would leave no time to type. @param {PageContext} context */
function askName(context) {
  const name = new NameField(context.client, context.signal);
  async function search() {
    if (await name.settle()) context.become("quick");
  }
  context.show(t("Quick match"), "sheet", () => [
    feltPanel(
      fan(["", "", ""]),
      h("h1", t("Quick match")),
      h("p", t("A rated race with a stranger, who will see your name.")),
      name.view(),
      mainButtons(button(t("Find a rival"), search, "primary large")),
    ),
    offerToLearn("quick"),
  ]);
}

/** @param {Client} client */
function searching(client) {
  const { queue } = client.state;
  if (!queue) return null;
  let words = t("If nobody is here, you will race a recorded run, or set one.");
  if (queue.offer_bot)
    words = queue.enough_waiting
      ? t("Nobody is here, and five of your runs are already waiting for a rival.")
      : t("Nobody is here just now.");
  return feltPanel(
    fan(["", "", ""]),
    h("h1", t("Looking for a rival")),
    h("p.big", { translate: "no" }, clock(client.connection.now() - queue.since_ms)),
    h("p", { role: "status" }, words),
    mainButtons(
      link("", t("Cancel")),
      queue.offer_bot && link("bot", t("Race a bot, unrated"), "button primary"),
    ),
  );
}
