// Who runs the server, and what it keeps.

import { buttonRow, rowList, section } from "../ui/components.js";
import { link } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { t } from "../ui/sentences.js";

/** @param {PageContext} context */
export async function aboutPage(context) {
  const about = await context.client.ask("about");
  const address = about.contact?.match(/https?:\/\/\S+|\S+@\S+\.\w+/)?.[0];
  const href = address?.startsWith("http") ? address : `mailto:${address}`;
  const contact = address ? h("a", { href }, about.contact) : about.contact;
  const kept = [
    t("Your name, results, rating, clubs and list of devices, until you delete them."),
    t("Each race's moves, for {count} day.", "Each race's moves, for {count} days.", {
      count: about.replay_days,
    }),
    about.guest_days > 0 &&
      t(
        "A guest with no result, club or recovery code goes after {count} day away.",
        "A guest with no result, club or recovery code goes after {count} days away.",
        { count: about.guest_days },
      ),
    t("One cookie, which only lets this browser be your player again."),
  ];
  context.show(t("About"), "sheet", () => [
    h("h1", t("About this server")),
    section(t("Contact"), h("p.as-written", contact ?? t("Its operator has given none."))),
    about.privacy_notice && section(t("Privacy notice"), h("p.as-written", about.privacy_notice)),
    section(
      t("What it keeps"),
      rowList(kept.map((line) => line && h("li", line))),
      buttonRow(link("profile", t("Export or delete your data"))),
    ),
  ]);
}
