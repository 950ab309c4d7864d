"""Plays the seats of bots and ghosts. Each next move is a deadline, so any node can make it."""

import asyncio
from contextlib import suppress
from random import Random

from basepyramid_protocol import Refusal
from basepyramid_protocol.cards import Move
from basepyramid_server.bots import levels
from basepyramid_server.game.solver import Solution
from basepyramid_server.node.rooms.updates import RoomUpdater
from basepyramid_server.node.solving.queue import SolverQueue
from basepyramid_server.race import timing
from basepyramid_server.race.room import Played, Room, Seat
from basepyramid_server.store.moves import MovePermit
from basepyramid_server.store.store import Store

THINKING_MS = 4000


class BotRunner:
    def __init__(self, store: Store, updater: RoomUpdater, solver: SolverQueue) -> None:
        self._store, self._updater, self._solver = store, updater, solver
        # At most as many as the solver's queue holds: the rest are refused at once.
        self.planning: set[asyncio.Task[None]] = set()

    async def attend_to(self, code: str) -> None:
        """Do all that has fallen due in a room, its bots' moves included."""
        stored, _ = await self._updater.change(code)
        room = stored.room
        assert room
        due = [s for s in room.playing() if s.house and timing.bot_due(room, s) <= stored.now]
        for seat in due:
            await self._move(room, seat, stored.moves(seat.player), stored.now)
        if due:
            await self._updater.change(code)

    async def _move(self, room: Room, seat: Seat, made: list[Played], now: int) -> None:
        board, seq = room.board_after(made), len(made)
        move: Move | None
        ms = -1
        if seat.ghost is None:
            rest = None if seat.plan is None else seat.plan[seq:]
            move = levels.choose(seat.level, board.view(seq), rest, Random())
            if move is None:
                await self._note(room, seat, None, now + THINKING_MS)
                self.planning.add(task := asyncio.create_task(self._think(room, seat, made)))
                task.add_done_callback(self.planning.discard)
                return
        elif seq < len(seat.ghost.steps):
            move, ms = seat.ghost.steps[seq]
        else:
            return
        after, _ = board.play(move)
        await self._store.moves.commit(MovePermit.of(room, seat).pending(seq + 1, move, after, ms))

    async def _think(self, room: Room, seat: Seat, made: list[Played]) -> None:
        moves, opening = [played.move for played in made], room.board_after()
        views = [board.view(seq) for seq, board in enumerate(opening.through(moves))]
        line: list[Move] = []
        with suppress(Refusal):  # with no plan it plays on by eye
            remembered = levels.remember(opening.variant, views)
            line = (await self._solver.ask(Solution, levels.plan, remembered)).moves
        with suppress(Refusal):  # it will be thought of again
            await self._note(room, seat, moves + line, 0)

    async def _note(self, asked: Room, bot: Seat, plan: list[Move] | None, until: int) -> None:
        def note(room: Room) -> None:
            seat = room.seat_of(bot.player)
            if room.race.id == asked.race.id and seat and seat.plan is None:
                seat.plan, seat.thinking_until = plan, until

        await self._updater.change(asked.code, note)
