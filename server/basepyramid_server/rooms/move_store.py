"""Stores moves in groups, so that they share a round trip and a disk sync."""

import asyncio
import time
from collections.abc import Callable
from typing import TypeAlias

from msgspec import Struct

from basepyramid_server.game.line import Action
from basepyramid_server.race.room import Room, Seat, StatusAfter
from basepyramid_server.store import keys
from basepyramid_server.store.database import Database, Key, Store, Unavailable
from basepyramid_server.store.driver.load import GATHER_S
from basepyramid_server.store.encoding import pack_entry

MAX_GROUP = 256


class MovePermit(Struct, gc=False):
    """A seat's right to move in one race, as Redis will check it."""

    code: str
    key: bytes
    packed: bytes

    @classmethod
    def of(cls, room: Room, seat: Seat) -> "MovePermit":
        fields = keys.gate_field(seat.player), keys.moves_field(seat.player)
        parts = room.code, room.race.id, seat.holder, *fields
        return cls(room.code, keys.room(room.code).encode(), "\0".join((*parts, "")).encode())

    def pending(
        self, seq: int, move: Action, left: int, status: StatusAfter, ms: int = -1
    ) -> "PendingMove":
        """Packs a move for storing. `ms` is its time in the race, or -1 for Redis to time it."""
        packed = self.packed + pack_entry(seq, move, left, status, ms)
        return PendingMove(self.code, self.key, packed, status != "playing")


class PendingMove(Struct, gc=False):
    code: str
    key: bytes
    packed: bytes
    ends_board: bool  # or pauses it for a lifeline


# Is given the move's event; or b"" if the seat, the board or the time had moved on; or None if
# Redis did not answer, so that the move may or may not be stored.
OnStored: TypeAlias = Callable[[bytes | None], None]
_Group: TypeAlias = list[tuple[PendingMove, OnStored]]


class MoveStore(Store):
    """Writes each move at once when idle. Those that arrive during a write form the next.

    The queue is bounded by its callers: each connection and each bot has one move in it at most.
    """

    def __init__(self, database: Database) -> None:
        self._database = database
        self._queue: _Group = []
        self._put_off: list[Callable[[], None]] | None = None  # None unless it is gathering
        self._has_moves = asyncio.Event()

    def submit(self, pending: PendingMove, stored: OnStored) -> None:
        if not self._queue:
            self._has_moves.set()
        self._queue.append((pending, stored))

    def before_next_write(self, judge: Callable[[], None]) -> None:
        """Calls `judge` now or, on a busy node, together with the others whose moves would wait."""
        if self._put_off is None:
            judge()
        else:
            self._put_off.append(judge)

    async def commit(self, pending: PendingMove) -> bytes | None:
        outcome: asyncio.Future[bytes | None] = asyncio.get_running_loop().create_future()
        self.submit(pending, lambda event: None if outcome.done() else outcome.set_result(event))
        return await outcome

    async def run(self) -> None:
        load_meter = self._database.load_meter
        while await self._has_moves.wait():
            began = time.monotonic()
            group, self._queue = self._queue[:MAX_GROUP], self._queue[MAX_GROUP:]
            if not self._queue:
                self._has_moves.clear()
            load_meter.note([pending.key for pending, _ in group])
            await self._write(group)
            if load_meter.is_busy() and len(group) < MAX_GROUP:
                await self._gather(began + GATHER_S - time.monotonic())

    async def _gather(self, seconds: float) -> None:
        put_off: list[Callable[[], None]] = []
        self._put_off = put_off
        try:
            await asyncio.sleep(seconds)
        finally:
            self._put_off = None
            for judge in put_off:
                judge()

    async def _write(self, group: _Group) -> None:
        database = self._database
        if database.servers.sharded:  # a script may touch only one slot
            by_shard: dict[int, _Group] = {}
            for waiting in group:
                by_shard.setdefault(keys.shard_of(waiting[0].code), []).append(waiting)
            parts = list(by_shard.values())
            answers = await database.run_each("commit_moves", list(map(_call, parts)), urgent=True)
        else:
            parts, (names, arguments) = [group], _call(group)
            try:
                answers = [await database.run("commit_moves", names, *arguments, urgent=True)]
            except Unavailable:
                answers = [None]
        for part, events in zip(parts, answers, strict=True):
            for (_, stored), event in zip(part, events or [None] * len(part), strict=True):
                stored(event)


def _call(group: _Group) -> tuple[list[Key], list[bytes]]:
    names: list[Key] = []
    moves = []
    for pending, _ in group:
        names.append(pending.key)
        moves.append(pending.packed)
        if pending.ends_board:
            names.append(keys.due(keys.shard_of(pending.code)))
    return names, [b"".join(moves)]
