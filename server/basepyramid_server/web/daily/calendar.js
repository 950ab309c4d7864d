// The calendar of past days.

import { faintLine, feltPanel, figures, panel, stacked } from "../ui/components.js";
import { iconButton } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { t } from "../ui/sentences.js";
import { DAY_MS, dayOf, shiftDay } from "../ui/words.js";
import { dateWords } from "./dates.js";
import { dayLink } from "./day_views.js";

const DAYS_OPEN = 366;
const A_MONDAY = "2024-01-01";

/** One month at a time. Each day leads to its page. @param {M.Profile} profile @param {string} today @returns {View} */
export function calendar({ days = [] }, today) {
  const played = new Map(days.map((one) => [one.day, one]));
  const earliest = shiftDay(today, -DAYS_OPEN);
  const [year, thisMonth] = today.split("-").map(Number);
  /** From January of this year, so it can be negative. */
  let month = thisMonth - 1;
  const weekdays = Array.from({ length: 7 }, (_, n) =>
    h("small", { "aria-hidden": "true" }, dateWords(shiftDay(A_MONDAY, n), { weekday: "narrow" })),
  );
  /** @param {string} day */
  function cell(day) {
    const number = Number(day.slice(8));
    if (day > today || day < earliest) return h("span.day.faint", { key: day }, number);
    return dayLink(day, today, played.get(day), number);
  }
  /** @type {(name: "back" | "next", label: string, by: number, disabled: boolean) => Child} */
  const turn = (name, label, by, disabled) =>
    iconButton(name, label, () => (month += by), { disabled, "data-repeats": true });
  return () => {
    const [first, next] = [Date.UTC(year, month), Date.UTC(year, month + 1)];
    const start = dayOf(first);
    const blanks = Array.from({ length: (new Date(first).getUTCDay() + 6) % 7 }, () => h("span"));
    const cells = Array.from({ length: (next - first) / DAY_MS }, (_, n) =>
      cell(shiftDay(start, n)),
    );
    return stacked(
      h(
        "div.between",
        turn("back", t("Earlier month"), -1, start <= earliest),
        h("b", { "aria-live": "polite" }, dateWords(start, { month: "long", year: "numeric" })),
        turn("next", t("Later month"), 1, dayOf(next) > today),
      ),
      h("div.days.month", weekdays, blanks, cells),
      h(
        "p.centred-row.faint.small-print.day-key",
        h("span.row", h("span.mark.cleared"), t("Cleared")),
        h("span.row", h("span.mark.played"), t("Played")),
      ),
    );
  };
}

/** @param {PageContext} context */
export async function daysPage(context) {
  const { client } = context;
  const profile = await client.ask("profile");
  const { days = [], streak, best_streak: best } = profile;
  const month = calendar(profile, profile.today ?? dayOf(client.connection.now()));
  context.show(t("Past days"), "sheet", () => [
    feltPanel(
      h("h1", t("Past days")),
      days.length > 0
        ? figures([
            [t("Streak"), streak],
            [t("Best streak"), best],
            [t("Days cleared"), days.filter((one) => !one.left).length],
          ])
        : faintLine(t("Every day of the last year has a deal. Pick one.")),
    ),
    panel(month()),
  ]);
}
