"""Lifelines and undo, over real sockets."""

import asyncio
import copy
from random import Random

import msgspec
import pytest

from basepyramid_protocol import Refusal, events
from basepyramid_protocol.variants import BASE
from basepyramid_server.features.replays.rules.verify import verify
from basepyramid_server.game.board import Board
from basepyramid_server.game.deal import deck_of
from basepyramid_server.race import bot_pace, rewinds
from basepyramid_server.rooms import lifelines
from basepyramid_server.solving.queue import SolverQueue
from tests.support.clock import skip
from tests.support.decks import WON, careless_game, careless_seed, move_of, winning_steps
from tests.support.wire import start_race, until

SEED, LOST_SEED = careless_seed("win"), careless_seed("loss")
GAME, LOSING_SEQ = careless_game(SEED)
STUCK_SEQ, KEPT = len(GAME["moves"]), GAME["moves"][: LOSING_SEQ - 1]


async def get_stuck(wire):
    await wire.play(GAME, stop=STUCK_SEQ - 1)
    return await wire.move(STUCK_SEQ, GAME["moves"][-1])


async def go_back(wire, node, *others):
    await skip(node, 5, *others)
    return await wire.expect("board", player=wire.player, where=lambda b: "rewound_to" in b)


async def play_on(wire, board, steps):
    for seq, step in enumerate(steps, start=board["seq"] + 1):
        answer = await wire.move(seq, step)
        assert answer["type"] == "diff", answer
    return answer


async def clear_with_a_lifeline(wire, node):
    await get_stuck(wire)
    await play_on(wire, await go_back(wire, node), winning_steps(SEED, KEPT))
    return await wire.expect("result")


async def test_stuck_board_pauses_and_goes_back_to_before_the_move_that_lost_it(
    ann, bob, cat, node
):
    await cat.ask("watch", room=await start_race(ann, bob, seed=SEED, lifelines=2))
    stuck = await get_stuck(ann)
    assert (stuck["status"], stuck["rewinding"], stuck["lifelines"]) == ("playing", True, 1)
    assert stuck["why_stuck"].startswith("Stuck: ")
    assert await ann.refused("move", seq=STUCK_SEQ + 1, action="draw") == "not_playing"
    await bob.expect("progress", lifelines=1, left=stuck["left"], status="playing")
    await cat.expect("outlook", player=ann.player, verdict="loss", seq=LOSING_SEQ)

    board = await go_back(ann, node)
    then = Board.deal(BASE, deck_of(SEED)).after(map(move_of, KEPT))
    assert (board["seq"], board["rewound_to"]) == (STUCK_SEQ + 1, LOSING_SEQ - 1)
    assert (board["lifelines"], board["tableau"]) == (1, list(then.tableau))
    assert move_of(board["mistake"]) == move_of(GAME["moves"][LOSING_SEQ - 1])
    assert board["reason"].startswith("That ") and "undecided" not in board
    assert set(board["reason_cards"]) <= {*then.tableau, *then.exposed()}
    assert board["ms"] >= stuck["ms"] + 5000
    watched = await cat.expect("board", player=ann.player, seq=board["seq"])
    assert watched == {name: held for name, held in board.items() if name != "seen"}
    await cat.expect("outlook", player=ann.player, verdict="win", seq=board["seq"])
    assert await bob.seen("board", player=ann.player) == []

    await ann.ask("resign")
    await bob.ask("resign")
    first = (await ann.expect("result"))["standings"][0]
    assert (first["left"], first["lifelines_spent"]) == (stuck["left"], 1)
    assert first["left"] < board["left"] and first["ms"] <= stuck["ms"]


async def test_same_mistake_goes_back_to_where_the_board_last_stood_until_none_is_left(ann, node):
    await start_race(ann, seed=SEED, lifelines=2)
    await get_stuck(ann)
    first = await go_back(ann, node)
    assert (await play_on(ann, first, GAME["moves"][len(KEPT) :]))["lifelines"] == 0
    second = await go_back(ann, node)
    assert (second["rewound_to"], second["lifelines"]) == (first["seq"], 0)
    last = await play_on(ann, second, GAME["moves"][len(KEPT) :])
    assert (last["status"], "rewinding" in last) == ("stuck", False)
    await ann.expect("result")


