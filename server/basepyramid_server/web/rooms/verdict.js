// How a race came out: the headline, and the standings.

import { avatar } from "../ui/avatars.js";
import { notedWords } from "../ui/components.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { resultsTable, scoreColumns } from "../ui/results_table.js";
import { t } from "../ui/sentences.js";
import { nameOf, raceTime, signed, statusWord, who } from "../ui/words.js";
import { headline, outcomeWords, seriesWords } from "./room_words.js";

/** The felt that leads a result. @param {M.Result} result @param {string} you @param {Child[]} children What follows its words. */
export function verdict(result, you, ...children) {
  const { standings } = result;
  const [first, second] = standings;
  const mine = standings.find((line) => line.player === you);
  const isWon = mine?.place === 1 && (second ? second.place > 1 : !mine.left);
  const ifNotWon = second?.place > 1 ? avatar(first, standings) : icon("cards");
  const series = seriesWords(result, you);
  return h(
    "section.box.felt.centred.verdict",
    { class: isWon && "won" },
    h("span.emblem", isWon ? icon("trophy") : ifNotWon),
    h("h1", headline(standings, you)),
    mine && h("p", ownWords(mine, standings)),
    series && h("p.good", { class: result.series_winner && "big" }, series),
    children,
  );
}

/** @param {M.Standing} mine @param {M.Standing[]} standings */
function ownWords({ status, left, ms, forfeit }, standings) {
  if (forfeit === "removed") return t("The host removed you from this race.");
  if (standings.length === 1) return outcomeWords(status);
  if (forfeit) return t("You gave up before your first move, which forfeits a rated race.");
  if (!left) return t("You cleared the board in {time}.", { time: raceTime(ms) });
  const quitter = standings.find((line) => line.forfeit === "no_move");
  if (quitter) return t("{name} gave up before their first move.", { name: nameOf(quitter) });
  const rest = t("{count} card was left.", "{count} cards were left.", { count: left });
  return [outcomeWords(status), " ", rest];
}

/** @param {M.Standing[]} standings @param {string} you */
export function standingsTable(standings, you) {
  const isRated = standings.some((line) => line.rating);
  /** @param {M.Standing} line */
  function player(line) {
    const count = line.lifelines_spent ?? 0;
    const status = line.forfeit
      ? { removed: t("removed"), no_move: t("forfeited") }[line.forfeit]
      : statusWord(line.status);
    const note = count
      ? t("{status}, {count} lifeline", "{status}, {count} lifelines", { status, count })
      : status;
    return h("div.named", avatar(line, standings), notedWords(who(line, you, standings), note));
  }
  const rating = (/** @type {M.Standing} */ line) => [
    h("div", line.rating),
    h("small", signed(line.rating_change ?? 0)),
  ];
  const hasWins = !isRated && standings.length > 1 && standings.some((line) => line.wins);
  return resultsTable(t("Standings"), standings, you, [
    ["#", (line) => line.place],
    [t("Player"), player, "wide"],
    ...scoreColumns(),
    isRated && [t("Rating"), rating, "end"],
    hasWins && [t("Wins"), (line) => line.wins, "end"],
  ]);
}
