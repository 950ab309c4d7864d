// The part of your own profile where you change your name, your devices and your data.

import { momentWords } from "../daily/dates.js";
import { isMember } from "../net/site.js";
import { notificationSettings } from "../notifications/push.js";
import { publicLink } from "../rooms/invitation.js";
import {
  buttonRow,
  code,
  faintLine,
  listRow,
  notedWords,
  rowList,
  rowWords,
  section,
  sectionWith,
  smallPrint,
  tile,
} from "../ui/components.js";
import { button, link } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { agreesTo, dialog } from "../ui/notices.js";
import { preferences } from "../ui/preferences.js";
import { t } from "../ui/sentences.js";
import { asTyped, nameOf, who } from "../ui/words.js";
import { earlierPlayers, showRecoveryCode } from "./account.js";
import { NameField } from "./naming.js";
import { dataButtons, tokenOf } from "./own_data.js";
import { become, startWithout } from "./switching.js";

/** @param {PageContext} context @returns {View} */
export function settings({ client, signal }) {
  const [name, deviceList] = [new NameField(client, signal), devices(client)];
  const notifications = notificationSettings(client);
  return () => [
    section(
      t("Settings"),
      isMember(client.player) ? faintLine(t("Your name comes from your account.")) : name.view(),
      preferences(),
    ),
    notifications(),
    deviceList(),
    sectionWith(
      t("Your data"),
      link("about", t("Privacy"), "chip"),
      buttonRow(dataButtons(client, "chip")),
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
  async function leave(one) {
    const isKept = isMember(client.player) || account?.has_recovery || account?.devices[1];
    const warning = isKept
      ? t("You will have to sign in to be {name} here again.", { name: nameOf(client) })
      : t("You have no recovery code and no other device, so you will lose this player for good.");
    if (!(await agreesTo(t("Sign out of this device?"), warning, t("Sign out")))) return;
    const token = tokenOf(client);
    await client.ask("sign_out", { device: one.device });
    await startWithout(token, "left");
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
    const when = one.seen_at_ms && momentWords(one.seen_at_ms, client.connection.now());
    const name = one.name ? asTyped(one.name) : t("Unnamed device");
    const hasTwin = account?.devices.some((other) => other !== one && other.name === one.name);
    const tag = hasTwin && h("small.tag", { translate: "no" }, ` #${one.device.slice(0, 4)}`);
    return listRow(
      one.device,
      rowWords([name, tag], one.this ? t("This device") : when),
      button(t("Sign out"), () => (one.this ? leave : signOut)(one), "chip"),
    );
  }
  /** @param {M.Holder} one */
  const earlier = (one) =>
    listRow(
      one.token.slice(-8),
      notedWords(who(one, "", [], true), t("An earlier player here")),
      button(t("Switch"), () => become(one.token), "chip"),
    );
  async function addDevice() {
    const secret = (await client.ask("link")).code.replace(/(.{4})(?=.)/g, "$1-");
    const where = code(publicLink(client, "link"));
    await dialog(t("Add a device"), [
      h("p", t("There, choose Sign in or open {where}, and give this code:", { where })),
      h("p.secret", code(secret, "big")),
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
  function codesWords() {
    if (isMember(client.player)) return t("Your account signs you in on any device.");
    const command = code("basepyramid admin link");
    if (account?.operator) return t("An operator adds a device with {command}.", { command });
    if (account?.has_recovery) return t("You have a recovery code.");
    return t("You have no recovery code. If you lose these devices, you lose your player.");
  }
  return () => [
    account?.operator && tile("admin", icon("sliders"), t("Your server")),
    sectionWith(
      t("Your devices"),
      link("link", t("Sign in"), "chip"),
      account && [
        rowList(account.devices.map(device), others.map(earlier)),
        smallPrint(codesWords()),
        !(isMember(client.player) || account.operator) &&
          buttonRow(button(t("Add a device"), addDevice), button(t("Recovery code"), makeCode)),
      ],
    ),
  ];
}
