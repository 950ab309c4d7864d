"""Finished races. Each is written with its room's finish, in that room's shard."""

from collections.abc import AsyncIterator, Container, Iterable

from basepyramid_protocol import codes
from basepyramid_server.race.record import Record
from basepyramid_server.store import encoding, keys
from basepyramid_server.store.database import Store
from basepyramid_server.store.encoding import Finished, readable

BATCH = 100
STAGED_MS = 2 * 3_600_000


class Unfinished(Exception):
    pass


class RaceStore(Store):
    async def find(self, race: str) -> Finished | None:
        """Looks for a race in every shard. An id that named one would betray part of its room's
        code.
        """
        if not codes.is_id(race, codes.RACE_ID_LENGTH):
            return None
        asking = [("GET", keys.race(shard, race)) for shard in range(keys.SHARDS)]
        for held in await self._database.call_all([*asking, ("GET", keys.staged_race(race))]):
            if held == b"":
                raise Unfinished
            if held:
                return encoding.unpack_finished(held)
        return None

    async def stage(self, race: Finished) -> None:
        """Keeps, for a while, a race that was never run. Only `find` sees it."""
        key = keys.staged_race(race.record.race)
        await self._database.call("PSETEX", key, STAGED_MS, encoding.pack_staged(race))

    async def is_staged(self, race: str) -> bool:
        return bool(await self._database.call("EXISTS", keys.staged_race(race)))

    async def renew_staged(self, race: str) -> bool:
        return bool(await self._database.call("PEXPIRE", keys.staged_race(race), STAGED_MS))

    async def records(self, places: Iterable[tuple[int, str]]) -> dict[str, Record]:
        """Reads races by their shards and ids, without moves. Any that has expired is left out."""
        held = await self._database.call_all([("GET", keys.race(*place)) for place in places])
        return {record.race: record for record in readable(encoding.unpack_record, held)}

    async def in_shard(self, shard: int, race: str) -> Finished | None:
        held = await self._database.call("GET", keys.race(shard, race))
        return next(iter(readable(encoding.unpack_finished, [held])), None)

    async def every_finished(self, only: Container[str] | None = None) -> AsyncIterator[Finished]:
        """Reads every race that is kept, or those with these ids. It is slow, and for operators."""
        names = await self._database.scan(keys.EVERY_RACE)
        for start in range(0, len(names), BATCH):
            some = names[start : start + BATCH]
            asking = [("GET", one) for one in some if only is None or one.split(":")[-1] in only]
            for found in readable(encoding.unpack_finished, await self._database.call_all(asking)):
                yield found

    async def record(self, shard: int, race: str) -> Record | None:
        """Gives a finished race of this shard without its moves, or None if it has gone."""
        held = await self._database.call("GET", keys.race(shard, race))
        return encoding.unpack_record(held) if held else None

    async def uncounted(self, shard: int, race: str) -> tuple[int, Record] | None:
        """The time, and the race's record if it has yet to be counted."""
        found = await self._database.run("load_uncounted", _keys(shard, race), race)
        if found and (races := readable(encoding.unpack_record, [found[1]])):
            return found[0], races[0]
        return None

    async def hide_name(self, shard: int, race: str, player: str, hidden: bool) -> None:
        """Changes whether a race that has already finished shows a player's own name."""
        key = keys.race(shard, race)
        if held := await self._database.call("GET", key):
            record = encoding.unpack_finished(held).record
            record.hide_name(player, hidden)
            await self._database.call(
                "SET", key, encoding.with_record(held, record), "XX", "KEEPTTL"
            )

    async def put_off(self, shard: int, race: str, until: int) -> None:
        """Leaves a race uncounted until then, unless it has been counted."""
        await self._database.call("ZADD", keys.due(shard), "XX", until, race)

    async def close(self, shard: int, race: str, keep_ms: int) -> bool:
        """Marks a race as counted. Of all who count it at once, this gives True to just one."""
        return bool(await self._database.run("close_race", _keys(shard, race), race, keep_ms))


def _keys(shard: int, race: str) -> list[str]:
    return [keys.due(shard), keys.race(shard, race)]
