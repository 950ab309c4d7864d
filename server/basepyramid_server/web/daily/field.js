// How a run compares with the day's field, and the move that beat the player, or the most players.

/** @import { DayState } from "./day_state.js" */
import { fan } from "../board/card_art.js";
import { beatenWords, entriesTable } from "../careers/tables.js";
import { bar, buttonRow, faintLine, stacked, tightStack } from "../ui/components.js";
import { link } from "../ui/controls.js";
import { h, redraw } from "../ui/dom.js";
import { t } from "../ui/sentences.js";
import { cardName, clock } from "../ui/words.js";

/** @param {M.Band} band @param {M.Band | undefined} before */
function bandWords({ left, ms }, before) {
  if (left) return t("{least}–{most} left", { least: (before?.left ?? 0) + 1, most: left });
  return ms ? t("Under {time}", { time: clock(ms + 1) }) : t("Slower clears");
}

/** A small field by name, and a larger one as a chart. @param {DayState} state @param {string} you */
export function theField({ day, recap }, you) {
  const { entries = [], bands = [] } = recap ?? {};
  if (entries.some((one) => one.player !== you))
    return entriesTable(t("Everyone who played"), entries, you);
  if (!day || !bands.length) return null;
  const most = Math.max(...bands.map((band) => band.players));
  const row = (/** @type {M.Band} */ band, /** @type {number} */ at) =>
    h(
      "li",
      { class: band.mine && "mine" },
      h("span", bandWords(band, bands[at - 1])),
      bar(band.players / most),
      h("span.end", band.players),
      h("span", band.mine && h("small.role", t("you"))),
    );
  const { cleared, total } = day;
  const clears = cleared
    ? t("{cleared} of {total} cleared it.", { cleared, total })
    : t("Nobody has cleared it.");
  const traits = { class: "bands", "aria-label": t("How many players had each result") };
  return stacked(h("p", clears, " ", beatenWords(day.beaten)), h("ul", traits, bands.map(row)));
}

/** @param {M.Trap} trap */
function trapMoveWords({ move, passed }) {
  const [first, second] = (move?.cards ?? []).map(cardName);
  if (first) return t("Pairing the {first} with the {second}", { first, second });
  return passed
    ? t("Drawing past the {card}", { card: cardName(passed) })
    : t("Recycling too soon");
}

/** @param {M.Trap} trap @param {Child} [aside] */
export function trapWords(trap, aside) {
  const { reviewed, lost } = trap;
  const values = { count: trap.races.length, reviewed };
  const toll =
    reviewed < lost
      ? t("It lost {count} of the {reviewed} games that we checked.", values)
      : t("It lost the game for {count} player.", "It lost the game for {count} players.", values);
  return [
    h("p.eyebrow", t("The costliest move")),
    h("b", trapMoveWords(trap)),
    faintLine(toll, " ", aside),
  ];
}

/** The field's costliest move. While the deal still counts, it is the player's own losing move. @param {Client} client @param {DayState} state @returns {View} */
export function losingMove(client, state) {
  const own = ownMistake(client);
  const trap = theTrap(client, own);
  return () => {
    const { day } = state;
    if (day?.attempt !== "finished") return null;
    return day.locked ? own(day) : trap(day);
  };
}

/** @param {readonly string[]} cards @param {Child} words @param {string} race Whose review says why. */
function moveCard(cards, words, race) {
  const why = buttonRow(link(`review/${race}`, t("See why"), "chip"));
  return h("div.day-trap.centred-row", cards.length > 0 && fan([...cards]), tightStack(words, why));
}

/** @param {Client} client @returns {(day: M.Day) => Child} */
function ownMistake(client) {
  /** @type {M.Review | null | undefined} */
  let review;
  let askedFor = "";
  /** @param {string} race */
  async function ask(race) {
    askedFor = race;
    review = await client.lookUp("review", { race });
    redraw();
  }
  return ({ outcome }) => {
    if (!outcome?.race || !outcome.left) return null;
    if (askedFor !== outcome.race) ask(outcome.race);
    if (review?.race !== outcome.race || !review.mistake) return null;
    return moveCard(review.mistake.cards, h("b", review.headline), review.race);
  };
}

/**
 * Asks the solver at first, and again when more have lost.
 * @param {Client} client @param {(day: M.Day) => Child} otherwise If no move caught two players.
 * @returns {(day: M.Day) => Child}
 */
function theTrap(client, otherwise) {
  /** @type {M.Trap | undefined} */
  let trap;
  let askedFor = "";
  /** @param {M.Day} day */
  async function ask({ day, total, cleared }) {
    const question = `${day} ${total - (cleared ?? 0)}`;
    if (question === askedFor || total === cleared) return;
    askedFor = question;
    trap = await client.ask("trap", { day }).catch(() => trap); // the page is whole without it
    redraw();
  }
  return (day) => {
    ask(day);
    if (trap?.day !== day.day) return null;
    if (!trap.move || trap.races.length < 2) return otherwise(day);
    const { races, move, passed } = trap;
    const own = races.find((race) => race === day.outcome?.race);
    const words = trapWords(trap, own && t("It caught you."));
    const cards = move.cards.length ? move.cards : [passed ?? ""];
    return moveCard(cards, words, own ?? races[0]);
  };
}
