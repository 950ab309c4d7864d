"""Reviews and hints. They are answered from a task of their own, so that no move waits for them."""

import asyncio
import logging
from collections.abc import Awaitable, Callable

from basepyramid_protocol import Code, Refusal, events, requests, t
from basepyramid_server.features.replays.handlers import finisher_meant, open_race
from basepyramid_server.features.replays.rules.explanations import hint_of, review_of
from basepyramid_server.game.line import Line
from basepyramid_server.game.review import Finding
from basepyramid_server.game.solver import Solution
from basepyramid_server.net.dispatch import Caller, Requester, handler
from basepyramid_server.race.outlook import OutlookTrack
from basepyramid_server.race.record import Record
from basepyramid_server.rooms.membership import Membership
from basepyramid_server.rooms.outlooks import find_outlook
from basepyramid_server.solving import jobs
from basepyramid_server.solving.queue import SolverQueue

RUN_S = 1.5  # of the solver's time, for one run's outlooks

log = logging.getLogger(__name__)


@handler("analyses")
async def review(caller: Caller, asked: requests.Review) -> None:
    caller[Analysis].answer_later(lambda: review_run(caller, asked))


@handler("analyses", "replays")
async def outlooks(caller: Caller, asked: requests.Outlooks) -> None:
    caller[Analysis].answer_later(lambda: _outlooks(caller, asked))


@handler("analyses")
async def hint(caller: Caller, asked: requests.Hint) -> None:
    cursor, note_hint = caller[Membership].board_to_hint()

    async def find() -> events.Hint:
        found = await caller.services[SolverQueue].ask(
            caller.address, Solution, jobs.hint, cursor.board
        )
        await note_hint()
        return hint_of(cursor.race, cursor.seq, found)

    caller[Analysis].answer_later(find)


async def review_run(caller: Requester, asked: requests.Review) -> events.Review:
    (record, steps), access = await open_race(caller, asked.race, "review")
    whose = finisher_meant(record, asked.player, caller.player).player
    line = Line(step.move for step in steps[whose])
    found = await caller.services[SolverQueue].ask(
        caller.address, Finding, jobs.review, record.dealt(), record.head_start, line.moves
    )
    withheld = None if "help" in access.rights else _when_help_opens(record)
    return record.naming.for_reader(review_of(record, whose, line, found, withheld), caller.player)


async def _outlooks(caller: Requester, asked: requests.Outlooks) -> events.Outlooks:
    (record, steps), _ = await open_race(caller, asked.race, "help")
    opening, changes = record.dealt().after(record.head_start), []
    solver = caller.services[SolverQueue]
    for whose, run in steps.items():
        track = OutlookTrack(record.race, whose)
        while await find_outlook(solver, caller.address, track, opening, run, RUN_S):
            pass
        changes += track.changes
    return record.naming.for_reader(events.Outlooks(record.race, changes), caller.player)


def _when_help_opens(record: Record) -> str:
    if record.day:
        return t("The winning line, hints and everyone's runs open when the day is over.")
    if record.round:
        return t("The winning line and hints open when the tournament is over.")
    return t("The winning line and hints open once this run has found a rival.")


class Analysis:
    """A connection's one question for the solver. A newer one takes its place."""

    def __init__(self, caller: Caller) -> None:
        self._connection = caller.connection
        self._task: asyncio.Task[None] | None = None

    async def close(self) -> None:
        if self._task:
            self._task.cancel()

    def answer_later(self, find: Callable[[], Awaitable[events.Event]]) -> None:
        """Answers exactly once, whatever `find` does."""
        answer = self._connection.answer_later()

        async def work() -> None:
            try:
                answer(await find())
            except Refusal as refusal:
                answer(events.Error(refusal.code, refusal.message))
            except Exception:
                log.exception("A review or hint failed.")
                why = t("The server could not work that out. Try again.")
                answer(events.Error(Code.UNAVAILABLE, why))

        def answer_if_cancelled(task: asyncio.Task[None]) -> None:
            if task.cancelled():  # perhaps before `work` had begun
                answer(events.Error(Code.UNAVAILABLE, t("A newer question took this one's place.")))

        if self._task:
            self._task.cancel()
        self._task = asyncio.create_task(work())
        self._task.add_done_callback(answer_if_cancelled)
