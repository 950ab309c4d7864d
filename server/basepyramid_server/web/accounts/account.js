// Keeping a player: the recovery code, and the other players that this browser has been.

import { TOKENS_ASKED } from "../net/connection.js";
import { earlier } from "../net/identity.js";
import { recall, remember } from "../net/saved.js";
import { isMember } from "../net/site.js";
import { publicLink } from "../rooms/invitation.js";
import { buttonRow, code, faintLine, panel } from "../ui/components.js";
import { button } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { copy, dialog, download } from "../ui/notices.js";
import { list, t } from "../ui/sentences.js";

/** Makes a recovery code, and shows it. @param {Client} client */
export async function showRecoveryCode(client) {
  const secret = (await client.ask("recovery")).code;
  const where = publicLink(client, "link");
  const note = [t("Your Base Pyramid recovery code:"), secret, t("Use it at {where}", { where })];
  const save = () => download("base-pyramid-recovery.txt", `${note.join("\n\n")}\n`);
  await dialog(t("Your recovery code"), [
    h("p", t("Write it down, or save it. It is not shown again.")),
    h("p.secret", code(secret, "big")),
    faintLine(t("On any device, choose Sign in and give it. Anyone who has it can be you.")),
    buttonRow(
      button(t("Copy"), () => copy(secret), "chip"),
      button(t("Save as a file"), save, "chip"),
    ),
  ]);
}

/** Offers a recovery code, once, to a player who has much to lose and none yet. @param {Client} client @returns {View} */
export function recoveryOffer(client) {
  /** @type {M.Account | null} */
  let account = null;
  async function accept() {
    await showRecoveryCode(client);
    account = null;
  }
  async function look() {
    // Listing what they have costs the server more, so that is asked only if it will be shown.
    const { much_to_lose, has_recovery, operator } = await client.ask("account", { stakes: false });
    if (much_to_lose && !has_recovery && !operator && !isMember(client.player))
      account = await client.ask("account");
    if (account?.stakes.length) remember("offered", "yes");
  }
  if (!recall("offered")) look().catch(() => {});
  return () =>
    account &&
    account.stakes.length > 0 &&
    panel(
      h("h2.named", icon("key"), t("Keep your progress")),
      faintLine(
        t("You have {stakes}. A code gets it all back if you lose this device.", {
          stakes: list(account.stakes),
        }),
      ),
      buttonRow(
        button(t("Get a recovery code"), accept, "chip"),
        button(t("Not now"), () => (account = null), "chip"),
      ),
    );
}

/** The other players that this browser has been, and that the server knows. @param {Client} client */
export async function earlierPlayers(client, onlyLost = false) {
  const tokens = earlier().flatMap(({ token, lost }) => (lost || !onlyLost ? [token] : []));
  const holders = [];
  while (tokens.length) {
    const answer = await client.ask("recognise", { tokens: tokens.splice(0, TOKENS_ASKED) });
    holders.push(...answer.holders);
  }
  return holders.filter((one) => one.player !== client.player && !one.blank);
}
