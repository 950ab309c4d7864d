"""Leaderboards and the ladder.

A table is a sorted set of players. Each has a mark of two numbers, lowest first, packed into a
score that a double holds exactly. Tables are only an index of what careers hold.
"""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, TypeAlias

from basepyramid_protocol import days
from basepyramid_protocol.fields import Period
from basepyramid_server.race.career import Career
from basepyramid_server.store import keys
from basepyramid_server.store.database import Argument, Database

NEIGHBOURS = 2
_LOW_BITS = 40
_TOP_RATING = 1_000_000

Mark: TypeAlias = tuple[int, int]


class Row(NamedTuple):
    place: int
    player: str
    mark: Mark


class Page(NamedTuple):
    total: int
    rows: list[Row]
    my_index: int | None
    around_me: list[Row]


def table_of(day: str, period: Period) -> str:
    return keys.day(day, "table") if period == "day" else keys.week(days.week_of(day)[0])


def marks_of(career: Career | None, on_days: Iterable[str]) -> dict[str, Mark | None]:
    """By table, what the ladder and these days and their weeks should hold for a player."""
    marks: dict[str, Mark | None] = {keys.LADDER: None}
    career = None if career and career.banned else career
    if career and career.rating.races:
        marks[keys.LADDER] = int(career.rating.provisional), _TOP_RATING - career.rating.points
    for day in on_days:
        marks[table_of(day, "day")] = career.day_score(day) if career else None
        marks[table_of(day, "week")] = career.week_score(day) if career else None
    return marks


def rating_of(mark: Mark) -> tuple[int, bool]:
    """The points in a mark on the ladder, and whether they are provisional."""
    return _TOP_RATING - mark[1], bool(mark[0])


class TableStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def write(self, player: str, marks: dict[str, Mark | None]) -> None:
        commands: list[Sequence[Argument]] = [
            ("ZADD", table, pack_mark(mark), player) if mark else ("ZREM", table, player)
            for table, mark in marks.items()
        ]
        await self._database.call_all(commands)

    async def page(self, table: str, offset: int, limit: int, me: str) -> Page:
        total, page, *mine = await self._database.run(
            "read_table", [table], offset, offset + limit - 1, me, NEIGHBOURS
        )
        if not mine:
            return Page(total, _rows(*page), None, [])
        return Page(total, _rows(*page), mine[0], _rows(*mine[1]))

    async def page_among(
        self, players: Sequence[str], table: str, offset: int, limit: int, me: str
    ) -> Page:
        scores = await self._database.call("ZMSCORE", table, *players)
        found = sorted(
            (float(score), player.encode())
            for score, player in zip(scores, players, strict=True)
            if score is not None
        )
        rows = _rows(0, 0, [part for score, player in found for part in (player, score)])
        mine = next((index for index, row in enumerate(rows) if row.player == me), None)
        near = [] if mine is None else rows[max(0, mine - NEIGHBOURS) : mine + NEIGHBOURS + 1]
        return Page(len(rows), rows[offset : offset + limit], mine, near)


def pack_mark(mark: Mark) -> int:
    return mark[0] << _LOW_BITS | mark[1]


def _rows(first: int, ahead: int, flat: list[Any]) -> list[Row]:
    rows: list[Row] = []
    for index, (player, score) in enumerate(zip(flat[::2], flat[1::2], strict=True), start=first):
        mark = divmod(int(float(score)), 1 << _LOW_BITS)
        place = ahead + 1 if not rows else rows[-1].place if rows[-1].mark == mark else index + 1
        rows.append(Row(place, player.decode(), mark))
    return rows
