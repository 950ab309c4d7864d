// Reporting a name to the server's operator.

import { button } from "../ui/controls.js";
import { agreesTo, toast } from "../ui/notices.js";
import { t } from "../ui/sentences.js";

/** @param {Client} client @param {Child} name @param {{player: string} | {club: string}} whose */
export function reportButton(client, name, whose) {
  async function report() {
    const words = t("The server's operator will see the name {name}, and not yours.", { name });
    if (!(await agreesTo(t("Report this name?"), words, t("Report")))) return;
    await client.ask("report", whose);
    toast(t("Reported."));
  }
  return button(t("Report name"), report, "chip");
}
