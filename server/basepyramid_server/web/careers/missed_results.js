// Shows a player the result of each race that they ran, once, if its own screen did not.

import { headline, sentences, seriesWords } from "../rooms/room_words.js";
import { standingsTable, verdict } from "../rooms/verdict.js";
import { buttonRow } from "../ui/components.js";
import { button, link } from "../ui/controls.js";
import { redraw } from "../ui/dom.js";
import { dialog } from "../ui/notices.js";
import { t } from "../ui/sentences.js";
import { signed } from "../ui/words.js";

/** @param {Client} client @param {() => boolean} isInRoomPage @returns {import("../app/banner.js").News} */
export function missedResults(client, isInRoomPage) {
  /** By race, oldest first. @type {Map<string, Partial<M.Unseen>>} */
  const waiting = new Map();
  /** The races that the server has been told were seen. @type {Set<string>} */
  const seen = new Set();

  async function ask() {
    const { results = [] } = (await client.lookUp("results")) ?? {};
    for (const one of results) {
      const { race } = one.outcome;
      if (race && !seen.has(race)) waiting.set(race, one);
    }
  }
  client.listen((event) => {
    if (event?.type === "welcome" || event?.type === "race_over") ask();
    if (event?.type !== "result" || client.state.room?.tournament || seen.has(event.race)) return;
    if (event.standings.some((line) => line.player === client.player))
      waiting.set(event.race, { result: event });
  });
  addEventListener("visibilitychange", () => {
    if (!document.hidden) ask();
    redraw();
  });

  /** @param {string} race */
  function markSeen(race) {
    if (document.hidden || seen.has(race)) return;
    seen.add(race);
    client.ask("result_seen", { race }).catch(() => seen.delete(race));
  }

  return () => {
    const onScreen = isInRoomPage() && client.state.result?.race;
    if (onScreen && waiting.has(onScreen) && !document.hidden) {
      markSeen(onScreen);
      waiting.delete(onScreen);
    }
    const [race, { result, outcome } = {}] = [...waiting].find(([id]) => id !== onScreen) ?? [];
    if (!race) return null;
    markSeen(race);
    function close() {
      waiting.delete(String(race));
      ask();
    }
    if (!result) return [outcome && outcomeWords(outcome), button(t("OK"), close)];
    const open = () => {
      close();
      return showResult(client, result);
    };
    const words = summary(result, client.player, Boolean(onScreen));
    return [words, button(t("See it"), open), button(t("OK"), close)];
  };
}

/** @param {M.Result} result @param {string} you @param {boolean} isAboveAnother */
function summary(result, you, isAboveAnother) {
  const { rating_change: change, ghost } =
    result.standings.find((line) => line.player === you) ?? {};
  const values = { result: headline(result.standings, you) };
  const news = isAboveAnother
    ? t("An earlier race: {result}", values)
    : t("Your race is over: {result}", values);
  return sentences(
    ghost ? t("Your waiting run found a rival: {result}", values) : news,
    (result.series || typeof change === "number") && "·",
    seriesWords(result, you),
    typeof change === "number" && t("Rating {change}.", { change: signed(change) }),
  );
}

/** For a race whose replay has expired. @param {M.Outcome} outcome */
function outcomeWords({ place, players, left }) {
  if (players > 1)
    return t("Your race is over: you came #{place} of {players}.", { place, players });
  return t(
    "Your race is over, with {count} card left.",
    "Your race is over, with {count} cards left.",
    { count: left },
  );
}

/** @param {Client} client @param {M.Result} result */
function showResult({ player }, result) {
  const isStuck = result.standings.some((line) => line.player === player && line.left);
  return dialog(t("Result"), [
    verdict(result, player),
    standingsTable(result.standings, player),
    buttonRow(
      isStuck && link(`review/${result.race}`, t("Review"), "chip"),
      link(`replay/${result.race}`, t("Replay"), "chip"),
    ),
  ]);
}