async def test_deal_that_could_never_be_won_gives_no_lifeline(ann):
    await start_race(ann, seed=LOST_SEED, lifelines=3)
    await ann.play(careless_game(LOST_SEED)[0])
    assert (await ann.expect("result"))["standings"][0]["status"] == "stuck"


async def test_clear_with_a_lifeline_sets_no_time_and_replays_reviews_and_verifies(
    ann, node, deals
):
    deals(SEED)
    await start_race(ann, seed=None, lifelines=1)
    race = (await clear_with_a_lifeline(ann, node))["race"]
    profile = await ann.ask("profile")
    assert (profile["clears"], profile["best"]) == (1, [])
    assert "A lifeline took back" in (await ann.ask("review", race=race))["summary"]
    found = (await ann.ask("outlooks", race=race))["outlooks"]
    assert [(one["seq"], one["verdict"]) for one in found] == [
        (0, "win"),
        (LOSING_SEQ, "loss"),
        (STUCK_SEQ + 1, "win"),
    ]
    replay = await ann.ask("replay", race=race)
    verify(msgspec.convert(replay, events.Replay))
    for forge, words in (
        (lambda it: it.update(lifelines=0), "status"),
        (lambda it: it["players"][0]["rewinds"][0].update(to=STUCK_SEQ), "not on its line"),
        (lambda it: it["players"][0]["rewinds"][0].update(undo=True), "only follows"),
        (lambda it: it["players"][0].update(rewinds=[]), "only follows"),
        (lambda it: it["standings"][0].update(lifelines_spent=0), "lifelines_spent"),
        (lambda it: it["players"][0]["moves"][STUCK_SEQ - 1].update(ms=5001), "pause|before"),
    ):
        forge(forged := copy.deepcopy(replay))
        with pytest.raises(Refusal, match=words):
            verify(msgspec.convert(forged, events.Replay))
    await ann.ask("retry", race=race, seq=STUCK_SEQ + 1)
    await play_on(ann, await ann.expect("board", seq=0), winning_steps(SEED, KEPT))


async def test_ghost_spends_its_lifeline_and_its_rival_has_as_many(ann, bob, node):
    await start_race(ann, seed=SEED, lifelines=1)
    race = (await clear_with_a_lifeline(ann, node))["race"]
    assert (await bob.ask("ghost", race=race))["lifelines"] == 1
    await skip(node, 3)
    await bob.expect("board", lifelines=1)
    await bob.ask("resign")
    ghost = (await bob.expect("result"))["standings"][0]
    assert (ghost["ghost"], ghost["status"], ghost["lifelines_spent"]) == (True, "cleared", 1)


async def test_bots_spend_lifelines_and_their_runs_verify(ann, node, monkeypatch):
    # Their luck comes from the race's id, and with some ids all three clear at the first try.
    monkeypatch.setattr(bot_pace, "Random", lambda seed: Random(seed.partition("/")[2]))
    options = {"seats": 4, "bots": 3, "bot_level": "novice", "time_limit_s": 3600}
    await start_race(ann, seed=SEED, lifelines=2, **options)
    await ann.ask("resign")
    result = await ann.expect("result")
    bots = [line for line in result["standings"] if line["bot"]]
    assert all(line["status"] == "cleared" or line["lifelines_spent"] == 2 for line in bots)
    assert any(line["lifelines_spent"] for line in bots)
    verify(msgspec.convert(await ann.ask("replay", race=result["race"]), events.Replay))


async def test_another_node_ends_the_pause_and_a_player_who_returns_in_it_is_told(
    new_node, dial, node, stack
):
    doomed = await new_node()
    ann = await dial(doomed)
    code = await start_race(ann, seed=SEED, lifelines=1)
    await get_stuck(ann)
    await doomed.stop()
    again = await dial(node, token=ann.token)
    await again.ask("join", room=code)
    await again.expect("board", seq=STUCK_SEQ, status="playing", rewinding=True, lifelines=0)
    board = await go_back(again, node)
    assert board["rewound_to"] == LOSING_SEQ - 1
    reloaded = await dial(await new_node(), token=ann.token)
    await reloaded.ask("join", room=code)
    assert (await reloaded.expect("board"))["reason"] == board["reason"]


