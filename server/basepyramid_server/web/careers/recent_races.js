// A profile's latest races, each with its rival and a way to look at it again.

import { whenWords } from "../daily/dates.js";
import { buttonRow, listRow, rowList, rowWords, section } from "../ui/components.js";
import { link, more } from "../ui/controls.js";
import { url } from "../ui/dom.js";
import { t } from "../ui/sentences.js";
import { dayName, nameOf, scoreOf, signed } from "../ui/words.js";

const AT_FIRST = 5;

/** @param {M.Outcome} race */
function title({ kind, rival, place, players, unranked }) {
  if (kind === "daily")
    return unranked === "made_up" ? t("Daily challenge, made up") : t("Daily challenge");
  if (kind === "tournament") return t("Tournament round");
  if (rival && players === 2) {
    const name = nameOf(rival);
    if (rival.place === place) return t("Tied with {name}", { name });
    return place === 1 ? t("Beat {name}", { name }) : t("Lost to {name}", { name });
  }
  if (rival && place > 1)
    return t("#{place} of {players}, behind {name}", { place, players, name: nameOf(rival) });
  if (players > 1) return t("#{place} of {players}", { place, players });
  return { challenge: t("Challenge"), quick: t("Quick match") }[kind] ?? t("Practice");
}

/** @param {M.Profile} profile @param {Client} client */
export function recentRaces({ recent, player, today }, client) {
  /** @param {M.Outcome} one */
  function row(one) {
    const { race, left, rating_change: change, unranked } = one;
    const isLocked = one.day === today && player !== client.player; // a clubmate has only its replay
    const facts = [
      scoreOf(one),
      change !== null && t("rating {change}", { change: signed(change) }),
      unranked && unranked !== "made_up" && t("unranked"),
      one.kind === "daily" && one.day && today
        ? dayName(one.day, today)
        : whenWords(one.started_at_ms, client.connection.now()),
    ];
    const ways = race && [
      left > 0 && !isLocked && link(url(`review/${race}`, { player }), t("Review"), "chip"),
      link(`replay/${race}`, t("Replay"), "chip"),
      player !== client.player && link(url("ghost", { race, player }), t("Race it"), "chip"),
    ];
    const words = rowWords(title(one), facts.filter(Boolean).join(" · "));
    return listRow(`${race}-${one.started_at_ms}`, words, ways && buttonRow(ways));
  }
  const [latest, earlier] = [recent.slice(0, AT_FIRST), recent.slice(AT_FIRST)];
  const rest = earlier.length > 0 && more(t("Earlier races"), rowList(earlier.map(row)));
  return latest.length > 0 && section(t("Recent races"), rowList(latest.map(row)), rest);
}
