"""Counting finished races into careers and tables.

A finish leaves its race due until this has run to the end. Every step can be repeated, so any node
can take over from one that died part of the way through, and two can run at once.
"""

import logging
from collections.abc import Sequence

from basepyramid_protocol.days import DAY_MS
from basepyramid_server.store.leaderboards import sort_keys_of
from basepyramid_server.store.store import Store

log = logging.getLogger(__name__)


class ResultRecorder:
    def __init__(self, store: Store, replay_days: float) -> None:
        self._store = store
        self._keep_ms = max(1, round(replay_days * DAY_MS))

    async def record(self, shard: int, race: str) -> None:
        """Does nothing unless the race has finished and is uncounted."""
        store = self._store
        if not (found := await store.races.uncounted(shard, race)):
            return
        read_at, record = found
        day = record.day if record.kind == "daily" else None
        people = [one for one in record.finishers if one.is_person]
        for one in people:
            exists = await store.careers.count(record, one, read_at)
            if day or one.ratings:
                await self.update_tables(one.player, [day] if day else [])
            if day:
                await store.daily.end(day, one.player, race, played=exists)
        if record.public and any(one.ms for one in record.finishers):
            await store.races.feature(record)
        await store.races.close(shard, race, self._keep_ms)
        await store.careers.release_marks(race, [one.player for one in people])
        facts = {"kind": record.kind, "players": [one.player for one in people]}
        log.info("Counted a race.", extra=facts | {"interrupted": record.interrupted})

    async def update_tables(self, player: str, days: Sequence[str]) -> None:
        """Until the career is found unchanged afterwards, so that a slow write never stands."""
        written = None
        while (sort_keys := sort_keys_of(await self._store.careers.load(player), days)) != written:
            await self._store.leaderboards.write(player, sort_keys)
            written = sort_keys

    async def forget(self, player: str) -> None:
        """The player goes last, so that they can ask again if this is cut short."""
        store = self._store
        career = await store.careers.load(player)
        days = list(career.attempts) if career else []
        for club in await store.clubs.of(player):
            await store.clubs.leave(club.id, player)
        await store.leaderboards.write(player, sort_keys_of(None, days))
        await store.players.delete(player)
        await store.daily.erase(player, days)
        await self.update_tables(player, days)
