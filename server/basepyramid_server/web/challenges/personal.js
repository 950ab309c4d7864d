// Challenging one person, and refusing their challenges.

import { recordWords } from "../careers/pursuits.js";
import { mayLeaveRoom, roomPath } from "../rooms/room_actions.js";
import { avatar } from "../ui/avatars.js";
import { listRow, rowWords, section } from "../ui/components.js";
import { button, link } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { agreesTo, toast } from "../ui/notices.js";
import { t } from "../ui/sentences.js";
import { nameOf } from "../ui/words.js";
import { hasName } from "./send.js";

const RIVALS_ON_HOME = 3;

/** Starts your run of a fresh deal, which they race later. @param {PageContext} context @param {string} player @param {string} [kind] @param {Child} [label] */
export function challengePersonButton(context, player, kind = "chip", label = t("Challenge")) {
  const { client } = context;
  async function send() {
    if (!(await hasName(context)) || !(await mayLeaveRoom(client))) return;
    await client.ask("send_challenge", { player });
    context.go(roomPath(client));
  }
  return button(label, send, { class: kind, key: `challenge ${player}` });
}

/** For a result's people who are no longer here to ask for a rematch. @param {PageContext} context @param {M.Room} raced @param {M.Result} result */
export function challengeRivalsButtons(context, raced, { standings }) {
  const { state, player } = context.client;
  const rivals = standings.filter(
    (line) => line.player !== player && !line.hidden && !line.bot && (!line.house || raced.apart),
  );
  if (!standings.some((line) => line.player === player)) return null;
  if (raced.apart)
    return rivals.map((one) => challengePersonButton(context, one.player, "", t("Rematch")));
  const here = state.room?.players.filter((one) => !one.gone).map((one) => one.player) ?? [];
  return rivals
    .filter((one) => !here.includes(one.player) || state.presence.away.includes(one.player))
    .slice(0, 2)
    .map((one) =>
      challengePersonButton(context, one.player, "", t("Challenge {name}", { name: nameOf(one) })),
    );
}

/** The people whom you have raced most lately. @param {PageContext} context @param {M.Profile | null} profile Your own. */
export function rivalsOnHome(context, profile) {
  const rivals = (profile?.rivals ?? []).filter((one) => !one.hidden).slice(0, RIVALS_ON_HOME);
  const rows = rivals.map((one) => {
    const words = rowWords(nameOf(one), recordWords(one.versus));
    const profileLink = link(`profile/${one.player}`, [avatar(one), words], "plain");
    return listRow(one.player, profileLink, challengePersonButton(context, one.player));
  });
  return rows.length > 0 && section(t("Rivals"), h("ul.rows.news-rows", rows));
}

/** @param {Client} client @param {M.Profile} profile Another's. */
export function muteButton(client, profile) {
  async function flip() {
    await client.ask("mute", { player: profile.player, muted: !profile.muted });
    profile.muted = !profile.muted;
    if (profile.muted) toast(t("{name} can no longer challenge you.", { name: nameOf(profile) }));
  }
  const label = profile.muted ? t("Unmute") : t("Mute");
  return (profile.can_challenge || profile.muted) && button(label, flip, "chip");
}

/** For a challenge that waits for you. @param {PageContext} context @param {M.Challenge} challenge @param {Child} name Its sender's. */
export function declineButtons(context, { challenge, generated_names }, name) {
  /** @param {boolean} mute */
  async function decline(mute) {
    const words = t(
      "{name} will not be able to challenge you. You can undo that on their profile.",
      { name },
    );
    if (mute && !(await agreesTo(t("Mute {name}?", { name }), words, t("Mute")))) return;
    await context.client.ask("decline_challenge", { challenge, mute });
    context.go("");
  }
  return h(
    "div.centred-row.last",
    button(t("Decline"), () => decline(false), "chip"),
    !generated_names && button(t("Decline and mute"), () => decline(true), "chip"),
  );
}
