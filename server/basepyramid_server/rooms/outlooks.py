"""Asks the solver about a room's boards while somebody is watching them."""

import asyncio
import logging
from collections.abc import Callable, Collection, Sequence

from basepyramid_protocol import Refusal
from basepyramid_server.game.board import Board
from basepyramid_server.game.line import Line
from basepyramid_server.game.review import Finding
from basepyramid_server.game.verdicts import Verdicts
from basepyramid_server.race.outlook import OutlookTrack
from basepyramid_server.race.reason_words import why_lost
from basepyramid_server.race.room import Played, Step
from basepyramid_server.rooms.replica import RoomReplica
from basepyramid_server.rooms.viewer import Viewer
from basepyramid_server.solving.jobs import find_verdicts, last_chance
from basepyramid_server.solving.queue import WATCHERS, Asker, SolverQueue

SEARCH_S = 0.5  # for one question, so that a hard one holds up other rooms' for little
# After a question that is not decided, a room leaves the solver to the others for this long.
REST_S = 2
# A player who has just finished is not yet watching, and most races end before they would be.
FINISHED_PLAYER_S = 1

log = logging.getLogger(__name__)


async def find_outlook(
    solver: SolverQueue,
    asker: Asker,
    track: OutlookTrack,
    opening: Board,
    made: Sequence[Played | Step],
    seconds: float,
) -> Verdicts | None:
    """Has the solver answer a track's next question, if it has one, and say why a move lost."""
    if (moves := track.question(made)) is None:
        return None
    line = Line(one.move for one in made[: track.next_seq]).moves
    found = await solver.ask(asker, Verdicts, find_verdicts, opening.after(line), moves, seconds)
    reason = None
    if found.first_lost <= len(moves) and (losing := [*line, *moves[: found.first_lost]]):
        before = opening.after(losing[:-1])
        finding = await solver.ask(asker, Finding, last_chance, before, losing[-1:], seconds)
        reason = finding.reason
    track.answer(made, len(moves), found, reason and why_lost(reason))
    return found


class OutlookFinder:
    """Has one question at a time with the solver, however many viewers and boards there are."""

    def __init__(self, solver: SolverQueue) -> None:
        self._solver = solver
        self._watched: tuple[RoomReplica, Callable[[], None]] | None = None
        self._task: asyncio.Task[None] | None = None
        self._timer: asyncio.TimerHandle | None = None
        self.is_wanted = False

    def note_audience(
        self, replica: RoomReplica, viewers: Collection[Viewer], on_found: Callable[[], None]
    ) -> None:
        room = replica.room
        shows_boards = bool(replica.live) and room.options.watching != "progress"
        self._watched = replica, on_found
        viewers = [viewer for viewer in viewers if viewer.may("live_verdicts", room.race)]
        if (shows_boards or replica.late) and any(not viewer.seated for viewer in viewers):
            self._begin()
        elif shows_boards and room.playing() and any(not room.is_racing(v.player) for v in viewers):
            if not (self._timer or self.is_wanted):
                self._timer = asyncio.get_running_loop().call_later(FINISHED_PLAYER_S, self._begin)
        else:
            self.stop()

    def note_move(self) -> None:
        if self.is_wanted and (self._task is None or self._task.done()):
            self._task = asyncio.create_task(self._find())

    def stop(self) -> None:
        for pending in (self._timer, self._task):
            if pending:
                pending.cancel()
        self._timer, self._task, self._watched, self.is_wanted = None, None, None, False

    def _begin(self) -> None:
        self.is_wanted = True
        self.note_move()

    async def _find(self) -> None:
        try:
            while self._watched and await self._go_round(*self._watched):
                pass
        except Exception:
            log.exception("An outlook could not be worked out.")

    async def _go_round(self, live: RoomReplica, on_found: Callable[[], None]) -> bool:
        """Asks about each board that needs it, and says whether any did."""
        has_asked = False
        sources = [live] if live.room.options.watching != "progress" else []
        if live.late and live.late.room.race.id != live.room.race.id:
            sources.append(live.late)
        for source in sources:
            # A rematch replaces these while the solver thinks.
            room, made = source.room, source.moves
            for player in list(made) if room.is_dealt else ():
                key = room.race.id, player
                track = live.tracks.setdefault(key, OutlookTrack(*key))
                changes = len(track.changes)
                try:
                    found = await find_outlook(
                        self._solver, WATCHERS, track, room.board_after(), made[player], SEARCH_S
                    )
                except Refusal:
                    await asyncio.sleep(REST_S)
                    return True
                has_asked |= found is not None
                if len(track.changes) > changes:
                    on_found()
                if found and found.verdict == "unknown":
                    await asyncio.sleep(REST_S)
        return has_asked
