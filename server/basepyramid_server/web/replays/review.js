// The move that lost a run, marked on its board, and then a win to step through unless
// the deal still counts.

import { BoardView } from "../board/board_view.js";
import { apply } from "../net/board.js";
import { drills } from "../puzzles/drills.js";
import { mainButtons, notice, smallPrint } from "../ui/components.js";
import { button, iconButton, link } from "../ui/controls.js";
import { h, url } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { t } from "../ui/sentences.js";
import { moveWords } from "../ui/words.js";

/** The step before the win's first, at which the losing move is shown. */
const MISTAKE = -1;

/** @param {PageContext} context */
export async function reviewPage(context) {
  const thinking = notice("hint", t("Thinking…"), t("The solver is going through the game."));
  context.show(t("Review"), "sheet", thinking);
  const asked = { race: context.name, player: context.query.get("player") };
  const review = await context.client.ask("review", asked);
  const { race, player, board, line, verdict, mistake, withheld } = review;
  const replay = link(`replay/${race}`, t("Watch the replay"));
  /** @param {string} label @param {M.RecordedMove[]} stepped The moves of the win that are on show. */
  function again(label, stepped = []) {
    const moves = stepped.map(({ action, cards }) => cards.join(" ") || action).join();
    const path = url("retry", { race, player, seq: board.seq, moves });
    return h("a.button.primary", { href: path }, withheld ? t("Try again, with no help") : label);
  }
  if (!line.length && !mistake) {
    const picture = verdict === "cleared" ? "trophy" : "cards";
    const title = t("No losing move to show");
    const steps = [again(t("Play this deal")), replay];
    return context.show(t("Review"), "sheet", notice(picture, title, review.summary, steps));
  }
  const { table, stepper, stepped } = walkThrough(review, context.signal);
  context.show(t("Review"), "spread", () => [
    h(
      "section.box.felt.review.centred",
      h("h1", review.headline || review.summary),
      table,
      h("div.review-step.centred-row", { role: "status" }, stepper()),
      mainButtons(again(t("Try again from here"), stepped()), drills(review.reason_kind)),
      withheld && smallPrint(withheld),
    ),
    h("div.stack.tight.centred.faint.small-print", footnotes(review), replay),
  ]);
}

/** Gives the board, and a view of the words and buttons that step it. @param {M.Review} review @param {AbortSignal} signal */
function walkThrough({ board, line, mistake, reason, reason_cards: blamed = [] }, signal) {
  const view = new BoardView();
  const first = mistake ? MISTAKE : 0;
  let at = first;

  /** @param {number} by */
  function step(by) {
    if (line.length) at = Math.min(Math.max(first, at + by), line.length);
    view.show(line.slice(0, Math.max(0, at)).reduce(apply, board));
    view.markMove("advised", line[at]);
    view.markMove("mistaken", at === MISTAKE ? mistake : null);
    view.markCards("needed", at === MISTAKE ? blamed : []);
  }

  function words() {
    if (at === MISTAKE)
      return reason ?? t("After that move, the board could no longer be cleared.");
    if (at === line.length) return t("Cleared.");
    const place = t("To win, {number} of {count}", { number: at + 1, count: line.length });
    return [h("small.eyebrow", place), " ", moveWords(line[at])];
  }

  function stepper() {
    if (!line.length) return h("p", words());
    const fast = (/** @type {boolean} */ isAtEnd) => ({
      "data-repeats": true,
      "aria-disabled": String(isAtEnd),
    });
    return [
      at !== MISTAKE && iconButton("back", t("Previous move"), () => step(-1), fast(at === first)),
      h("p", words()),
      at === MISTAKE
        ? button([t("See the win"), icon("next")], () => step(1), { key: "next" })
        : iconButton("next", t("Next move"), () => step(1), fast(at === line.length)),
    ];
  }

  /** @param {KeyboardEvent} event */
  const press = (event) => event.altKey || step({ ArrowLeft: -1, ArrowRight: 1 }[event.key] ?? 0);
  addEventListener("keydown", press, { signal });
  step(0);
  // A cleared board leaves nothing to try, so its last move is left to make.
  const stepped = () => line.slice(0, Math.max(0, Math.min(at, line.length - 1)));
  return { table: view.element, stepper, stepped };
}

/** @param {M.Review} review */
function footnotes({ luck, lifelines: count = 0 }) {
  const lines = [
    luck > 0 &&
      t("It was partly luck: that move wins in {luck}% of the orders of the stock not yet seen.", {
        luck,
      }),
    count > 0 &&
      t(
        "A lifeline took back some moves, which are left out.",
        "{count} lifelines took back some moves, which are left out.",
        { count },
      ),
  ];
  return lines.map((words) => words && h("p", words));
}
