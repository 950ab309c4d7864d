"""Asks the solver where a stuck board should go back to, during its pause.

A search is not stored. The pause's end is a deadline, and whichever node meets it asks again.
"""

import asyncio
from collections.abc import Sequence
from contextlib import suppress

from basepyramid_protocol import Move, Refusal
from basepyramid_server.game.board import Board
from basepyramid_server.game.line import Line
from basepyramid_server.game.review import Finding, LifelineFinding
from basepyramid_server.race import rewinds
from basepyramid_server.race.room import Played, Room, Seat
from basepyramid_server.rooms.start_costs import payer
from basepyramid_server.runtime.services import Services
from basepyramid_server.solving.jobs import last_chance
from basepyramid_server.solving.queue import Asker, NodeAsker, SolverQueue

SEARCH_S = 1.5
GRACE_S = 1.5  # past the pause. With `rewinds.RETRY_MS`, the solver holds a board up for under 2 s.
KEEP_S = 30  # for an answer that another node has acted on
# A player can choose a deal that is slow to solve, so those deals wait in a line of their own.
PICKED_DEALS, CUSTOM_DEALS = NodeAsker("lifelines"), NodeAsker("custom deals")


class Lifelines:
    def __init__(self, services: Services) -> None:
        self._solver = services[SolverQueue]
        self.searches: dict[tuple[str, str, int], asyncio.Task[LifelineFinding]] = {}

    async def is_lost(self, room: Room) -> bool:
        """Says whether the solver finds that a room's deal can never be won."""
        asker = payer() or CUSTOM_DEALS
        found = await self._ask(asker, room.board_after(), [], SEARCH_S + GRACE_S)
        return found.verdict == "unwinnable"

    def finding_for(
        self, room: Room, seat: Seat, made: Sequence[Played], now: int
    ) -> LifelineFinding | None:
        """Says where a paused board goes back to, once that is known. The first call searches."""
        key = room.race.id, seat.player, len(made)
        if (search := self.searches.get(key)) is None:
            pause_s = max(0, rewinds.pause_ends_at(room, seat) - now) / 1000
            patience_s = min(pause_s, rewinds.PAUSE_MS / 1000) + GRACE_S
            finding = self._find(room, seat.player, list(made), patience_s)
            self.searches[key] = search = asyncio.create_task(finding)
            asyncio.get_running_loop().call_later(KEEP_S, self.searches.pop, key)
        return search.result() if search.done() else None

    async def _find(
        self, room: Room, player: str, made: Sequence[Played], patience_s: float
    ) -> LifelineFinding:
        line = Line(one.move for one in made)
        board = room.board_after().after(line.moves[: line.safe])
        asker = CUSTOM_DEALS if room.race.custom else PICKED_DEALS
        found = await self._ask(asker, board, line.moves[line.safe :], patience_s)
        to, is_decided = line.seqs[line.safe + found.made], found.verdict == "mistake"
        return LifelineFinding(player, len(made) + 1, to, is_decided, found.reason)

    async def _ask(
        self, asker: Asker, board: Board, moves: list[Move], patience_s: float
    ) -> Finding:
        asker.check_solver_time()
        with suppress(Refusal, TimeoutError):
            async with asyncio.timeout(patience_s):
                return await self._solver.ask(asker, Finding, last_chance, board, moves, SEARCH_S)
        return Finding("unknown")
