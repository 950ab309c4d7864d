// What has become of this browser's player.

import { stopOffering } from "../net/identity.js";
import { recall, remember } from "../net/saved.js";
import { SITE } from "../net/site.js";
import { signInLink } from "../own_site/guests.js";
import { button, link } from "../ui/controls.js";
import { t } from "../ui/sentences.js";
import { asTyped, nameOf } from "../ui/words.js";
import { earlierPlayers } from "./account.js";
import { become, forgetChange, takeChange } from "./switching.js";

/** @param {Client} client @returns {News} */
export function playerNews(client) {
  let change = takeChange();
  /** A player to offer: one whom the server had lost, or any after a deletion. @type {M.Holder | undefined} */
  let earlier;
  client.listen(async (event) => {
    if (event?.type !== "welcome") return;
    [earlier] = await earlierPlayers(client, change !== "deleted").catch(() => []);
  });
  function close() {
    if (earlier) stopOffering(earlier.token);
    [earlier, change] = [undefined, null];
    forgetChange();
    remember("news", null);
  }
  return () => {
    if (!client.name) return null;
    const [news, name, token] = [recall("news"), nameOf(client), earlier?.token];
    const [ok, signIn] = [button(t("OK"), close), link("link", t("Sign in"))];
    const back = token && button(t("Switch back"), () => become(token));
    if (news === "sign_in_ended") {
      const words = SITE.name
        ? t("Your sign-in to {site} has ended, so you are a guest.", { site: asTyped(SITE.name) })
        : t(
            "Your sign-in has ended, so you are a guest. Sign in again where you have your account.",
          );
      return [words, signInLink("button"), ok];
    }
    if (change === "switched") return [t("This browser has switched to {name}.", { name }), ok];
    if (change === "left") return [t("You have signed out, so you are a new guest."), signIn, ok];
    if (change === "signed_out") {
      return [t("This device was signed out from another, so you are a new guest."), signIn, ok];
    }
    if (change === "deleted") {
      if (!earlier) return [t("Your player was deleted, so you are a new guest."), ok];
      const other = { name: nameOf(earlier) };
      return [t("That player was deleted. This browser still has {name}.", other), back, ok];
    }
    if (earlier) {
      const other = { name: nameOf(earlier) };
      const words = t("The server knows your earlier player, {name}, again.", other);
      return [words, back, button(t("Not now"), close)];
    }
    if (news === "found") return [t("The server knows you again, {name}.", { name }), ok];
    if (news !== "lost") return null;
    const words = t(
      "This server no longer knows your player, so you are a new guest. If they were not deleted or signed out, you will get them back when its data returns.",
    );
    return [words, signIn, ok];
  };
}
