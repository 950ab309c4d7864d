"""Reviews and hints. They are answered from a task of their own, so that no move waits for them."""

import asyncio
import logging
from collections.abc import Awaitable, Callable

from basepyramid_protocol import Code, Refusal, events, requests
from basepyramid_protocol.sentences import t
from basepyramid_server.game.solver import Solution
from basepyramid_server.node.api.caller import Caller
from basepyramid_server.node.solving import jobs
from basepyramid_server.race.explanations import hint_of

log = logging.getLogger(__name__)


async def review(caller: Caller, asked: requests.Review) -> None:
    _answer_later(
        caller, lambda: caller.services.replays.review(asked, caller.player, caller.address)
    )


async def outlooks(caller: Caller, asked: requests.Outlooks) -> None:
    _answer_later(
        caller, lambda: caller.services.replays.outlooks(asked, caller.player, caller.address)
    )


async def trap(caller: Caller, asked: requests.Trap) -> None:
    _answer_later(caller, lambda: caller.services.traps.trap(asked, caller.player, caller.address))


async def hint(caller: Caller, asked: requests.Hint) -> None:
    cursor, note_hint = caller.membership.board_to_hint()

    async def find() -> events.Hint:
        found = await caller.services.solver.ask(caller.address, Solution, jobs.hint, cursor.board)
        await note_hint()
        return hint_of(cursor.race, cursor.seq, found)

    _answer_later(caller, find)


def _answer_later(caller: Caller, find: Callable[[], Awaitable[events.Event]]) -> None:
    """Answers exactly once, whatever `find` does. A connection keeps only its newest question."""
    answer = caller.connection.answer_later()

    async def work() -> None:
        try:
            answer(await find())
        except Refusal as refusal:
            answer(events.Error(refusal.code, refusal.message))
        except Exception:
            log.exception("A review or hint failed.")
            answer(
                events.Error(Code.UNAVAILABLE, t("The server could not work that out. Try again."))
            )

    def answer_if_cancelled(task: asyncio.Task[None]) -> None:
        if task.cancelled():  # perhaps before `work` had begun
            answer(events.Error(Code.UNAVAILABLE, t("A newer question took this one's place.")))

    if caller.analysis:
        caller.analysis.cancel()
    caller.analysis = asyncio.create_task(work())
    caller.analysis.add_done_callback(answer_if_cancelled)
