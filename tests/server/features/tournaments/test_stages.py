"""What an entrant, the organiser and the projector are told at each stage."""

import pytest

from tests.support.clock import skip
from tests.support.tournaments import hold

RUNNING = ["pause", "lock", "end_round", "end"]
# For each stage: an entrant's `entry` and `turn`, a stranger's `entry`, the organiser's `actions`,
# and what the projector gets for `watch_leaders`.
STAGES = {
    "waiting": ("entered", None, "open", ["start", "lock", "end"], "wrong_state"),
    "countdown": ("entered", "dealt", "open", RUNNING, "locked"),
    "round": ("entered", "dealt", "open", RUNNING, "room"),
    "break": ("entered", None, "open", ["start", "pause", "lock", "end"], "wrong_state"),
    "paused": ("entered", None, "open", ["start", "resume", "lock", "end"], "wrong_state"),
    "last round": ("entered", "dealt", "open", RUNNING[1:], "room"),
    "finished": ("entered", None, "closed", [], "wrong_state"),
}


async def evening(host, ann, node, code):
    """Goes through the stages, and gives the name of each on reaching it."""
    yield "waiting"
    await host.ask("start_tournament", tournament=code)
    await ann.expect("room", round=1, state="countdown")
    yield "countdown"
    await skip(node, 30)
    await ann.expect("board")
    yield "round"
    await ann.ask("resign")
    await ann.expect("tournament", round=1, round_starts_at_ms=None)
    yield "break"
    await host.ask("manage_tournament", tournament=code, action="pause")
    yield "paused"
    await host.ask("start_tournament", tournament=code)
    await ann.expect("room", round=2)
    await skip(node, 30)
    await ann.expect("room", round=2, state="racing")
    yield "last round"
    await ann.ask("resign")
    await ann.expect("tournament", stage="finished")
    yield "finished"


@pytest.mark.parametrize("watching", ["live", "progress"])
async def test_each_stage_is_as_the_table_says(host, ann, bob, node, dial, watching):
    code = await hold(host, ann, countdown_s=30, break_s=600, watching=watching)
    laptop, seen = await dial(node, token=ann.token), {}
    async for stage in evening(host, ann, node, code):
        entrant, stranger, organiser = [
            await wire.ask("follow_tournament", tournament=code) for wire in (laptop, bob, host)
        ]
        leaders = await bob.ask("watch_leaders", tournament=stranger["watch_code"])
        seen[stage] = (
            entrant["entry"],
            entrant.get("turn"),
            stranger["entry"],
            organiser.get("actions", []),
            leaders.get("code", leaders["type"]),
        )
        assert "actions" not in entrant
    assert seen == STAGES
