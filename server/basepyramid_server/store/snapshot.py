"""Copies the whole store as it was at one moment, while nodes go on writing to it.

It reads every key while Redis names those that change, and then reads those again, until a pass
ends with no change. Every copy was then current at once, on all primaries. A busy store is never
that still, so the nodes are asked to pause for the last passes. The copy does not rely on their
obeying: a write that slips through only costs another pass.

Where Redis will not name the keys that change, the nodes pause for the whole of the reading.
"""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from typing import Any, NamedTuple

from basepyramid_protocol import bad_input
from basepyramid_server.store import keys
from basepyramid_server.store.database import Argument, Database, Unavailable
from basepyramid_server.store.driver import pause
from basepyramid_server.store.driver.errors import described
from basepyramid_server.store.driver.topology import FAILURES
from basepyramid_server.store.driver.tracking import ChangeTracker

BATCH = 500  # keys that are read together
PAGE = 2000  # items that are read together from a large key
PASSES_BEFORE_A_PAUSE = 3
MOST_PAUSES, BETWEEN_PAUSES_S = 3, 5
SETTLE_S = 0.5  # for the nodes to hear of a pause, and for their last calls to arrive


class Copy(NamedTuple):
    key: str
    kind: str
    items: list[bytes]  # as Redis gives them; none if the key has gone
    keep_ms: int | None


class Snapshot:
    def __init__(self, database: Database, is_wanted: Callable[[str], bool]) -> None:
        self._database, self._is_wanted = database, is_wanted
        self._tracker = ChangeTracker(database.servers)
        self._changes: dict[str, Copy] = {}

    async def take(self, keep: Callable[[Copy], None]) -> dict[str, Copy]:
        """Passes a first copy of each key to `keep`, and gives the later copies that replace some.

        Raises Unavailable if Redis fails or fails over meanwhile.
        """
        try:
            if await self._tracker.start(keys.PREFIX):
                await self._read_all(keep)
                await self._catch_up()
            else:
                await self._read_all_in_a_pause(keep)
            await self._tracker.check_primaries()
        except FAILURES as error:
            raise Unavailable(f"Redis failed during the backup: {described(error)}.") from error
        finally:
            await self._tracker.aclose()
        return self._changes

    async def _read_all(self, keep: Callable[[Copy], None]) -> None:
        names = await self._database.scan(f"{keys.PREFIX}*")
        async for copy in self._read(list(filter(self._is_wanted, names))):
            keep(copy)

    async def _read_all_in_a_pause(self, keep: Callable[[Copy], None]) -> None:
        async def read_once_settled() -> None:
            await asyncio.sleep(SETTLE_S)
            await self._read_all(keep)

        reading = asyncio.create_task(read_once_settled())
        try:
            while not reading.done():
                await self._announce(pause.BEGIN)  # again and again, as a pause ends by itself
                await asyncio.wait([reading], timeout=SETTLE_S)
            await reading
        finally:
            reading.cancel()
            await self._announce(pause.END)

    async def _catch_up(self) -> None:
        for attempt in range(MOST_PAUSES):
            await asyncio.sleep(BETWEEN_PAUSES_S if attempt else 0)
            for _ in range(PASSES_BEFORE_A_PAUSE):
                if not await self._reread_changed():
                    return
            if await self._catch_up_in_a_pause():
                return
        raise bad_input(
            "The store never stopped changing, so no backup was made: "
            "back up with the release that the servers run."
        )

    async def _catch_up_in_a_pause(self) -> bool:
        ends_at = time.monotonic() + pause.LONGEST_PAUSE_S
        try:
            await self._announce(pause.BEGIN)
            while time.monotonic() < ends_at:
                if not await self._reread_changed():
                    return True
            return False
        finally:
            await self._announce(pause.END)

    async def _announce(self, event: bytes) -> None:
        await self._database.call_through_pause([("SPUBLISH", keys.PAUSE, event)])

    async def _reread_changed(self) -> bool:
        """Reads the keys that have changed since they were read. Says whether there were any."""
        names = list(filter(self._is_wanted, await self._tracker.take()))
        async for copy in self._read(names):
            self._changes[copy.key] = copy
        return bool(names)

    async def _read(self, names: list[str]) -> AsyncIterator[Copy]:
        call_all = self._database.call_through_pause
        for start in range(0, len(names), BATCH):
            batch = names[start : start + BATCH]
            facts = await call_all([(ask, key) for key in batch for ask in ("TYPE", "PTTL")])
            kinds = [kind.decode() for kind in facts[::2]]
            firsts = await call_all([_reader(*one, 0) for one in zip(batch, kinds, strict=True)])
            for key, kind, keep_ms, answer in zip(batch, kinds, facts[1::2], firsts, strict=True):
                cursor, items = _page(kind, answer)
                while cursor:
                    [answer] = await call_all([_reader(key, kind, cursor)])
                    cursor, more = _page(kind, answer)
                    items += more
                # Redis gives -1 for a key that never expires, and 0 in a key's last millisecond.
                yield Copy(key, kind, items, None if keep_ms < 0 else max(keep_ms, 1))


def _reader(key: str, kind: str, cursor: int) -> tuple[Argument, ...]:
    if kind == "none":  # it has gone since it was named
        return "EXISTS", key
    if kind == "string":
        return "GET", key
    if kind == "list":  # none is longer than the webhook's queue
        return "LRANGE", key, 0, -1
    return f"{kind[0].upper()}SCAN", key, cursor, "COUNT", PAGE


def _page(kind: str, answer: Any) -> tuple[int, list[bytes]]:
    """Gives the cursor from which to go on reading a key, or 0, and the items in this answer."""
    if kind == "none" or answer is None:
        return 0, []
    if kind == "string":
        return 0, [answer]
    if kind == "list":
        return 0, answer
    return int(answer[0]), answer[1]
