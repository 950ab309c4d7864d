// What the result screen shows of a daily attempt.

import { buttonRow, mainButtons } from "../ui/components.js";
import { button, link } from "../ui/controls.js";
import { h, url } from "../ui/dom.js";
import { t } from "../ui/sentences.js";
import {
  clubLines,
  makeUpOffer,
  pyramid,
  shareButton,
  standingWords,
  streakStrip,
  whatOpens,
} from "./day_parts.js";
import { DayState } from "./day_state.js";
import { losingMove, theField } from "./field.js";

/** @param {PageContext} context @param {M.Room} room @returns {View} */
export function dailyResult(context, room) {
  const { client } = context;
  const state = new DayState(context, room.day);
  const mistake = losingMove(client, state);
  return () => {
    const { day, recap } = state;
    if (!day?.outcome) return buttonRow(link("daily", t("The daily challenge")));
    const isTodayPlayed = day.recent?.some((one) => one.day === day.today) ?? true;
    return h(
      "div.stack.day-result",
      h("div.day-head", pyramid(recap?.standing), h("h2", standingWords(day, recap))),
      mainButtons(
        isTodayPlayed
          ? shareButton(state)
          : button(t("Play today's deal"), () => state.play(), "primary large"),
        link(url("leaderboard", { day: day.day }), t("Leaderboard")),
      ),
      day.locked && mistake(),
      whatOpens(day),
      streakStrip(day),
      makeUpOffer(state),
      day.day === day.today && clubLines(state, client.player),
      theField(state, client.player),
      !day.locked && mistake(),
    );
  };
}
