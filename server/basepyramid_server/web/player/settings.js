// The part of your own profile where you change your name, your devices and your data.

/** @import * as M from "../messages.js" */
/** @import { PageContext } from "../app/router.js" */
/** @import { Client } from "../net/client.js" */
/** @import { View } from "../ui/dom.js" */
import { whenWords } from "../daily/dates.js";
import { isMember } from "../net/site.js";
import { publicLink } from "../room/invitation.js";
import { code, section } from "../ui/components.js";
import { button, link } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { dialog } from "../ui/notices.js";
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
      isMember(client.player)
        ? h("p", "faint", t("Your name comes from your account."))
        : name.view(),
      preferences(),
    ),
    deviceList(),
    section(
      t("Your data"),
      link("about", t("Privacy"), "chip"),
      h(
        "div",
        "actions",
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
    const warning = h("p", {}, t("It will need a code to be you again."));
    if (!(await dialog(title, warning, t("Sign out")))) return;
    await client.ask("sign_out", { device: one.device }).finally(refresh);
    if (!account?.has_recovery) return;
    const advice = t(
      "Whoever has that device may have your recovery code too. A new code ends the old one.",
    );
    if (
      await dialog(t("Signed out"), h("p", {}, advice), t("Make a new code"), { isHarmless: true })
    ) {
      await showRecoveryCode(client);
    }
  }
  /** @param {M.Device} one */
  function device(one) {
    const when = one.seen_at_ms && whenWords(one.seen_at_ms, client.connection.now());
    const name = one.name ? asTyped(one.name) : t("Unnamed device");
    return h(
      "li",
      { key: one.device },
      h(
        "span",
        "row-words",
        h("b", {}, name),
        h("small", "faint", one.this ? t("This device") : when),
      ),
      !one.this && button(t("Sign out"), () => signOut(one), "chip"),
    );
  }
  /** @param {M.Holder} one */
  const earlier = (one) =>
    h(
      "li",
      { key: one.token.slice(-8) },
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
      h("p", "faint", t("It works once, for 10 minutes. Anyone who uses it becomes you.")),
    ]);
    await refresh();
  }
  async function makeCode() {
    const warning = h("p", {}, t("The one that you have will stop working."));
    const isWanted =
      !account?.has_recovery ||
      (await dialog(t("Make a new recovery code?"), warning, t("Make one")));
    if (isWanted) await showRecoveryCode(client).then(refresh);
  }

  refresh().catch(() => {}); // the banner says if the server is away
  return () =>
    section(
      t("Your devices"),
      link("link", t("Sign in"), "chip"),
      account && [
        h("ul", "rows", account.devices.map(device), others.map(earlier)),
        h(
          "p",
          "faint small-print",
          isMember(client.player)
            ? t("Your account signs you in on any device.")
            : account.has_recovery
              ? t("You have a recovery code.")
              : t("You have no recovery code. If you lose these devices, you lose your player."),
        ),
        !isMember(client.player) &&
          h(
            "div",
            "actions",
            button(t("Add a device"), addDevice),
            button(t("Recovery code"), makeCode),
          ),
      ],
    );
}
