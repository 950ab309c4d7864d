// The people in a room: anyone can report a name, and the host can hide it or remove its player.

/** @import { Client } from "../net/client.js" */
/** @import { Somebody } from "../ui/words.js" */
import { button, fill, h } from "../ui/legacy.js";
import { attempt, dialog, toast } from "../ui/notices.js";
import { nameOf, who } from "../ui/words.js";

/** @param {Client} client @returns {Somebody[]} */
function others({ state, player }) {
  const seated = state.room?.players.filter((one) => !/^(house|ghost)-/.test(one.player)) ?? [];
  return [...seated, ...(state.room?.waiters ?? [])].filter((one) => one.player !== player);
}

/** @param {Client} client @param {string} [kind] */
export function peopleButton(client, kind = "") {
  return others(client).length > 0 && button("People", () => showPeople(client), kind);
}

/** @param {Client} client @param {Somebody} one */
export async function reportName(client, one) {
  const words = h(
    "p",
    {},
    "The server's operator will see the name ",
    nameOf(one),
    ", and not yours.",
  );
  if (!(await dialog("Report this name?", words, "Report"))) return;
  await attempt(client.ask("report", { player: one.player }).then(() => toast("Reported.")));
}

/** @param {Client} client @param {Somebody} one */
export async function removePlayer(client, one) {
  const isRacing = client.state.room?.state === "racing";
  const after = `${isRacing ? "Any race of theirs ends now. " : ""}They cannot take a seat here again.`;
  const warning = h("p", {}, one.bot ? "Its seat will be free." : after);
  if (await dialog(`Remove ${one.name}?`, warning, "Remove"))
    await attempt(client.ask("kick", { player: one.player }));
}

/** @param {Client} client */
async function showPeople(client) {
  const list = h("ul", "rows");
  /** @param {Somebody} one */
  function row(one) {
    const { room } = client.state;
    const hide = () =>
      attempt(client.ask("hide_name", { player: one.player, hidden: !one.hidden }));
    const powers = room?.host === client.player && [
      !room.generated_names && button(one.hidden ? "Show name" : "Hide name", hide, "chip"),
      button("Remove", () => removePlayer(client, one), "chip"),
    ];
    return h(
      "li",
      { "data-player": one.player },
      who(one, "", [], true),
      h(
        "span",
        "actions",
        powers,
        button("Report name", () => reportName(client, one), "chip"),
      ),
    );
  }
  const draw = () => fill(list, others(client).map(row));
  const open = new AbortController();
  client.listen(draw, open.signal);
  draw();
  await dialog("People", list);
  open.abort();
}
