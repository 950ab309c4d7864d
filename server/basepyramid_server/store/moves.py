"""Committing moves in groups."""

import asyncio
import time
from collections import deque
from contextlib import suppress
from typing import NamedTuple

from basepyramid_protocol.cards import Move
from basepyramid_server.game.board import Board
from basepyramid_server.race.room import Room
from basepyramid_server.store import keys
from basepyramid_server.store.database import Argument, Database, Unavailable
from basepyramid_server.store.records import pack_move_head

MAX_GROUP = 256
# A node is busy while this many rooms move in each window. It then leaves a moment between its
# writes to Redis, because a write costs both far more than a move in that write does.
BUSY_ROOMS, WINDOW_S, GATHER_S = 40, 0.1, 0.003


class _Waiting(NamedTuple):
    code: str
    arguments: tuple[Argument, ...]
    outcome: asyncio.Future[int]


class MoveStore:
    """Moves that arrive while one group is being written form the next, so none waits when idle.

    The queue is bounded by its callers: each connection and each bot has one move in it at most.
    """

    def __init__(self, database: Database) -> None:
        self._database = database
        self._queue: deque[_Waiting] = deque()
        self._has_moves = asyncio.Event()

    async def commit(
        self,
        room: Room,
        player: str,
        holder: str,
        seq: int,
        move: Move,
        after: Board,
        ms: int | None = None,
    ) -> int:
        """The move's event number, or 0 if the seat, the board or the time had moved on."""
        head = pack_move_head(move, after.left, after.status)
        if ms is not None:
            head += ms.to_bytes(4)
        final = int(after.status != "playing")
        outcome = asyncio.get_running_loop().create_future()
        arguments = (room.code, room.race.id, player, holder, seq, head, final)
        self._queue.append(_Waiting(room.code, arguments, outcome))
        self._has_moves.set()
        n: int = await outcome
        return n

    async def run(self) -> None:
        movers: set[str] = set()
        window_ends = 0.0
        while await self._has_moves.wait():
            if (now := time.monotonic()) >= window_ends:
                busy = len(movers) >= BUSY_ROOMS and now < window_ends + WINDOW_S
                movers, window_ends = set(), now + WINDOW_S
                self._database.servers.gather_s = GATHER_S if busy else 0
            group = [self._queue.popleft() for _ in range(min(MAX_GROUP, len(self._queue)))]
            if not self._queue:
                self._has_moves.clear()
            movers.update(waiting.code for waiting in group)
            await self._write(group)

    async def _write(self, group: list[_Waiting]) -> None:
        if self._database.servers.sharded:  # a script may touch only one slot
            by_shard: dict[int, list[_Waiting]] = {}
            for waiting in group:
                by_shard.setdefault(keys.shard_of(waiting.code), []).append(waiting)
            parts = list(by_shard.values())
            answers = await self._database.run_each("commit_moves", list(map(_call, parts)))
        else:
            parts, answers, (names, arguments) = [group], [None], _call(group)
            with suppress(Unavailable):
                answers = [await self._database.run("commit_moves", names, *arguments)]
        for part, numbers in zip(parts, answers, strict=True):
            for at, waiting in enumerate(part):
                if waiting.outcome.cancelled():
                    continue
                if numbers is None:
                    waiting.outcome.set_exception(Unavailable())
                else:
                    waiting.outcome.set_result(numbers[at])


def _call(group: list[_Waiting]) -> tuple[list[str], list[Argument]]:
    names: list[str] = []
    arguments: list[Argument] = []
    for waiting in group:
        names += [keys.room(waiting.code), keys.due(keys.shard_of(waiting.code))]
        arguments += waiting.arguments
    return names, arguments
