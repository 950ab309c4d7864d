"""Stores the leaderboards and the ladder.

Each is a sorted set of players, called a table. A player's sort key is two numbers, lowest first,
packed into a score that a double holds exactly. Tables are only an index of what careers hold.
"""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, TypeAlias

from basepyramid_protocol import days
from basepyramid_protocol.fields import Period
from basepyramid_server.race.history.career import Career
from basepyramid_server.store import keys
from basepyramid_server.store.database import Argument, Database

NEIGHBOURS = 2
SMALL_FIELD = 5  # fewer players than this are named, and not summed up in percentages
_LOW_BITS = 40
_TOP_RATING = 1_000_000

SortKey: TypeAlias = tuple[int, int]


class Row(NamedTuple):
    place: int
    player: str
    sort_key: SortKey


class Page(NamedTuple):
    total: int
    rows: list[Row]
    my_index: int | None
    around_me: list[Row]

    @property
    def mine(self) -> Row | None:
        """Gives the row of the player for whom the page was read."""
        return None if self.my_index is None else self.around_me[min(self.my_index, NEIGHBOURS)]

    @property
    def beaten(self) -> int | None:
        """Gives the percentage of the others whom they match or beat, unless there are few."""
        if self.mine is None or self.total < SMALL_FIELD:
            return None
        return 100 * (self.total - self.mine.place) // (self.total - 1)


def table_of(day: str, period: Period) -> str:
    return keys.day(day, "table") if period == "day" else keys.week(days.week_of(day)[0])


def sort_keys_of(career: Career | None, on_days: Iterable[str]) -> dict[str, SortKey | None]:
    """Gives, by table, what the ladder and these days and weeks should hold for a player."""
    sort_keys: dict[str, SortKey | None] = {keys.LADDER: None}
    career = None if career and career.banned else career
    if career and career.rating.races:
        sort_keys[keys.LADDER] = int(career.rating.provisional), _TOP_RATING - career.rating.points
    for day in on_days:
        sort_keys[table_of(day, "day")] = career.day_score(day) if career else None
        sort_keys[table_of(day, "week")] = career.week_score(day) if career else None
    return sort_keys


def rating_of(sort_key: SortKey) -> tuple[int, bool]:
    """Gives the points in a sort key on the ladder, and whether they are provisional."""
    return _TOP_RATING - sort_key[1], bool(sort_key[0])


class LeaderboardStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def write(self, player: str, sort_keys: dict[str, SortKey | None]) -> None:
        commands: list[Sequence[Argument]] = [
            ("ZADD", table, pack_sort_key(sort_key), player)
            if sort_key
            else ("ZREM", table, player)
            for table, sort_key in sort_keys.items()
        ]
        await self._database.call_all(commands)

    async def page(self, table: str, offset: int, limit: int, me: str) -> Page:
        total, page, *mine = await self._database.run(
            "read_table", [table], offset, offset + limit - 1, me, NEIGHBOURS
        )
        if not mine:
            return Page(total, _rows(*page), None, [])
        return Page(total, _rows(*page), mine[0], _rows(*mine[1]))

    async def count_clears(self, day: str) -> int:
        slowest = pack_sort_key((1, 0)) - 1
        return int(await self._database.call("ZCOUNT", table_of(day, "day"), 0, slowest))

    async def count_up_to(self, table: str, sort_keys: Iterable[SortKey]) -> list[int]:
        """Counts, for each sort key, the players who have it or a better one."""
        return await self._database.call_all(
            [("ZCOUNT", table, 0, pack_sort_key(sort_key)) for sort_key in sort_keys]
        )

    async def players_at(self, table: str, indexes: Iterable[int]) -> list[str]:
        found = await self._database.call_all([("ZRANGE", table, at, at) for at in indexes])
        return [player.decode() for one in found for player in one]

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


def pack_sort_key(sort_key: SortKey) -> int:
    return sort_key[0] << _LOW_BITS | sort_key[1]


def _rows(first: int, ahead: int, flat: list[Any]) -> list[Row]:
    rows: list[Row] = []
    for index, (player, score) in enumerate(zip(flat[::2], flat[1::2], strict=True), start=first):
        sort_key = divmod(int(float(score)), 1 << _LOW_BITS)
        place = (
            ahead + 1
            if not rows
            else rows[-1].place
            if rows[-1].sort_key == sort_key
            else index + 1
        )
        rows.append(Row(place, player.decode(), sort_key))
    return rows
