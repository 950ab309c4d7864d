// What a player can do to keep their player, or to be rid of it.

/** @import * as M from "../messages.js" */
/** @import { PageContext } from "../app/router.js" */
import { tokenFor } from "../net/connection.js";
import { saveCookie, switchTo } from "../net/identity.js";
import { publicLink } from "../room/invitation.js";
import { askFor } from "../ui/controls.js";
import { button, fill, h, link, url } from "../ui/legacy.js";
import { attempt, dialog, download } from "../ui/notices.js";
import { preferences } from "../ui/preferences.js";
import { count, dayName, dayOf, who } from "../ui/words.js";
import { become, earlierPlayers, showRecoveryCode } from "./account.js";
import { NameField } from "./naming.js";

/** The lower part of your own profile. @param {PageContext} context */
export function settings(context) {
  const { client } = context;
  async function exportData() {
    const { id: _, ...data } = await client.ask("export");
    download("base-pyramid-data.json", JSON.stringify(data, null, 2));
  }
  async function forget() {
    const warning = "Your name, rating, results and streak will go. This cannot be undone.";
    if (!(await dialog("Delete your data?", h("p", {}, warning), "Delete"))) return;
    await client.ask("forget");
    switchTo(null, { deleted: true });
    await saveCookie();
    location.assign(url(""));
  }
  return [
    h("section", "box", new NameField(client, context.signal).element, preferences()),
    devices(context),
    h(
      "section",
      "box",
      h("h2", {}, "Your data"),
      h(
        "div",
        "actions",
        button("Export my data", () => attempt(exportData())),
        button("Delete my data", () => attempt(forget())),
        link("about", "Privacy"),
      ),
    ),
  ];
}

/** @param {PageContext} context */
function devices({ client }) {
  const [list, state] = [h("ul", "rows"), h("p", "faint")];
  let hasCode = false;

  async function refresh() {
    const [account, others] = [await client.ask("account"), await earlierPlayers(client)];
    hasCode = account.has_recovery;
    fill(list, account.devices.map(device), others.map(earlier));
    fill(
      state,
      hasCode
        ? "You have a recovery code."
        : "You have no recovery code. If you lose these devices, you lose your player.",
    );
  }
  /** @param {M.Device} one */
  function device(one) {
    const name = one.name ?? "Unnamed device";
    const when = one.seen_at_ms && dayName(dayOf(one.seen_at_ms), dayOf(client.connection.now()));
    async function signOut() {
      const warning = h("p", {}, "It will need a code to be you again.");
      if (!(await dialog(`Sign out ${name}?`, warning, "Sign out"))) return;
      await client.ask("sign_out", { device: one.device }).finally(refresh);
    }
    return h(
      "li",
      { "data-device": one.device },
      h("bdi", {}, name),
      h("span", "state", one.this ? "This device" : when),
      !one.this && button("Sign out", () => attempt(signOut()), "chip"),
    );
  }
  /** @param {M.Holder} one */
  function earlier(one) {
    const back = button("Switch", () => become(one.token), "chip");
    return h("li", {}, who(one, "", [], true), h("span", "state", "An earlier player here"), back);
  }
  async function addDevice() {
    const code = (await client.ask("link")).code.replace(/(.{4})(?=.)/g, "$1-");
    const where = publicLink(client, "link");
    await dialog("Add a device", [
      h("p", {}, `There, open ${where} or run basepyramid link, and give this code:`),
      h("p", "big code", code),
      h("p", "faint", "It works once, for 10 minutes. Anyone who uses it becomes you."),
    ]);
    await refresh();
  }
  async function makeCode() {
    const warning = h("p", {}, "The one that you have will stop working.");
    if (hasCode && !(await dialog("Make a new recovery code?", warning, "Make one"))) return;
    await showRecoveryCode(client);
    await refresh();
  }

  refresh().catch(() => {}); // the banner says if the server is away
  return h(
    "section",
    "box",
    h("h2", {}, "Your devices"),
    list,
    state,
    h(
      "div",
      "actions",
      button("Recovery code", () => attempt(makeCode())),
      button("Add a device", () => attempt(addDevice())),
      link("link", "Use a code"),
    ),
  );
}

/** @param {PageContext} context */
export function linkPage(context) {
  const { client } = context;
  /** @param {string} code */
  async function use(code) {
    const { stakes } = await client.ask("account");
    if (client.hasPart) stakes.push("a place in a room");
    const warning = h(
      "p",
      {},
      ["This browser will stop being ", h("bdi", {}, client.name)],
      `, who has ${stakes.join(" and ")}. You can switch back from your profile.`,
    );
    if (stakes.length && !(await dialog("Replace this player?", warning, "Replace"))) return;
    await become(await tokenFor(code));
  }
  const how =
    "Give your recovery code. Or open your profile on your other device, and choose to add a device.";
  context.show(
    "Use a code",
    "sheet",
    h("h1", {}, "Be the same player here"),
    h(
      "section",
      "box",
      h("p", "faint", how),
      askFor("The code", "Continue", use, { autocapitalize: "characters", spellcheck: "false" }),
    ),
  );
}

/** @param {PageContext} context */
export async function aboutPage(context) {
  const about = await context.client.ask("about");
  const address = about.contact?.match(/https?:\/\/\S+|\S+@\S+\.\w+/)?.[0];
  const href = address?.startsWith("http") ? address : `mailto:${address}`;
  const kept = [
    "Your name, results, rating, clubs and list of devices, until you delete them.",
    `Each race's moves, for ${count(about.replay_days, "day")}.`,
    about.guest_days > 0 &&
      `A guest with no result, club or recovery code goes after ${count(about.guest_days, "day")} away.`,
    "One cookie, which only lets this browser be your player again.",
  ];
  context.show(
    "About",
    "sheet",
    h("h1", {}, "About this server"),
    h(
      "section",
      "box",
      h("h2", {}, "Contact"),
      h(
        "p",
        "wraps",
        address
          ? h("a", { href }, about.contact)
          : (about.contact ?? "Its operator has given none."),
      ),
    ),
    about.privacy_notice &&
      h(
        "section",
        "box",
        h("h2", {}, "Privacy notice"),
        h("p", "as-written", about.privacy_notice),
      ),
    h(
      "section",
      "box",
      h("h2", {}, "What it keeps"),
      kept.map((line) => line && h("p", {}, line)),
      h("div", "actions", link("profile", "Export or delete your data")),
    ),
  );
}