async def test_solver_that_does_not_answer_leaves_the_last_known_win_and_blames_no_move(
    ann, node, monkeypatch
):
    assert lifelines.GRACE_S + rewinds.RETRY_MS / 1000 < 2
    await start_race(ann, seed=SEED, lifelines=1)
    monkeypatch.setattr(node.services[SolverQueue], "ask", lambda *_: asyncio.Event().wait())
    monkeypatch.setattr(rewinds, "PAUSE_MS", 0)
    await get_stuck(ann)
    await ann.expect(
        "board", seq=STUCK_SEQ + 1, rewound_to=0, undecided=True, mistake=None, reason=None
    )


async def test_late_spectator_sees_the_pause_and_the_rewind_late(ann, bob, cat, node):
    await cat.ask(
        "watch", room=await start_race(ann, bob, seed=SEED, lifelines=1, watching="delayed")
    )
    await get_stuck(ann)
    await go_back(ann, node)
    assert await cat.seen("diff") == []
    await skip(node, 31)
    await cat.expect("diff", seq=STUCK_SEQ, rewinding=True)
    assert (await cat.expect("board", player=ann.player, rewound_to=LOSING_SEQ - 1))["reason"]


async def test_program_that_knows_nothing_of_lifelines_plays_on(new_client, node):
    client = await new_client(node)
    await client.create(seats=1, seed=SEED, countdown_s=0, lifelines=1)
    await client.ready()
    moves = iter(map(move_of, [*GAME["moves"], *winning_steps(SEED, KEPT)]))

    async def pass_the_pause():
        await until(lambda: client.state.rewinding)
        await skip(node, 5)

    waiting = asyncio.create_task(pass_the_pause())
    async for _ in client.turns():
        client.play(next(moves))
    await waiting
    assert (await client.result()).standings[0].status == "cleared"


async def test_undo_goes_back_a_move_at_a_time_and_sets_no_best_time(ann, deals, monkeypatch):
    deals(*["1"] * 3)
    await start_race(ann, seed=None)
    assert await ann.refused("undo", seq=1) == "wrong_state"
    await ann.play(WON, stop=2)
    assert (await ann.ask("undo", seq=3))["rewound_to"] == 1
    assert (await ann.ask("undo", seq=3))["seq"] == 3  # resent
    board = await ann.ask("undo", seq=4)
    assert (board["rewound_to"], len(await ann.seen("board"))) == (0, 4)
    await play_on(ann, board, WON["moves"][:1])
    monkeypatch.setattr(rewinds, "MAX_UNDOS", 2)
    assert await ann.refused("undo", seq=6) == "limit_reached"
    await play_on(ann, {"seq": 5}, WON["moves"][1:])
    race = (await ann.expect("result"))["race"]
    assert (await ann.ask("profile"))["best"] == []
    verify(msgspec.convert(await ann.ask("replay", race=race), events.Replay))


async def test_review_numbers_its_move_along_the_line_without_undos(ann):
    await start_race(ann, seed=SEED)
    await ann.play(GAME, stop=1)
    await play_on(ann, await ann.ask("undo", seq=2), GAME["moves"])
    review = await ann.ask("review", race=(await ann.expect("result"))["race"])
    assert review["move"] == LOSING_SEQ
    assert review["headline"].startswith(f"Move {LOSING_SEQ} lost it")
    assert review["summary"].startswith(f"{review['headline']} {review['reason']}")
    assert review["reason_cards"]


async def test_race_with_a_rival_and_the_daily_have_no_undo(ann, bob, cat, deals):
    deals(*["1"] * 3)
    await start_race(ann, bob)
    await cat.ask("daily")
    for wire in (ann, cat):
        assert await wire.refused("undo", seq=1) in ("locked", "not_playing")
    await cat.expect("board")
    assert await cat.refused("undo", seq=1) == "locked"
