// Keeping a player: the recovery code, and switching to another player of this browser's.

/** @import * as M from "../messages.js" */
/** @import { Client } from "../net/client.js" */
import { earlier, saveCookie, switchTo } from "../net/identity.js";
import { recall, remember } from "../net/saved.js";
import { publicLink } from "../room/invitation.js";
import { button, fill, h, url } from "../ui/legacy.js";
import { attempt, copy, dialog, download } from "../ui/notices.js";

const TOKENS_ASKED = 16;

/** Makes a recovery code, and shows it. @param {Client} client */
export async function showRecoveryCode(client) {
  const { code } = await client.ask("recovery");
  const where = publicLink(client, "link");
  const note = `Your Base Pyramid recovery code:\n\n${code}\n\nUse it at ${where}\n`;
  await dialog("Your recovery code", [
    h("p", {}, "Write it down, or save it. It is not shown again."),
    h("p", "big code", code),
    h("p", "faint", `To get your player back, give it at ${where}. Anyone who has it can be you.`),
    h(
      "div",
      "actions",
      button("Copy", () => copy(code), "chip"),
      button("Save as a file", () => download("base-pyramid-recovery.txt", note), "chip"),
    ),
  ]);
}

/** An element that offers a recovery code, if there is something to lose and none yet. @param {Client} client */
export function recoveryOffer(client) {
  const offer = h("section", { class: "box", hidden: true });
  async function accept() {
    await showRecoveryCode(client);
    offer.remove();
  }
  function decline() {
    remember("offered", "yes");
    offer.remove();
  }
  /** @param {M.Account} account */
  function show({ stakes, has_recovery: hasCode }) {
    offer.hidden = hasCode || !stakes.length;
    fill(
      offer,
      h("p", {}, `You have ${stakes.join(" and ")}. Keep them if you lose this browser.`),
      h(
        "div",
        "actions",
        button("Get a recovery code", () => attempt(accept()), "chip"),
        button("Not now", decline, "chip"),
      ),
    );
  }
  if (!recall("offered")) client.ask("account").then(show, () => {});
  return offer;
}

/** The other players that this browser has been, and that the server knows. @param {Client} client */
export async function earlierPlayers(client, onlyLost = false) {
  const tokens = earlier().flatMap(({ token, lost }) => (lost || !onlyLost ? [token] : []));
  const holders = [];
  while (tokens.length) {
    const answer = await client.ask("recognise", { tokens: tokens.splice(0, TOKENS_ASKED) });
    holders.push(...answer.holders);
  }
  return holders.filter((one) => one.player !== client.player);
}

/** Sets the present player aside, and starts again as another. @param {string} token */
export async function become(token, then = "profile") {
  switchTo(token);
  remember("news", null);
  await saveCookie();
  location.replace(url(then));
}
