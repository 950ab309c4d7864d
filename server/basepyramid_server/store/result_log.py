"""The order in which public races and tournaments finished."""

from basepyramid_server.race.record import Record
from basepyramid_server.store import keys
from basepyramid_server.store.database import Database
from basepyramid_server.store.encoding import readable, unpack_record

MAX_ITEMS = 10_000


class ResultLog:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def add_race(self, shard: int, race: str) -> None:
        await self._database.run("log_result", keys.RESULT_LOG, f"{shard} {race}", MAX_ITEMS)

    async def add_tournament(self, code: str) -> None:
        await self._database.run("log_result", keys.RESULT_LOG, code, MAX_ITEMS)

    async def read(self, after: int | None, limit: int) -> list[tuple[int, Record | str | None]]:
        """Gives each cursor with its race (None if expired), or its tournament's code."""
        span = (
            (-limit, -1) if after is None else (f"({after}", "+inf", "BYSCORE", "LIMIT", 0, limit)
        )
        flat = await self._database.call("ZRANGE", keys.RESULT_LOG[0], *span, "WITHSCORES")
        names = [name.decode().split() for name in flat[::2]]
        asking = [("GET", keys.race(int(name[0]), name[1])) for name in names if len(name) == 2]
        races = iter(await self._database.call_all(asking))
        results = [
            name[0] if len(name) == 1 else next(iter(readable(unpack_record, [next(races)])), None)
            for name in names
        ]
        return list(zip((int(float(cursor)) for cursor in flat[1::2]), results, strict=True))
