// The people in a room: anyone can report a name, and the host can hide it, hand over the room or
// remove its player.

import { reportButton } from "../moderation/report.js";
import { avatar } from "../ui/avatars.js";
import { buttonRow, rowList } from "../ui/components.js";
import { button } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { agreesTo, dialog } from "../ui/notices.js";
import { t } from "../ui/sentences.js";
import { nameOf, who } from "../ui/words.js";

/** @typedef {Somebody & {house?: boolean}} Person */

/** The server's own bots are listed only for a host, who can remove them. @param {Client} client @returns {Person[]} */
function others({ state, player }) {
  const seated = state.room?.players.filter(
    (one) => !one.house || (!one.ghost && state.can("manage")),
  );
  return [...(seated ?? []), ...(state.room?.waiters ?? [])].filter((one) => one.player !== player);
}

/** @param {Client} client @param {string} [kind] */
export function peopleButton(client, kind = "") {
  const view = () => rowList(others(client).map((one) => row(client, one)));
  return others(client).length > 0 && button(t("People"), () => dialog(t("People"), view), kind);
}

/** @param {Client} client @param {Person} one */
function row(client, one) {
  const { state } = client;
  const { player, hidden } = one;
  const hide = () => client.ask("hide_name", { player, hidden: !hidden });
  const powers = state.can("manage") && [
    !one.bot && button(t("Make host"), () => client.ask("hand_over", { player }), "chip"),
    !one.house &&
      !state.room?.generated_names &&
      button(hidden ? t("Show name") : t("Hide name"), hide, { class: "chip", key: "hide" }),
    button(t("Remove"), () => removePlayer(client, one), "chip"),
  ];
  const report = !one.house && !hidden && reportButton(client, nameOf(one), { player });
  const name = [avatar(one), who(one, "", [], !one.house)];
  return h("li", { key: player, "data-player": player }, name, buttonRow(powers, report));
}

/** @param {Client} client @param {Person} one */
async function removePlayer(client, one) {
  const warning =
    client.state.room?.state === "racing"
      ? t("Any race of theirs ends now, and they take no win. They cannot play here again.")
      : t("They cannot play here again.");
  const question = t("Remove {name}?", { name: nameOf(one) });
  if (one.house || (await agreesTo(question, warning, t("Remove"))))
    await client.ask("kick", { player: one.player });
}
