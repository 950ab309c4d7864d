// Saving a whole table as a file that any spreadsheet program opens.

import { button } from "../ui/controls.js";
import { url } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { download, toast } from "../ui/notices.js";
import { t } from "../ui/sentences.js";

/** It is no link, as a club or a friends-only server needs the player's token. @param {Client} client @param {string} route @param {Record<string, unknown>} [query] */
export function spreadsheetButton(client, route, query = {}) {
  async function save() {
    const { token, join_code: isFriendsOnly } = client.connection.welcome ?? {};
    // A proxy that asks for a password needs this header itself, so it is sent only if it must be.
    const headers = query.club || isFriendsOnly ? { Authorization: `Bearer ${token}` } : undefined;
    const answer = await fetch(url(`api/${route}.xlsx`, query), { headers }).catch(() => null);
    if (!answer?.ok) return toast(t("The file could not be made just now. Try again in a minute."));
    const header = answer.headers.get("Content-Disposition") ?? "";
    const name = header.match(/UTF-8''(.+)/)?.[1] ?? header.match(/"(.+?)"/)?.[1];
    download(decodeURIComponent(name ?? "table.xlsx"), await answer.blob());
  }
  return button([icon("download"), t("Save as a spreadsheet")], save, "chip");
}
