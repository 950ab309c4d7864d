"""A player's progress: their rating over time, grades, bots, a calendar of dailies, and weeks."""

from calendar import Calendar
from datetime import date
from typing import get_args

from rich.text import Text

from basepyramid_cli.terminal.draw import text
from basepyramid_cli.terminal.ui.page import Key, Keys, Page, Shell
from basepyramid_protocol import days, events
from basepyramid_protocol.fields import Grade

CHART_WIDTH, CHART_HEIGHT = 36, 5
COLUMN = 45
WEEKS_SHOWN = 7
STEPS = {"left": -1, "right": 1, "up": -7, "down": 7}


class ProgressPage(Page):
    def __init__(self, shell: Shell, profile: events.Profile) -> None:
        super().__init__(shell)
        self._profile, self._played = profile, {one.day: one for one in profile.days}
        self._day = self._today = profile.today or days.day_of(self.client.now_ms())

    def title(self) -> tuple[str, str]:
        return f"progress of {self._profile.name}", ""

    def body(self) -> list[Text]:
        left = [*self._chart(), Text(), *self._grades()]
        right = [*self._calendar(), Text(), *self._bots()]
        return text.beside(left, right, COLUMN)

    def hint(self) -> Text:
        words = "not played"
        if run := self._played.get(self._day):
            words = f"{run.left} left" if run.left else f"cleared in {text.race_time(run.ms)}"
        return self.text(f"{text.day_name(self._day, self._today).capitalize()}: {words}.", "faint")

    def bindings(self) -> Keys:
        yield Key("arrows", "choose a day", None)
        yield Key("enter", "open it", lambda: self.shell.show_day(self._day))
        if self._profile.weeks:
            yield Key("tab", "week by week", self.opening(WeeksPage, self._profile))

    def press(self, key: str) -> None:
        if key in STEPS:
            self._day = min(days.shift(self._day, STEPS[key]), self._today)
        elif key.startswith("day "):
            self._day, key = key.removeprefix("day "), "enter"
        super().press(key)

    def _chart(self) -> list[Text]:
        ratings = [point.rating for point in self._profile.ratings][-CHART_WIDTH:]
        if not ratings:
            return [self.text("No rated race yet: a quick match is one.", "faint")]
        low, high, mark = min(ratings), max(ratings), self.theme.pick("█", "#")
        heights = [1 + (one - low) * (CHART_HEIGHT - 1) // max(1, high - low) for one in ratings]
        rows = [self.text(f"Rating after the last {text.count(len(ratings), 'race')}", "faint")]
        for row in range(CHART_HEIGHT, 0, -1):
            label = {CHART_HEIGHT: high if high > low else "", 1: low}.get(row, "")
            bars = "".join(mark if height >= row else " " for height in heights)
            rows.append(self.text(f"{label:>5} ", "faint") + self.text(bars, "bar"))
        return rows

    def _grades(self) -> list[Text]:
        rows = [self.text(f"{'Unaided':8}{'Cleared':>18}{'Best time':>12}", "faint")]
        for one in self._profile.grades:
            share = (
                f"{one.clears} of {one.races}, {one.clears / one.races:.0%}" if one.races else "-"
            )
            best = text.race_time(one.best_ms) if one.best_ms else "-"
            rows.append(Text(f"{text.fit(one.grade, 8)}{share:>18}{best:>12}"))
        return rows

    def _bots(self) -> list[Text]:
        rows = [
            Text(f"{text.fit(one.level.capitalize(), 14)}{one.wins:6}{one.losses:8}")
            for one in self._profile.bots
        ]
        return [self.text(f"{'Against':14}{'Won':>6}{'Lost':>8}", "faint"), *rows]

    def _calendar(self) -> list[Text]:
        chosen = date.fromisoformat(self._day)
        rows = [
            self.text(f"{chosen:%b %Y}: * cleared, + played", "faint"),
            self.text(" Mo  Tu  We  Th  Fr  Sa  Su", "faint"),
        ]
        for week in Calendar().monthdatescalendar(chosen.year, chosen.month):
            cells = (self._cell(day) if day.month == chosen.month else "    " for day in week)
            rows.append(Text.assemble(*cells))
        return rows

    def _cell(self, when: date) -> Text:
        day, run = when.isoformat(), self._played.get(when.isoformat())
        mark = " " if run is None else "+" if run.left else "*"
        role = "cursor" if day == self._day else "good" if run else "faint"
        return self.text(f"{when.day:3}{mark}", role, f"day {day}" if day <= self._today else None)


class WeeksPage(Page):
    TITLE = "week by week"

    def __init__(self, shell: Shell, profile: events.Profile) -> None:
        super().__init__(shell)
        self._insight, self._weeks = profile.insight, profile.weeks[-WEEKS_SHOWN:]

    def body(self) -> list[Text]:
        grades = get_args(Grade)
        headings = "".join(f"{grade + ': cleared, median':24}" for grade in grades)
        lines = [*self.paragraph(self._insight or "", "accent"), Text()]
        lines.append(self.text(f"{'Week':7}{headings}".rstrip(), "faint"))
        for week in self._weeks:
            played = {one.grade: one for one in week.grades}
            cells = (self._cell(played.get(grade)) for grade in grades)
            lines.append(Text.assemble(self._name(week), *cells))
        lines += [Text(), self.text("Mistakes that lost a game", "faint")]
        for week in self._weeks:
            made = sorted(week.mistakes.items(), key=lambda item: -item[1])
            words = ", ".join(f"{kind.replace('_', ' ')} {count}" for kind, count in made) or "-"
            games = sum(one.races for one in week.grades)
            unlost = games - sum(week.mistakes.values())
            bar = text.bar(unlost, max(1, games), 10, self.theme, "bad")
            lines.append(Text.assemble(self._name(week), bar, " ", text.fit(words, 60)))
        return lines

    def _name(self, week: events.Week) -> str:
        return f"{date.fromisoformat(week.monday):%d %b} "

    def _cell(self, one: events.GradeWeek | None) -> Text:
        if one is None:
            return Text(" " * 24)
        median = "-" if one.median_ms is None else text.clock(one.median_ms)
        bar = text.bar(one.races - one.clears, one.races, 8, self.theme)
        return bar + Text(text.fit(f" {one.clears}/{one.races} {median}", 16))
