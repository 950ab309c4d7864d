"""Makes the moves that the server makes: those of bots and ghosts, and the rewinds of lifelines.

Each is a deadline, so any node can make it.
"""

import asyncio
from contextlib import suppress
from functools import partial

from basepyramid_protocol import Move, Refusal
from basepyramid_server.bots import levels
from basepyramid_server.bots.sight import Sight
from basepyramid_server.game.line import Action, Line, Rewind
from basepyramid_server.game.review import LifelineFinding
from basepyramid_server.game.solver import Solution
from basepyramid_server.net.traffic import UNLIMITED, TrafficShare
from basepyramid_server.race import bot_pace, rewinds, seating, timing
from basepyramid_server.race.room import Played, Room, Seat, Step, status_after
from basepyramid_server.rooms.lifelines import Lifelines
from basepyramid_server.rooms.move_store import MovePermit, MoveStore
from basepyramid_server.rooms.updates import RoomUpdater
from basepyramid_server.runtime.services import Hook, Services, deadline
from basepyramid_server.solving.queue import NodeAsker, SolverQueue
from basepyramid_server.store.deadlines import Deadline

THINKING_MS = 4000
MOVE_COST = 6  # in the units of a client's traffic
MAX_MOVES_AT_ONCE = 32  # in one room, so that it holds up no other's deadline for long

BOTS = NodeAsker("bots")

# Stores what has been added to a run that a seat is playing back.
FOLLOWING_RUN: Hook[[Services, Room, Seat], None] = Hook()


class BotRunner:
    def __init__(self, services: Services) -> None:
        self._services, self._updater = services, services[RoomUpdater]
        self._solver, self._lifelines = services[SolverQueue], services[Lifelines]
        # Each ends within the solver's patience, or at once if its queue is full.
        self._planning: set[asyncio.Task[None]] = set()
        # When many bots are due, they take turns with everything else that the node has to do.
        self._turns = TrafficShare(UNLIMITED)

    def tasks(self) -> list[asyncio.Task[object]]:
        """Gives all that is waiting for the solver."""
        return [*self._planning, *self._lifelines.searches.values()]

    async def attend_to(self, code: str) -> None:
        """Does all that has fallen due in a room, its bots' moves included."""
        stored, _ = await self._updater.change(code)
        room, now = stored.room, stored.now
        assert room
        if room.empty_since is not None and now >= room.empty_since + timing.NAME_CHECK_MS:
            people = filter(None, (place.person for place in room.named_places()))
            names = await self._services.players.names(people)
            await self._updater.change(code, partial(seating.rename, names=names))
        for following in [one for one in room.seats if one.follows_live_run and room.is_dealt]:
            await FOLLOWING_RUN.run(self._services, room, following)
            stored, _ = await self._updater.change(code)
            room = stored.room or room
        seats = [seat for seat in room.playing() if seat.house or seat.score.rewinding]
        if not seats or room.race.paused_at:
            return
        made = {seat.player: stored.moves(seat.player) for seat in seats}
        horizon_ms, has_moved = bot_pace.horizon_ms(room, now), False
        for paused in [seat for seat in seats if seat.score.rewinding and not seat.ghost]:
            run = made[paused.player]
            found = self._lifelines.finding_for(room, paused, run, now)
            if found and not paused.house and now >= rewinds.pause_ends_at(room, paused):
                rewind = await self._rewind_by(room, found)
                has_moved |= await self._store_action(room, paused, run, rewind, -1)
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
        action: Action | None
        if seat.ghost:
            action = next((step.move for step in seat.ghost.steps[len(made) :]), None)
        elif seat.score.rewinding:
            found = self._lifelines.finding_for(room, seat, made, now)
            action = await self._rewind_by(room, found) if found else None
        else:
            action = await self._choose(room, seat, made, now)
        ms = bot_pace.next_move_ms(room, seat)
        return action is not None and await self._store_action(room, seat, made, action, ms)

    async def _rewind_by(self, asked: Room, found: LifelineFinding) -> Rewind:
        """Stores a lifeline's finding ahead of its rewind. Of two nodes', the first counts."""
        first = found

        def note(room: Room) -> None:
            nonlocal first
            if room.race.id == asked.race.id:
                first = rewinds.keep_finding(room, found)

        await self._updater.change(asked.code, note)
        return Rewind(first.to)

    async def _choose(self, room: Room, seat: Seat, made: list[Played], now: int) -> Move | None:
        """Gives a bot's next move, or None if it has stopped to think."""
        line = Line(played.move for played in made)
        sight = Sight.of(room.board_after(made), len(made), line.moves, line.mistakes)
        chance = bot_pace.chance_for(room, seat, "move")
        if (move := levels.choose(seat.level, sight, seat.plan, chance)) is None:
            await self._store_plan(room, seat, seat.plan, now + THINKING_MS)
            self._planning.add(task := asyncio.create_task(self._think(room, seat, sight)))
            task.add_done_callback(self._planning.discard)
        return move

    async def _store_action(
        self, room: Room, seat: Seat, made: list[Played], action: Action, ms: int
    ) -> bool:
        after = room.board_after([*made, Step(action, ms)])
        status = status_after(after, room.lifelines_of(seat))
        pending = MovePermit.of(room, seat).pending(len(made) + 1, action, after.left, status, ms)
        if not await self._services[MoveStore].commit(pending):
            return False
        made.append(played := Played(action, after.left, status, ms))
        seat.score.record(played)
        return True

    async def _think(self, room: Room, seat: Seat, sight: Sight) -> None:
        """Has the solver plan the rest of a bot's game from what it remembers, and stores that."""
        remembered = levels.remember(seat.level, sight, bot_pace.chance_for(room, seat, "memory"))
        found: list[Move] = []
        with suppress(Refusal):  # with no plan it plays on by eye
            found = (await self._solver.ask(BOTS, Solution, levels.plan, remembered)).moves
        with suppress(Refusal):  # it will be thought of again
            await self._store_plan(room, seat, levels.plan_to_keep(sight, found), 0)

    async def _store_plan(
        self, asked: Room, bot: Seat, plan: list[Move] | None, until: int
    ) -> None:
        """Stores a bot's plan and how long it may think, unless another node has planned since."""

        def note(room: Room) -> None:
            seat = room.seat_of(bot.player)
            if room.race.id == asked.race.id and seat and seat.plan == bot.plan:
                seat.plan, seat.thinking_until = plan, until

        await self._updater.change(asked.code, note)


@deadline("room")
async def _attend_to_room(services: Services, due: Deadline) -> None:
    await services[BotRunner].attend_to(due.name)
