// Where a run was lost, and a winning line to step through.

import { BoardView } from "../board/board_view.js";
/** @import { PageContext } from "../app/router.js" */
import { apply } from "../net/board.js";
import { button, fill, h, link, url } from "../ui/legacy.js";
import { cardName } from "../ui/words.js";

/** @param {PageContext} context */
export async function reviewPage(context) {
  const { client, signal } = context;
  context.show("Review", "sheet", h("section", "box centred", h("h1", {}, "Thinking…")));
  const asked = { race: context.name, player: context.query.get("player") };
  const { race, player, summary, board, line, verdict, mistake } = await client.ask(
    "review",
    asked,
  );
  const [table, next] = [new BoardView(), h("p", { role: "status" })];
  const key = h(
    "p",
    "key",
    h("span", "mistaken", "The losing move"),
    h("span", "advised", "A winning one"),
  );
  let made = 0;

  /** @param {number} by */
  function step(by) {
    made = Math.min(Math.max(0, made + by), line.length);
    const move = line[made];
    table.show(line.slice(0, made).reduce(apply, board));
    table.markMove("advised", move);
    table.markMove("mistaken", made ? null : mistake);
    key.hidden = !mistake || made > 0;
    const words = move ? move.cards.map(cardName).join(" + ") || move.action : "";
    fill(next, move ? `To win, ${made + 1} of ${line.length}: ${words}` : "Cleared.");
  }

  const again = link(
    url("retry", { race, player, seq: board.seq }),
    line.length ? "Try again from here" : "Try again",
    "button primary",
  );
  const steps = h(
    "div",
    "between",
    button("‹", () => step(-1), { "aria-label": "Previous move" }),
    next,
    button("›", () => step(1), { "aria-label": "Next move" }),
  );
  context.show(
    "Review",
    "sheet",
    h(
      "section",
      "box final",
      h("h1", {}, verdict === "mistake" ? "The move that lost it" : "Review"),
      line.length > 0 && [table.element, key, steps],
      h("p", {}, summary),
      h("div", "actions", again, link(`replay/${race}`, "Replay")),
    ),
  );
  step(0);
  /** @param {KeyboardEvent} event */
  const press = (event) => event.altKey || step({ ArrowLeft: -1, ArrowRight: 1 }[event.key] ?? 0);
  addEventListener("keydown", press, { signal });
}
