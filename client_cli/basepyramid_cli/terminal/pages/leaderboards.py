"""The daily and weekly leaderboards, and the ladder."""

from collections.abc import Sequence
from functools import partial
from typing import TypeVar

from rich.text import Text

from basepyramid_cli.terminal.draw import text
from basepyramid_cli.terminal.pages import actions
from basepyramid_cli.terminal.pages.profile import ProfilePage
from basepyramid_cli.terminal.pages.replay import replay_key
from basepyramid_cli.terminal.ui.page import Key, Keys, Shell, arrow_keys
from basepyramid_cli.terminal.ui.page_kinds import FetchedPage
from basepyramid_protocol import days, events
from basepyramid_protocol.fields import Period

ROWS = 15

Table = TypeVar("Table", events.Leaderboard, events.Ladder)


def table_lines(table: events.Leaderboard | events.Ladder, you: str) -> list[str]:
    """A heading, then a row for each entry."""
    entries: Sequence[events.Entry | events.Rung] = table.entries
    weekly = isinstance(table, events.Leaderboard) and table.period == "week"
    columns = f"{'Cards' if weekly else 'Left':>6}{'Time' if weekly else 'Last discard':>14}"
    if isinstance(table, events.Ladder):
        columns = "Rating "
    rows = [f"{'Place':>7}  {'Player':38}{columns:>20}"]
    for entry in entries:
        name = text.table_name(entry, you, 38, entries)
        if isinstance(entry, events.Rung):
            score = f"{entry.rating}{'?' if entry.provisional else ' '}"
        else:
            time = text.race_time(entry.ms) if entry.ms else "-"
            score = f"{entry.cards if weekly else entry.left:6}{time:>14}"
        rows.append(f"{entry.place:7}  {name}{score:>20}")
    return rows


def my_place(table: events.Leaderboard | events.Ladder) -> str:
    if table.me is None:
        return f"{text.count(table.total, 'player')}."
    words = f"Your place: {table.me.place} of {table.total}"
    if isinstance(table, events.Leaderboard) and table.beaten:
        return f"{words}. You match or beat {table.beaten}% of the others."
    return f"{words}."


class TablePage(FetchedPage[Table]):
    EMPTY: str
    offset = 0

    def lines(self, found: Table) -> list[Text]:
        if not found.entries:
            return self.message(self.EMPTY)
        heading, *rows = table_lines(found, self.client.state.player)
        return self.cursor.draw(rows, heading=heading)

    def hint(self) -> Text:
        return self.text(my_place(self.data), "accent") if self.data and self.data.total else Text()

    def bindings(self) -> Keys:
        if (table := self.data) is None:
            return
        if one := self.cursor.chosen(table.entries):
            yield Key("enter", "profile", self.opening(ProfilePage, one.player))
        if (mine := table.my_offset) is not None:
            yield Key("y", "your place", lambda: self.go_to(mine - ROWS // 2, min(mine, ROWS // 2)))
        if table.offset:
            yield Key("pageup", "higher", lambda: self.go_to(self.offset - ROWS))
        if table.offset + ROWS < table.total:
            yield Key("pagedown", "lower", lambda: self.go_to(table.offset + ROWS))

    def go_to(self, offset: int, row: int = 0) -> None:
        self.offset, self.cursor.row, self.data = max(0, offset), row, None
        self.refresh()


class LadderPage(TablePage[events.Ladder]):
    EMPTY = "Nobody has a rating yet. Quick matches are rated."

    def title(self) -> tuple[str, str]:
        return "top ratings", "? is provisional"

    async def fetch(self) -> events.Ladder:
        return await self.client.ladder(offset=self.offset, limit=ROWS)


class LeaderboardPage(TablePage[events.Leaderboard]):
    EMPTY = "Nobody has finished an attempt here."
    _period: Period = "day"
    _server: events.Day | None = None

    def __init__(self, shell: Shell, club: events.Club | None = None, day: str = "") -> None:
        super().__init__(shell)
        self._club, self._chosen = club, day or None  # None follows the server's day

    def title(self) -> tuple[str, str]:
        club = f" of {self._club.name}" if self._club else ""
        if self._server is None:
            return f"leaderboard{club}", ""
        today = self._server.today
        day = self._chosen or today
        when = text.day_name(day, today)
        if self._period == "week":
            week = days.week_of(day)
            when = "this week" if today in week else f"the week of {week[0]}"
        wait = text.span(self._server.next_at_ms - self.client.now_ms())
        return f"{when}: leaderboard{club}", f"next deal in {wait}"

    async def fetch(self) -> events.Leaderboard:
        known = self._server
        is_current = known and self.client.now_ms() < known.next_at_ms
        if not (known and is_current and known.day == (self._chosen or known.today)):
            self._server = await self.client.day(self._chosen)
        club = self._club.club if self._club else None
        return await self.client.leaderboard(
            self._chosen, offset=self.offset, limit=ROWS, period=self._period, club=club
        )

    def bindings(self) -> Keys:
        shell, table, step = self.shell, self.data, 7 if self._period == "week" else 1
        yield from arrow_keys("left", "right", "date", lambda by: self._move(by * step))
        yield Key("tab", "week" if step == 1 else "day", self._toggle)
        entry = self.cursor.chosen(table.entries) if table else None
        if entry and not entry.locked and (race := entry.race):
            yield replay_key(shell, race)
            yield actions.practice_key(shell, "race it", partial(self.client.ghost, race=race), "")
        if table and self._server and step == 1:
            yield from actions.day_practice_keys(shell, self._server)
        yield from super().bindings()

    def lines(self, table: events.Leaderboard) -> list[Text]:
        if not any(entry.locked for entry in table.entries):
            return super().lines(table)
        note = self.text("Strangers' runs open when the day is over.", "faint")
        return [*super().lines(table), Text(), note]

    def _move(self, by: int) -> None:
        if self._server:
            day = days.shift(self._chosen or self._server.today, by)
            self._chosen = day if day < self._server.today else None
            self.go_to(0)

    def _toggle(self) -> None:
        self._period = "day" if self._period == "week" else "week"
        self.go_to(0)
