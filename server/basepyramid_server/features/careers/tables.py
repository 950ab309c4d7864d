"""Stores tables, such as a leaderboard or the ladder.

Each is a sorted set of players. A player's sort key is two numbers, lowest first,
packed into a score that a double holds exactly. Tables are only an index of what careers hold.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple, TypeAlias

from basepyramid_server.features.careers.rules.career import Career
from basepyramid_server.features.careers.store import CareerStore
from basepyramid_server.runtime.services import Hook, Services
from basepyramid_server.store.database import Argument, Store

NEIGHBOURS = 2
SMALL_FIELD = 5  # fewer players than this are named, and not summed up in percentages
_LOW_BITS = 40

SortKey: TypeAlias = tuple[int, int]

# Follows a ban, a struck attempt or a deletion: the player, and the days that they have played.
CAREER_CHANGED: Hook[[Services, str, Sequence[str]], None] = Hook()


class Row(NamedTuple):
    place: int
    player: str
    sort_key: SortKey


class TableSlice(NamedTuple):
    total: int
    rows: list[Row]
    my_index: int | None
    around_me: list[Row]

    @property
    def players(self) -> list[str]:
        return [row.player for row in (*self.rows, *self.around_me)]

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


class TableStore(Store):
    async def write(self, player: str, sort_keys: dict[str, SortKey | None]) -> None:
        commands: list[Sequence[Argument]] = [
            ("ZADD", table, pack_sort_key(its), player) if its else ("ZREM", table, player)
            for table, its in sort_keys.items()
        ]
        await self._database.call_all(commands)

    async def page(self, table: str, offset: int, limit: int, me: str) -> TableSlice:
        total, page, *mine = await self._database.run(
            "read_table", [table], offset, offset + limit - 1, me, NEIGHBOURS
        )
        if not mine:
            return TableSlice(total, _rows(*page), None, [])
        return TableSlice(total, _rows(*page), mine[0], _rows(*mine[1]))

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
    ) -> TableSlice:
        scores = await self._database.call("ZMSCORE", table, *players)
        found = sorted(
            (float(score), player.encode())
            for score, player in zip(scores, players, strict=True)
            if score is not None
        )
        rows = _rows(0, 0, [part for score, player in found for part in (player, score)])
        mine = next((index for index, row in enumerate(rows) if row.player == me), None)
        near = [] if mine is None else rows[max(0, mine - NEIGHBOURS) : mine + NEIGHBOURS + 1]
        return TableSlice(len(rows), rows[offset : offset + limit], mine, near)


async def copy_to_tables(
    services: Services,
    player: str,
    days: Sequence[str],
    sort_keys_of: Callable[[Career | None], dict[str, SortKey | None]],
) -> bool:
    """Writes what a career, with its attempts on these days, puts on some tables.

    A banned player has no career here. It repeats until the career is found unchanged afterwards,
    so that a slow write never stands. Gives whether the player exists.
    """
    written = None
    while True:
        career = await services[CareerStore].load(player, days)
        if (sort_keys := sort_keys_of(None if career and career.banned else career)) == written:
            return career is not None
        await services[TableStore].write(player, written := sort_keys)


def pack_sort_key(sort_key: SortKey) -> int:
    return sort_key[0] << _LOW_BITS | sort_key[1]


def _rows(first: int, ahead: int, flat: list[Any]) -> list[Row]:
    rows: list[Row] = []
    for index, (player, score) in enumerate(zip(flat[::2], flat[1::2], strict=True), start=first):
        sort_key = divmod(int(float(score)), 1 << _LOW_BITS)
        is_tied = rows and rows[-1].sort_key == sort_key
        place = rows[-1].place if is_tied else index + 1 if rows else ahead + 1
        rows.append(Row(place, player.decode(), sort_key))
    return rows
