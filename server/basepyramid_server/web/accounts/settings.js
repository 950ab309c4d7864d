// The part of your own profile where you change your name, your devices and your data.

import { whenWords } from "../daily/dates.js";
import { isMember } from "../net/site.js";
import { publicLink } from "../rooms/invitation.js";
import {
  buttonRow,
  code,
  faintLine,
  listRow,
  rowList,
  rowWords,
  section,
  smallPrint,
} from "../ui/components.js";
import { button, link } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { agreesTo, dialog } from "../ui/notices.js";
import { preferences } from "../ui/preferences.js";
import { t } from "../ui/sentences.js";
import { asTyped, who } from "../ui/words.js";
import { earlierPlayers, showRecoveryCode } from "./account.js";
import { NameField } from "./naming.js";
import { deleteData, exportData } from "./own_data.js";
import { become } from "./switching.js";

/** @param {PageContext} context @returns {View} */
export function settings({ client, signal }) {
  const [name, deviceList] = [new NameField(client, signal), devices(client)];
  return () => [
    section(
      t("Settings"),
      null,
      isMember(client.player) ? faintLine(t("Your name comes from your account.")) : name.view(),
      preferences(),
    ),
    deviceList(),
    section(
      t("Your data"),
      link("about", t("Privacy"), "chip"),
      buttonRow(
        button(t("Export my data"), () => exportData(client), "chip"),
        button(t("Delete my data"), () => deleteData(client), "chip"),
      ),
    ),
  ];
}

/** @param {Client} client @returns {View} */
function devices(client) {
  /** @type {M.Account | undefined} */
  let account;
  /** @type {M.Holder[]} */
  let others = [];

  async function refresh() {
    [account, others] = [await client.ask("account"), await earlierPlayers(client)];
  }
  /** @param {M.Device} one */
  async function signOut(one) {
    const title = one.name
      ? t("Sign out {device}?", { device: asTyped(one.name) })
      : t("Sign out that device?");
    const warning = t("It will need a code to be you again.");
    if (!(await agreesTo(title, warning, t("Sign out")))) return;
    await client.ask("sign_out", { device: one.device }).finally(refresh);
    if (!account?.has_recovery) return;
    const advice = t(
      "Whoever has that device may have your recovery code too. A new code ends the old one.",
    );
    if (await agreesTo(t("Signed out"), advice, t("Make a new code"), { isHarmless: true })) {
      await showRecoveryCode(client);
    }
  }
  /** @param {M.Device} one */
  function device(one) {
    const when = one.seen_at_ms && whenWords(one.seen_at_ms, client.connection.now());
    const name = one.name ? asTyped(one.name) : t("Unnamed device");
    return listRow(
      one.device,
      rowWords(name, one.this ? t("This device") : when),
      !one.this && button(t("Sign out"), () => signOut(one), "chip"),
    );
  }
  /** @param {M.Holder} one */
  const earlier = (one) =>
    listRow(
      one.token.slice(-8),
      h(
        "span",
        "row-words",
        who(one, "", [], true),
        h("small", "faint", t("An earlier player here")),
      ),
      button(t("Switch"), () => become(one.token), "chip"),
    );
  async function addDevice() {
    const secret = (await client.ask("link")).code.replace(/(.{4})(?=.)/g, "$1-");
    const where = code(publicLink(client, "link"));
    await dialog(t("Add a device"), [
      h("p", {}, t("There, choose Sign in or open {where}, and give this code:", { where })),
      h("p", "secret", code(secret, "big")),
      faintLine(t("It works once, for 10 minutes. Anyone who uses it becomes you.")),
    ]);
    await refresh();
  }
  async function makeCode() {
    const warning = t("The one that you have will stop working.");
    const isWanted =
      !account?.has_recovery ||
      (await agreesTo(t("Make a new recovery code?"), warning, t("Make one")));
    if (isWanted) await showRecoveryCode(client).then(refresh);
  }

  refresh().catch(() => {}); // the banner says if the server is away
  return () =>
    section(
      t("Your devices"),
      link("link", t("Sign in"), "chip"),
      account && [
        rowList(account.devices.map(device), others.map(earlier)),
        smallPrint(
          isMember(client.player)
            ? t("Your account signs you in on any device.")
            : account.has_recovery
              ? t("You have a recovery code.")
              : t("You have no recovery code. If you lose these devices, you lose your player."),
        ),
        !isMember(client.player) &&
          buttonRow(button(t("Add a device"), addDevice), button(t("Recovery code"), makeCode)),
      ],
    );
}
