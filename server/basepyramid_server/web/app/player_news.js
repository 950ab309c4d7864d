// What has become of this browser's player.

/** @import * as M from "../messages.js" */
/** @import { Client } from "../net/client.js" */
import { stopOffering } from "../net/identity.js";
import { recall, remember } from "../net/saved.js";
import { become, earlierPlayers } from "../player/account.js";
import { button, link } from "../ui/controls.js";
import { t } from "../ui/sentences.js";
import { asTyped, nameOf } from "../ui/words.js";

/** @param {Client} client @returns {import("./banner.js").News} */
export function playerNews(client) {
  /** An earlier player whom the server had lost, and knows again. @type {M.Holder | undefined} */
  let returned;
  client.listen(async (event) => {
    if (event?.type === "welcome") [returned] = await earlierPlayers(client, true).catch(() => []);
  });
  function close() {
    if (returned) stopOffering(returned.token);
    returned = undefined;
    remember("news", null);
  }
  return () => {
    const news = recall("news");
    if (returned) {
      const { token } = returned;
      const words = t("The server knows your earlier player, {name}, again.", {
        name: nameOf(returned),
      });
      return [words, button(t("Switch back"), () => become(token)), button(t("Not now"), close)];
    }
    if (news === "found")
      return [
        t("The server knows you again, {name}.", { name: asTyped(client.name) }),
        button(t("OK"), close),
      ];
    if (news !== "lost") return null;
    return [
      t(
        "This server no longer knows your player, so you are a new guest. If they were not deleted or signed out, you will get them back when its data returns.",
      ),
      link("link", t("Use a code")),
      button(t("OK"), close),
    ];
  };
}
