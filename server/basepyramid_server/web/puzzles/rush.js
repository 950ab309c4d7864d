// The rush: its page, with a player's best and their clubs' tables, and the three minutes.

import { placeMark, playerLink } from "../careers/tables.js";
import { faintLine, feltPanel, figures, mainButtons, sectionWith } from "../ui/components.js";
import { button, link } from "../ui/controls.js";
import { h, redraw } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { resultsTable } from "../ui/results_table.js";
import { t } from "../ui/sentences.js";
import { every, inTurn, within } from "../ui/timers.js";
import { asTyped, clock } from "../ui/words.js";
import { showPuzzle } from "./puzzle_screen.js";

const TICK_MS = 250;
const MOST_WRONG = 3;

/** @param {PageContext} context */
export async function rushPage(context) {
  const { client } = context;
  const nextScreen = inTurn(context.signal);

  /** @param {boolean} hasJustEnded */
  async function showStanding(hasJustEnded) {
    const standing = await client.ask("puzzles");
    if (standing.rush?.is_over === false && !hasJustEnded) return next();
    nextScreen();
    const score = hasJustEnded ? standing.rush : null;
    const start = button(score ? t("Play again") : t("Start"), () => next(true), "primary");
    context.show(t("Rush"), "sheet", () => standingView(standing, score, start, client.player));
  }

  /** @returns {Promise<void>} */
  async function next(start = false) {
    const puzzle = await client.ask("rush", { start }).catch((refusal) => {
      if (refusal.code !== "wrong_state") throw refusal;
    });
    if (!puzzle?.rush) return showStanding(true);
    const [signal, before] = [nextScreen(), puzzle.rush];
    const toGo = () => before.ends_at_ms - client.connection.now();
    showPuzzle(context, signal, puzzle, {
      heading: (first) => heading(first?.rush ?? before, toGo()),
      onward: (isJudged) => isJudged && button(t("Next"), () => next(), "primary"),
      onResult: (result) => result.solved && next(),
    });
    const ticking = within(signal);
    every(TICK_MS, ticking.signal, () => {
      redraw();
      if (toGo() > 0 || !client.connection.online) return;
      ticking.abort();
      showStanding(true);
    });
  }

  await showStanding(false);
}

/** @param {M.RushScore} score @param {number} toGo */
function heading({ solved, wrong, is_over }, toGo) {
  const score = { solved, wrong, most: MOST_WRONG };
  const words = t("Solved: {solved}. Wrong: {wrong} of {most}.", score);
  const time = h("span", { role: "timer", translate: "no" }, clock(Math.max(0, toGo) + 999));
  return [h("small.eyebrow", words), " ", is_over ? t("The rush is over") : time];
}

/** @param {M.Puzzles} standing @param {M.RushScore | null} score @param {Child} start @param {string} you */
function standingView({ best_rush: best, tables }, score, start, you) {
  /** @param {M.RushTable} table */
  const clubTable = ({ name, entries }) =>
    sectionWith(
      asTyped(name),
      h("span.faint", t("This week")),
      entries.length
        ? resultsTable(t("This week"), entries, you, [
            ["#", placeMark],
            [t("Player"), (entry) => playerLink(entry, you, entries), "wide"],
            [t("Solved"), (entry) => entry.solved, "end"],
          ])
        : faintLine(t("Nobody has scored yet.")),
    );
  return [
    feltPanel(
      h("h1", score ? t("The rush is over") : t("Rush")),
      !score && h("p", t("Solve as many puzzles as you can in three minutes. Three wrong end it.")),
      score &&
        score.solved > score.to_beat &&
        h("p.honour.row", icon("star", "solid"), t("A personal best!")),
      figures([Boolean(score) && [t("Solved"), score?.solved], best > 0 && [t("Your best"), best]]),
      mainButtons(start, link("puzzles", t("Puzzles"))),
    ),
    tables.map(clubTable),
    !tables.length && link("clubs", t("Start a club, for a weekly table"), "faint centred"),
  ];
}
