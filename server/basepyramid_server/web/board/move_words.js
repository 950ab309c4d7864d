// A move, as advice.

import { t } from "../ui/sentences.js";
import { cardName } from "../ui/words.js";

/** @param {{action: string, cards?: string[]}} move */
export function moveWords({ action, cards = [] }) {
  const [card, other] = cards.map(cardName);
  if (action === "pair") return t("Pair the {card} with the {other}.", { card, other });
  return action === "draw" ? t("Draw.") : t("Recycle the waste.");
}
