"""Committing moves in groups."""

import asyncio
from collections import deque
from typing import NamedTuple

from basepyramid_protocol.cards import Move
from basepyramid_server.game.board import Board
from basepyramid_server.race.room import Room
from basepyramid_server.store import keys
from basepyramid_server.store.database import Argument, Database, Unavailable
from basepyramid_server.store.records import pack_move_head

MAX_GROUP = 256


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
        while await self._has_moves.wait():
            group = [self._queue.popleft() for _ in range(min(MAX_GROUP, len(self._queue)))]
            if not self._queue:
                self._has_moves.clear()
            await self._write(group)

    async def _write(self, group: list[_Waiting]) -> None:
        names: list[str] = []
        arguments: list[Argument] = []
        for waiting in group:
            names += [keys.room(waiting.code), keys.due(keys.shard_of(waiting.code))]
            arguments += waiting.arguments
        try:
            numbers = await self._database.run("commit_moves", names, *arguments)
        except Unavailable:
            numbers = [None] * len(group)
        for waiting, n in zip(group, numbers, strict=True):
            if waiting.outcome.cancelled():
                continue
            if n is None:
                waiting.outcome.set_exception(Unavailable())
            else:
                waiting.outcome.set_result(n)
