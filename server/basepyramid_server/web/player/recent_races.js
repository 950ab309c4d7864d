// A profile's latest races, each with its rival and a way to look at it again.

/** @import * as M from "../messages.js" */
/** @import { Client } from "../net/client.js" */
import { whenWords } from "../daily/dates.js";
import { runWords } from "../daily/day_parts.js";
import { section } from "../ui/components.js";
import { link, more } from "../ui/controls.js";
import { h, url } from "../ui/dom.js";
import { t } from "../ui/sentences.js";
import { nameOf, signed } from "../ui/words.js";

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

/** @typedef {{day: string, hasReplay: boolean}} LockedDay */

/** Finds whether another player's run of today's deal is kept from this one. A clubmate who has played it can still replay it. @param {M.Profile} profile @param {Client} client @returns {Promise<LockedDay | null>} */
export async function lockedDayOf({ recent, player, today }, client) {
  if (player === client.player || !recent.some((one) => one.day === today)) return null;
  const { day, locked, attempt } = await client.ask("day");
  if (!locked) return null;
  const clubs = attempt === "finished" ? (await client.ask("clubs")).clubs : [];
  return {
    day,
    hasReplay: clubs.some(({ members }) => members.some((one) => one.player === player)),
  };
}

/** @param {M.Profile} profile @param {Client} client @param {LockedDay | null} locked */
export function recentRaces({ recent, player }, client, locked) {
  /** @param {M.Outcome} one */
  function row(one) {
    const { race, left, rating_change: change, unranked } = one;
    const isLocked = one.day === locked?.day;
    const facts = [
      runWords(one),
      change !== null && t("rating {change}", { change: signed(change) }),
      unranked && unranked !== "made_up" && t("unranked"),
      whenWords(one.started_at_ms, client.connection.now()),
    ];
    return h(
      "li",
      { key: `${race}-${one.started_at_ms}` },
      h(
        "span",
        "row-words",
        h("b", {}, title(one)),
        h("small", "faint", facts.filter(Boolean).join(" · ")),
      ),
      race &&
        (!isLocked || locked?.hasReplay) &&
        h(
          "span",
          "actions",
          left > 0 && !isLocked && link(url(`review/${race}`, { player }), t("Review"), "chip"),
          link(`replay/${race}`, t("Replay"), "chip"),
          player !== client.player && link(url("ghost", { race, player }), t("Race it"), "chip"),
        ),
    );
  }
  const [latest, earlier] = [recent.slice(0, AT_FIRST), recent.slice(AT_FIRST)];
  return (
    latest.length > 0 &&
    section(
      t("Recent races"),
      null,
      h("ul", "rows", latest.map(row)),
      earlier.length > 0 && more(t("Earlier races"), h("ul", "rows", earlier.map(row))),
    )
  );
}
