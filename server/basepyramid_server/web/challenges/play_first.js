// What a lobby offers somebody who finds nobody there: their run now, which the others race later.

import { mayMissRound } from "../tournaments/attendance.js";
import { button, link } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { t } from "../ui/sentences.js";
import { everyWhileSeen } from "../ui/timers.js";
import { nameOf, scoreOf } from "../ui/words.js";
import { hasName } from "./send.js";
import { canTake, dareWords, entryOf, senderOf } from "./words.js";

const LOOK_MS = 3000;

/** @typedef {{title?: Child, words?: Child, isDue?: boolean, step: (stands: boolean) => Child}} Offer */

/**
 * @param {PageContext} context @param {AbortSignal} signal
 * @param {() => Promise<boolean>} settleName @returns {() => Offer | null}
 */
export function playFirst(context, signal, settleName) {
  const { client } = context;
  /** The room's latest challenge. @type {M.Challenge | null} */
  let last = null;
  /** @type {string | null | undefined} */
  let asked;
  async function refresh() {
    asked = client.state.room?.last_challenge;
    last = asked ? await client.lookUp("challenge", { challenge: asked }) : null;
  }
  client.listen((event) => {
    const isNews =
      event?.type === "challenge_news" && event.challenge === asked && !document.hidden;
    if (isNews || event?.type === "welcome" || client.state.room?.last_challenge !== asked)
      refresh();
  }, signal);
  everyWhileSeen(LOOK_MS, signal, () => last?.total === 0 && refresh()); // it is being run
  refresh();

  async function play() {
    if (!(await settleName()) || !(await hasName(context))) return;
    if (last?.attempt === "running" || (await mayMissRound(client))) await client.ask("race_later");
  }
  /** @param {Child} label @returns {Offer["step"]} */
  const playing = (label) => (stands) => button(label, play, { class: stands && "primary large" });

  return () => {
    const { state, player, connection } = client;
    const now = connection.now();
    const sent = last && last.sender !== player && entryOf(last, last.sender);
    const page = `c/${last?.challenge}`;
    if (!state.can("race_later")) {
      const isWaiting = last && sent && canTake(last, now);
      return isWaiting ? { step: () => link(page, t("Race the run that waits"), "chip") } : null;
    }
    if (last?.attempt === "running")
      return { words: t("Your clock is running."), isDue: true, step: playing(t("Resume")) };
    if (last && canTake(last, now) && (sent || last.sender_is_playing)) {
      return {
        title: t("{name} challenges you", { name: nameOf(senderOf(last)) }),
        words: [sent && h("b.good", scoreOf(sent), ". "), dareWords(last)],
        isDue: true,
        step: playing(t("Start")),
      };
    }
    if (last?.attempt === "finished" && last.total === 1 && now < last.closes_at_ms) {
      const words = t("Whoever opens your link races this run. You will be told how they did.");
      return { title: t("Your run waits"), words, step: () => link(page, t("Your run")) };
    }
    const hasBots = state.room?.players.some((one) => one.house);
    const isInvited = state.room?.host !== player || Boolean(state.room.last_race);
    const offer = playing([icon("clock"), t("Play now, they race you later")]);
    const isDue = !hasBots && isInvited;
    const alone = t("Nobody else is here. They will be told when you have run.");
    return {
      words: isDue && !state.me?.ready && alone,
      isDue,
      step: (stands) => [
        offer(stands),
        last?.attempt === "finished" && link(page, t("Last result"), "chip"),
      ],
    };
  };
}
