// A puzzle on the screen, in a lesson's frame, and the page that serves one after another.

import { isRed } from "../board/card_art.js";
import { focusOnNextStep, LessonTable } from "../learn/lesson_table.js";
import { button, iconButton, link } from "../ui/controls.js";
import { h, redraw } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { toast } from "../ui/notices.js";
import { t } from "../ui/sentences.js";
import { sound } from "../ui/sounds.js";
import { inTurn } from "../ui/timers.js";
import { cardName, rank, signed } from "../ui/words.js";
import { PuzzleRun } from "./puzzle_run.js";

/** @type {Record<string, string>} */
const SUITS = { C: "♣", D: "♦", H: "♥", S: "♠" };

/** @param {PageContext} context */
export async function puzzlesPage(context) {
  const { client, query } = context;
  const reason = /** @type {"stranded" | null} */ (query.get("reason")); // the server checks it
  const nextScreen = inTurn(context.signal);

  async function next() {
    const puzzle = await client.ask("puzzle", { reason });
    showPuzzle(context, nextScreen(), puzzle, {
      heading: (first) => heading(puzzle, first),
      aside: link("rush", [icon("bolt"), t("Rush")], "chip"),
      onward: (isJudged) =>
        isJudged ? button(t("Next"), next, "primary") : button(t("Skip"), next),
    });
  }
  await next();
}

/** @param {M.Puzzle} puzzle @param {M.PuzzleResult} [first] */
function heading(puzzle, first) {
  const [rating, change] = [first?.rating ?? puzzle.rating, first?.rating_change];
  const level = [t("Your rating: {rating}", { rating }), change ? ` (${signed(change)})` : null];
  const title = puzzle.own ? t("From a game you lost") : t("Puzzles");
  return [h("small.eyebrow", level), " ", title];
}

/**
 * @param {PageContext} context @param {AbortSignal} signal @param {M.Puzzle} puzzle
 * @param {object} frame
 * @param {(first?: M.PuzzleResult) => Child} frame.heading
 * @param {Child} [frame.aside]
 * @param {(isJudged: boolean) => Child} frame.onward The way to the next puzzle.
 * @param {(result: M.PuzzleResult) => unknown} [frame.onResult]
 */
export function showPuzzle(context, signal, puzzle, { heading, aside, onward, onResult }) {
  const run = new PuzzleRun(puzzle, submit);
  const table = new LessonTable(run, false, redraw, signal);

  /** @param {Move[]} moves */
  async function submit(moves) {
    const answer = { puzzle: puzzle.puzzle, moves };
    const result = await context.client.ask("solve_puzzle", answer).catch((refusal) => {
      toast(refusal.message);
    });
    if (signal.aborted) return;
    if (!result) return tryAgain();
    run.hear(result);
    sound(result.solved ? "ahead" : "behind");
    table.show();
    focusOnNextStep();
    await onResult?.(result);
  }

  function tryAgain() {
    run.restart();
    table.show();
  }

  const footer = () => [
    run.state === "lost" && button(t("Try again"), tryAgain),
    (run.state === "playing" && table.message()) || onward(Boolean(run.firstResult)),
  ];
  context.show(t("Puzzles"), "game", () =>
    h(
      "div.lesson.puzzle",
      { "data-kind": puzzle.kind, "data-state": run.state },
      h(
        "div.lesson-top.actions",
        iconButton("back", t("Home"), () => context.go("")),
        h("h1", heading(run.firstResult)),
        run.advice && iconButton("hint", t("Hint"), () => table.hint()),
        aside,
      ),
      h("p.coaching", { role: "status" }, run.result?.summary ?? puzzle.question),
      h("div.lesson-field", table.element),
      buriedCards(run.board),
      h("div.lesson-foot.row", footer()),
    ),
  );
  table.show();
}

/** The whole stock and waste, each from its top. @param {import("../net/board.js").KnownBoard} board */
function buriedCards({ seen }) {
  /** @param {string} card */
  function chip(card) {
    const traits = { class: isRed(card) && "red", role: "img", "aria-label": cardName(card) };
    return h("span", { ...traits, key: card, translate: "no" }, rank(card), SUITS[card[1]]);
  }
  /** @type {(title: string, cards: (string | null)[]) => Child} */
  const pile = (title, cards) =>
    cards.length > 0 && [h("b", title), cards.map((card) => card && chip(card))];
  const waste = [...seen.waste[0]].reverse();
  return h("p.buried.centred-row", pile(t("Stock"), seen.stock), pile(t("Waste"), waste));
}
