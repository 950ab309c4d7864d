"""The daily and weekly leaderboards, and the ladder."""

from collections.abc import Sequence
from functools import partial
from typing import TypeVar

from rich.text import Text

from basepyramid_cli.terminal.draw import text
from basepyramid_cli.terminal.pages import actions
from basepyramid_cli.terminal.pages.profile import ProfilePage
from basepyramid_cli.terminal.pages.replay import show_replay
from basepyramid_cli.terminal.ui.page import Key, Shell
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
        twins = (other.player for other in entries if other.name == entry.name)
        label = " (you)" if entry.player == you else text.member_label(entry.player)
        tags = f" {text.tag(entry.player, twins)}{label}"
        name = text.fit(text.fit(entry.name, 38 - len(tags)).rstrip() + tags, 38)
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
    if isinstance(table, events.Leaderboard) and table.beaten is not None:
        return f"{words}. You match or beat {table.beaten}% of the others."
    return f"{words}."


class TablePage(FetchedPage[Table]):
    EMPTY = "Nobody is on this table."

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.offset = 0

    def lines(self, found: Table) -> list[Text]:
        if not found.entries:
            return self.message(self.EMPTY)
        heading, *rows = table_lines(found, self.client.state.player)
        table = [Text(), self.text(f" {heading}", "faint"), *self.cursor.draw(self, rows)]
        return text.indent(table, 5)

    def hint(self) -> Text:
        return self.text(my_place(self.data), "accent") if self.data and self.data.total else Text()

    def bindings(self) -> list[Key]:
        table, shell = self.data, self.shell
        keys: list[Key] = []
        if player := self.chosen():
            keys.append(Key("enter", "profile", lambda: shell.show(ProfilePage(shell, player))))
        if table and table.my_offset is not None:
            keys.append(Key("m", "my place", self._find_me))
        if table and table.offset:
            keys.append(Key("pageup", "higher", lambda: self.go_to(self.offset - ROWS)))
        if table and table.offset + ROWS < table.total:
            keys.append(Key("pagedown", "lower", lambda: self.go_to(table.offset + ROWS)))
        return [*keys, *self.own_keys(), *self.back_keys()]

    def own_keys(self) -> list[Key]:
        return []

    def chosen(self) -> str | None:
        entries = self.data.entries if self.data else []
        return self.cursor.chosen(entries).player if entries else None

    def go_to(self, offset: int, row: int = 0) -> None:
        self.offset, self.cursor.row, self.data = max(0, offset), row, None
        self.refresh()

    def _find_me(self) -> None:
        if self.data and (mine := self.data.my_offset) is not None:
            self.go_to(mine - ROWS // 2, min(mine, ROWS // 2))


class LadderPage(TablePage[events.Ladder]):
    EMPTY = "Nobody has a rating yet. Quick matches are rated."

    def title(self) -> tuple[str, str]:
        return "top ratings", "? is provisional"

    async def fetch(self) -> events.Ladder:
        return await self.client.ladder(offset=self.offset, limit=ROWS)


class LeaderboardPage(TablePage[events.Leaderboard]):
    EMPTY = "Nobody has finished an attempt here."

    def __init__(
        self,
        shell: Shell,
        club: events.Club | None = None,
        period: Period = "day",
        day: str | None = None,
    ) -> None:
        super().__init__(shell)
        self._club, self._period = club, period
        self._chosen = day  # None follows the server's day
        self._server: events.Day | None = None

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
        return await self.client.leaderboard(
            self._chosen,
            offset=self.offset,
            limit=ROWS,
            period=self._period,
            club=self._club.club if self._club else None,
        )

    def own_keys(self) -> list[Key]:
        shell, client, table, weekly = self.shell, self.client, self.data, self._period == "week"
        keys = [Key("left", "earlier", lambda: self._move(7 if weekly else 1))]
        if self._server and self._chosen not in (None, self._server.today):
            keys.append(Key("right", "later", lambda: self._move(-7 if weekly else -1)))
        keys.append(Key("w", "day" if weekly else "week", self._toggle))
        entry = self.cursor.chosen(table.entries) if table and table.entries else None
        if entry and not entry.locked and (race := entry.race):
            ghost = partial(client.ghost, race=race)
            keys.append(Key("r", "replay", lambda: show_replay(shell, race)))
            keys.append(Key("g", "race it", lambda: actions.practise(shell, ghost)))
        if table and self._server and not weekly:
            keys += actions.practice_keys(shell, self._server)
        return keys

    def lines(self, table: events.Leaderboard) -> list[Text]:
        if not any(entry.locked for entry in table.entries):
            return super().lines(table)
        note = self.text("Strangers' runs open when the day is over.", "faint")
        return [*super().lines(table), text.centred(note)]

    def _move(self, back: int) -> None:
        if self._server:
            day = days.shift(self._chosen or self._server.today, -back)
            self._chosen = day if day < self._server.today else None
            self.go_to(0)

    def _toggle(self) -> None:
        self._period = "day" if self._period == "week" else "week"
        self.go_to(0)
