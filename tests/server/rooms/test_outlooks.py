from random import Random

import pytest

from basepyramid_protocol.variants import BASE
from basepyramid_server.game.board import Board
from basepyramid_server.game.deal import deck_of
from basepyramid_server.game.solver import solve
from basepyramid_server.game.verdicts import verdicts
from basepyramid_server.race.outlook import OutlookTrack
from basepyramid_server.race.room import Step
from basepyramid_server.solving.queue import SolverQueue
from tests.support.clock import skip
from tests.support.decks import WON, careless_game, move_of
from tests.support.league import begin_daily
from tests.support.wire import start_race

LOST, LOSING_SEQ = careless_game("1")


@pytest.fixture
def questions(node, monkeypatch):
    asked, ask = [], node.services[SolverQueue].ask
    monkeypatch.setattr(
        node.services[SolverQueue],
        "ask",
        lambda *question: asked.append(question) or ask(*question),
    )
    return asked


def changes(frames, player):
    return [
        (f["seq"], f["verdict"]) for f in frames if f["type"] == "outlook" and f["player"] == player
    ]


async def test_spectators_hear_of_the_losing_move_after_it_and_racers_never(
    ann, bob, cat, node, dial
):
    code = await start_race(ann, bob)
    await cat.ask("watch", room=code)
    await cat.expect("outlook", player=ann.player, verdict="win")
    await ann.play(LOST, stop=LOSING_SEQ + 1)
    loss = await cat.expect("outlook", player=ann.player, verdict="loss")
    diff = await cat.expect("diff", seq=LOSING_SEQ)
    assert (cat.frames.index(diff) < cat.frames.index(loss), loss["ms"]) == (True, diff["ms"])
    assert changes(cat.frames, ann.player) == [(0, "win"), (LOSING_SEQ, "loss")]

    late = await dial(node)
    await late.ask("watch", room=code)
    assert changes(await late.seen("outlook"), ann.player) == [(LOSING_SEQ, "loss")]
    assert await ann.seen("outlook") == await bob.seen("outlook") == []
    await bob.ask("resign")
    await bob.expect("outlook", player=ann.player, verdict="loss")


async def test_solver_is_asked_only_for_watchers_and_once_for_all(ann, node, dial, questions):
    code = await start_race(ann)
    await ann.play(LOST, stop=LOSING_SEQ)
    assert questions == []
    fans = [await dial(node) for _ in range(5)]
    for fan in fans:
        await fan.ask("watch", room=code)
        await fan.expect("outlook", verdict="loss", seq=LOSING_SEQ)
    await ann.play(LOST, start=LOSING_SEQ)
    await fans[0].expect("result")
    assert len(questions) == 2  # where it was lost, and why


async def test_progress_room_has_no_outlook(ann, bob, cat, questions):
    await cat.ask("watch", room=await start_race(ann, bob, watching="progress"))
    await ann.play(LOST)
    await bob.ask("resign")
    await cat.expect("result")
    assert await cat.seen("outlook") == await ann.seen("outlook") == questions == []


async def test_outlook_is_never_ahead_of_a_delayed_board(ann, bob, cat, node):
    await cat.ask("watch", room=await start_race(ann, bob, watching="delayed"))
    await bob.ask("resign")
    await skip(node, 20)
    await ann.play(LOST, stop=LOSING_SEQ)
    await skip(node, 11)
    for wire in (cat, bob):
        await wire.expect("outlook", player=ann.player, verdict="win")
        assert await wire.seen("outlook", verdict="loss") == []
    await skip(node, 20)
    for wire in (cat, bob):
        loss = await wire.expect("outlook", verdict="loss")
        assert wire.frames.index(await wire.expect("diff", seq=LOSING_SEQ)) < wire.frames.index(
            loss
        )


async def test_replay_has_outlooks_under_the_dailys_lock(node_at, dial):
    node = await node_at("2030-01-16 12:00")
    ann, bob = await dial(node), await dial(node)
    race = (await begin_daily(ann, node))["race"]
    await ann.play(LOST)
    await ann.expect("result")
    assert await bob.refused("outlooks", race=race) == "locked"
    assert await ann.refused("outlooks", race=race) == "locked"
    await skip(node, 86_400)
    found = (await bob.ask("outlooks", race=race))["outlooks"]
    assert changes(found, ann.player) == [(0, "win"), (LOSING_SEQ, "loss")]


async def test_listing_counts_only_racers_who_are_here_and_moving(ann, bob, cat, node):
    async def active():
        return (await cat.ask("rooms"))["rooms"][0]["active"]

    await start_race(ann, bob, public=True)
    await cat.ask("create", public=True)
    assert await active() == 2
    await skip(node, 31)
    await ann.play(WON, stop=1)
    assert await active() == 1
    await ann.close()
    await bob.expect("presence", away=[ann.player])
    assert await active() == 0


@pytest.mark.parametrize("seed", range(12))
def test_verdicts_found_a_few_moves_at_a_time_are_the_solvers(seed):
    opening, chance = Board.deal(BASE, deck_of(str(seed))), Random(seed)
    steps = [
        Step(move_of(step), ms) for ms, step in enumerate(careless_game(str(seed))[0]["moves"])
    ]
    boards = opening.through(step.move for step in steps)
    track, made = OutlookTrack("race", "player"), 0
    while made < len(steps):
        made = min(len(steps), made + chance.randint(1, 5))
        if (moves := track.question(steps[:made])) is not None:
            found = verdicts(boards[track.next_seq], moves, lambda positions: False)
            track.answer(steps, len(moves), found)
    told = [track.changes_up_to(seq)[-1].verdict for seq in range(len(boards))]
    assert told == [solve(board).verdict for board in boards]
