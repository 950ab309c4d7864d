// Exporting and deleting a player's data. A banned player can do both too.

import { askAlone } from "../net/connection.js";
import { recall } from "../net/saved.js";
import { button } from "../ui/controls.js";
import { agreesTo, download } from "../ui/notices.js";
import { t } from "../ui/sentences.js";
import { nameOf } from "../ui/words.js";
import { startWithout } from "./switching.js";

/** The token of the player whom this tab shows, whatever another tab has done since. @param {Client} client */
export const tokenOf = ({ connection }) => connection.welcome?.token ?? recall("token") ?? "";

/** @template {"export" | "forget"} T @param {Client} client @param {T} type @param {string} token */
function ask(client, type, token) {
  return client.connection.stopped === "banned" ? askAlone(type, { token }) : client.ask(type);
}

/** @param {Client} client @param {string} [kind] */
export const dataButtons = (client, kind) => [
  button(t("Export my data"), () => exportData(client), kind),
  button(t("Delete my data"), () => deleteData(client), kind),
];

/** @param {Client} client */
async function exportData(client) {
  const { id: _, ...data } = await ask(client, "export", tokenOf(client));
  download("base-pyramid-data.json", JSON.stringify(data, null, 2));
}

/** @param {Client} client */
async function deleteData(client) {
  const token = tokenOf(client);
  const title = client.name
    ? t("Delete {name}?", { name: nameOf(client) })
    : t("Delete your data?");
  const warning = t("Your name, rating, results and streak will go. This cannot be undone.");
  if (!(await agreesTo(title, warning, t("Delete")))) return;
  await ask(client, "forget", token);
  await startWithout(token, "deleted");
}
