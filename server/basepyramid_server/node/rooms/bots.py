"""Plays the seats of bots and ghosts. Each next move is a deadline, so any node can make it."""

import asyncio
from contextlib import suppress

from basepyramid_protocol import Refusal
from basepyramid_protocol.cards import Move
from basepyramid_server.bots import levels
from basepyramid_server.bots.sight import Sight
from basepyramid_server.game.solver import Solution
from basepyramid_server.node.net.traffic import UNLIMITED, TrafficShare
from basepyramid_server.node.rooms.updates import RoomUpdater
from basepyramid_server.node.solving.queue import SolverQueue
from basepyramid_server.race import bot_pace
from basepyramid_server.race.room import Played, Room, Seat
from basepyramid_server.store.moves import MovePermit
from basepyramid_server.store.store import Store

THINKING_MS = 4000
MOVE_COST = 6  # in the units of a client's traffic
MAX_MOVES_AT_ONCE = 32  # in one room, so that it holds up no other's deadline for long


class _Bots:
    """Asks the solver for all bots together. Their races were paid for when they started."""

    name = "bots"

    def check_solver_time(self) -> None:
        pass

    def used_solver(self, seconds: float) -> None:
        pass


class BotRunner:
    def __init__(self, store: Store, updater: RoomUpdater, solver: SolverQueue) -> None:
        self._store, self._updater, self._solver = store, updater, solver
        # Each ends within the solver's patience, or at once if its queue is full.
        self.planning: set[asyncio.Task[None]] = set()
        # When many bots are due, they take turns with everything else that the node has to do.
        self._turns = TrafficShare(UNLIMITED)

    async def attend_to(self, code: str) -> None:
        """Does all that has fallen due in a room, its bots' moves included."""
        stored, _ = await self._updater.change(code)
        room, now = stored.room, stored.now
        assert room
        if not any(seat.house for seat in room.playing()):
            return
        made = {seat.player: stored.moves(seat.player) for seat in room.playing() if seat.house}
        horizon_ms, has_moved = bot_pace.horizon_ms(room, now), False
        for _ in range(MAX_MOVES_AT_ONCE):
            await self._turns.turn()
            self._turns.credit -= MOVE_COST
            seat = bot_pace.next_mover(room, now)
            if seat is None or bot_pace.next_move_ms(room, seat) > horizon_ms:
                break
            has_moved = True
            # A board that ends can move the others' deadline, so the room must be read again.
            if not await self._move(room, seat, made[seat.player], now) or not seat.playing:
                break
        if has_moved:
            await self._updater.change(code)

    async def _move(self, room: Room, seat: Seat, made: list[Played], now: int) -> bool:
        """Stores a bot's next move, and adds it to `seat` and `made`. False if it made none."""
        board, seq, ms = room.board_after(made), len(made), bot_pace.next_move_ms(room, seat)
        move: Move | None
        if seat.ghost is None:
            sight = Sight.of(board, seq, [played.move for played in made])
            chance = bot_pace.chance_for(room, seat, "move")
            if (move := levels.choose(seat.level, sight, seat.plan, chance)) is None:
                await self._note(room, seat, seat.plan, now + THINKING_MS)
                self.planning.add(task := asyncio.create_task(self._think(room, seat, sight)))
                task.add_done_callback(self.planning.discard)
                return False
        elif seq < len(seat.ghost.steps):
            move = seat.ghost.steps[seq].move
        else:
            return False
        after, _ = board.play(move)
        pending = MovePermit.of(room, seat).pending(seq + 1, move, after, ms)
        if not await self._store.moves.commit(pending):
            return False
        made.append(played := Played(move, after.left, after.status, ms))
        seat.score.record(played)
        return True

    async def _think(self, room: Room, seat: Seat, sight: Sight) -> None:
        """Has the solver plan the rest of a bot's game from what it remembers, and stores that."""
        remembered = levels.remember(seat.level, sight, bot_pace.chance_for(room, seat, "memory"))
        found: list[Move] = []
        with suppress(Refusal):  # with no plan it plays on by eye
            found = (await self._solver.ask(_Bots(), Solution, levels.plan, remembered)).moves
        with suppress(Refusal):  # it will be thought of again
            await self._note(room, seat, levels.plan_to_keep(sight, found), 0)

    async def _note(self, asked: Room, bot: Seat, plan: list[Move] | None, until: int) -> None:
        """Stores a bot's plan and how long it may think, unless another node has planned since."""

        def note(room: Room) -> None:
            seat = room.seat_of(bot.player)
            if room.race.id == asked.race.id and seat and seat.plan == bot.plan:
                seat.plan, seat.thinking_until = plan, until

        await self._updater.change(asked.code, note)
