// Choosing a bot to race, or a game to practise.

import { offerToLearn } from "../board/rules.js";
/** @import { PageContext } from "../app/router.js" */
import { recall, remember } from "../net/saved.js";
import { CHOICES } from "../room/options.js";
import { Menus } from "../ui/choices.js";
import { button, fill, h, link, url } from "../ui/legacy.js";
import { capital } from "../ui/words.js";
import { LEVELS } from "../variants.js";

/** @param {PageContext} context */
export async function botsPage(context) {
  const { bots = [], next_bot: suggested } = await context.client.ask("profile");
  const [first, list] = [h("div", "actions next"), h("div", "choices")];
  const chosen = { lifelines: 0 };
  const menus = new Menus({ lifelines: CHOICES.lifelines }, chosen, () => {
    const path = (/** @type {string} */ level) => url("bot", { level, ...chosen });
    const rows = Object.entries(LEVELS).map(([level, { summary }]) => {
      const { wins = 0, losses = 0 } = bots.find((one) => one.level === level) ?? {};
      const record = wins + losses > 0 && ` You have won ${wins} and lost ${losses}.`;
      const label = [h("b", {}, capital(level)), " ", h("small", {}, summary(), record)];
      return link(path(level), label, "tile brief");
    });
    fill(list, rows);
    fill(first, suggested && link(path(suggested), `Race ${capital(suggested)}`, "button primary"));
  });
  context.show(
    "Race a bot",
    "sheet",
    h("h1", {}, "Race a bot"),
    offerToLearn("bots"),
    h(
      "section",
      "box centred",
      first,
      h("p", "faint", "Win, and the next one up is suggested."),
      h("div", "options", menus.elements),
    ),
    list,
  );
}

/** @param {PageContext} context */
export function practisePage(context) {
  const menus = new Menus(
    {
      variant: CHOICES.variant,
      grade: (chosen) => CHOICES.grade({ ...chosen, deal: "server" }),
      lifelines: CHOICES.lifelines,
      warn: () => ({
        label: "When it is lost",
        values: [
          [false, "say nothing"],
          [true, "warn me"],
        ],
      }),
    },
    { ...lastChosen(), warn: recall("warn") === "yes" },
  );
  function start() {
    const { warn, ...options } = menus.answers;
    remember("warn", warn ? "yes" : null);
    remember("practice", JSON.stringify(options));
    context.go(url("practice", options));
  }
  context.show(
    "Practise alone",
    "sheet",
    h("h1", {}, "Practise alone"),
    offerToLearn("practise"),
    h(
      "section",
      "box",
      h("div", "options", menus.elements, button("Start", start, "primary across")),
      h("p", "faint", "A run with a hint, an undo, the warning or lifelines sets no best time."),
    ),
  );
}

function lastChosen() {
  const {
    variant = "base",
    grade = "easy",
    lifelines = 0,
  } = JSON.parse(recall("practice") ?? "{}");
  return { variant, grade, lifelines };
}
