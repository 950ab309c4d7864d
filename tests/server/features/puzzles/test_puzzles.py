"""Puzzles, a player's own, and the rush, over the wire."""

import asyncio
import json

import pytest

from basepyramid_server.features.puzzles.rules import training
from basepyramid_server.features.puzzles.store import PuzzleStore
from basepyramid_server.runtime.limits import Limits, Rate
from basepyramid_server.solving import queue
from tests.support.clock import go_to, skip
from tests.support.decks import careless_game, careless_seed
from tests.support.league import begin_daily, join_club
from tests.support.puzzles import (
    answers_to,
    review_a_loss,
    review_losses,
    seeded_puzzles,
    stock_pool,
)
from tests.support.wire import start_race, until

SEED = careless_seed("win")
GAME, LOSING_SEQ = careless_game(SEED)
DAY_S = 86_400


async def answer(wire, puzzle, is_right=True):
    moves = answers_to(puzzle)[0 if is_right else 1]
    result = await wire.ask("solve_puzzle", puzzle=puzzle["puzzle"], moves=moves)
    assert result["solved"] == is_right, result
    return result


async def lose(wire, node):
    await start_race(wire, seed=SEED)
    await wire.play(GAME)
    await review_a_loss(wire, node)
    return (await wire.expect("result"))["race"]


async def rush(wire, *answers):
    for number, is_right in enumerate(answers):
        result = await answer(wire, await wire.ask("rush", start=number == 0), is_right)
    return result["rush"]


@pytest.mark.parametrize("kind", ["trap", "clear"])
async def test_wrong_answer_says_why_and_only_the_first_is_scored(ann, node, kind):
    puzzle = await ann.ask("puzzle", reason={"trap": "stranded", "clear": "passed_over"}[kind])
    assert (puzzle["kind"], puzzle["rating"], len(puzzle["tableau"])) == (kind, 1500, 35)
    before = await node.services[PuzzleStore].find(puzzle["puzzle"])
    wrong = await answer(ann, puzzle, is_right=False)
    assert wrong["scored"] and wrong["rating"] == 1500 + wrong["rating_change"] < 1500
    if kind == "trap":
        assert wrong["reason_cards"] and "The pair that loses is" in wrong["summary"]
    else:
        moves = answers_to(puzzle)[1]
        assert (wrong["made"], wrong["mistake"]["action"]) == (len(moves) - 1, moves[-1]["action"])
    again = await answer(ann, puzzle)
    assert (again["scored"], again["rating"]) == (False, wrong["rating"])
    after = await node.services[PuzzleStore].find(puzzle["puzzle"])
    assert after.rating.points > before.rating.points and after.rating.races == 1


async def test_wrong_endgame_is_scored_though_the_solver_will_not_explain_it(ann, monkeypatch):
    monkeypatch.setattr(queue, "MAX_QUEUED", 0)
    wrong = await answer(ann, await ann.ask("puzzle", kind="clear"), is_right=False)
    assert wrong["rating"] < 1500
    assert (wrong["summary"], wrong["mistake"]) == ("The board was not cleared.", None)


async def test_puzzle_whose_answer_was_shown_earns_nothing_when_it_comes_again(new_node, dial):
    await stock_pool(node := await new_node(), seeded_puzzles()[:1])
    ann, bob = await dial(node), await dial(node)
    await ann.ask("puzzle")  # a skip shows no answer
    wrong = await answer(ann, await ann.ask("puzzle"), is_right=False)
    again = await answer(ann, await ann.ask("puzzle"))
    assert (wrong["scored"], again["scored"], again["rating"]) == (True, False, wrong["rating"])

    # Nor can a second tab find out the answer that a rush is waiting for.
    waiting = await bob.ask("rush", start=True)
    await answer(bob, await bob.ask("puzzle"), is_right=False)
    await answer(bob, waiting)
    score = (await bob.ask("puzzles"))["rush"]
    assert (score["solved"], score["wrong"]) == (0, 1)


async def test_kind_can_be_asked_for(ann):
    for wanted in ("trap", "clear") * 3:
        assert (await ann.ask("puzzle", kind=wanted))["kind"] == wanted


async def test_answers_from_two_devices_at_once_are_scored_once(ann, twin, dial):
    laptop, puzzle = await dial(await twin(), token=ann.token), await ann.ask("puzzle")
    results = await asyncio.gather(answer(ann, puzzle), answer(laptop, puzzle))
    assert sorted(result["scored"] for result in results) == [False, True]
    assert (await ann.ask("puzzles"))["solved"] == 1


async def test_bad_answer_is_refused_and_costs_nothing(ann, bob):
    puzzle = await ann.ask("puzzle", reason="stranded")
    right, name = answers_to(puzzle)[0], puzzle["puzzle"]
    for moves, code in (
        ([{"action": "draw"}], "bad_message"),
        (right * 2, "bad_message"),
        ([{"action": "pair", "cards": ["KS", "KH"]}], "not_exposed"),
        ([{"action": "pair", "cards": ["ks"]}], "bad_message"),
    ):
        assert await ann.refused("solve_puzzle", puzzle=name, moves=moves) == code
    assert await bob.refused("solve_puzzle", puzzle=name, moves=right) == "bad_message"
    assert await ann.refused("solve_puzzle", puzzle="", moves=right) == "bad_message"
    result = await answer(ann, puzzle)
    assert result["scored"] and "could reach" in result["summary"]


async def test_puzzles_follow_a_players_level_and_do_not_soon_repeat(ann, bob, node):
    levels = {}
    for wire, is_right in ((ann, True), (bob, False)):
        served = []
        for _ in range(15):
            served.append((puzzle := await wire.ask("puzzle"))["puzzle"])
            await answer(wire, puzzle, is_right)
        assert len(set(served)) == len(served)
        levels[is_right] = sum(one.rating.points for one in seeded_puzzles() if one.id in served)
    assert levels[True] > levels[False]


async def test_lost_game_comes_back_each_next_day_until_it_is_right(ann, bob, node):
    await lose(ann, node)
    assert not (await ann.ask("puzzle"))["own"]
    await go_to(node, "2030-01-17 00:01")
    assert not (await bob.ask("puzzle"))["own"]
    own = await ann.ask("puzzle")
    assert own["own"] and own["kind"] == "trap"
    for _ in range(training.SKIPPED_TURNS):
        assert not (await ann.ask("puzzle"))["own"]
    assert (await ann.ask("puzzle"))["puzzle"] == own["puzzle"]
    assert (await answer(ann, own, is_right=False))["rating"] == 1500
    await answer(ann, own)  # a second try does not count
    assert not (await ann.ask("puzzle"))["own"]
    await skip(node, DAY_S)
    assert (await ann.ask("puzzle"))["puzzle"] == own["puzzle"]
    await answer(ann, own)
    await skip(node, DAY_S)
    assert not (await ann.ask("puzzle"))["own"]


async def test_no_puzzle_comes_from_a_deal_that_still_counts(ann, node):
    await ann.ask("create_challenge", race=await lose(ann, node))
    await skip(node, 2 * DAY_S)
    assert not (await ann.ask("puzzle"))["own"]
    assert "tableau" not in json.dumps(exported := (await ann.ask("export"))["data"]["puzzles"])
    assert list(exported["own"][0]) == ["race", "due_at_ms"]
    await skip(node, 6 * DAY_S)
    assert (await ann.ask("puzzle"))["own"]


async def test_lost_daily_comes_back_once_its_day_has_closed(ann, bob, node):
    await begin_daily(ann, node)
    await ann.play(careless_game("1")[0])
    await review_a_loss(ann, node)
    await go_to(node, "2030-01-16 23:59")
    await begin_daily(bob, node)
    await go_to(node, "2030-01-17 00:01")
    assert not (await ann.ask("puzzle"))["own"]  # Bob is still playing it
    await bob.ask("resign")
    await bob.ask("profile")
    assert (await ann.ask("puzzle"))["own"]


async def test_rush_ends_at_three_wrong_and_cannot_skip_or_be_rated(ann):
    assert await ann.refused("rush") == "wrong_state"
    first = await ann.ask("rush", start=True)
    assert (await ann.ask("rush"))["puzzle"] == first["puzzle"]
    await answer(ann, first, is_right=False)
    assert not (await answer(ann, first))["scored"]
    score = await rush(ann, True, False, True, False, False)
    assert (score["solved"], score["wrong"], score["is_over"]) == (2, 3, True)
    assert await ann.refused("rush") == "wrong_state"
    assert (await rush(ann, True))["to_beat"] == 2
    standing = await ann.ask("puzzles")
    assert (standing["best_rush"], standing["rating"]) == (2, 1500)


async def test_answer_after_three_minutes_does_not_count(ann, node):
    await rush(ann, True)
    puzzle = await ann.ask("rush")
    await skip(node, 180)
    late = await answer(ann, puzzle)
    assert (late["scored"], late["rush"]["solved"], late["rush"]["is_over"]) == (False, 1, True)


async def test_clubs_table_is_of_this_weeks_people(ann, bob, cat, node, dial):
    async def table():
        [club] = (await ann.ask("puzzles"))["tables"]
        return [(one["place"], one["name"], one["solved"]) for one in club["entries"]]

    bot, dan = await dial(node, name="Bot", bot=True), await dial(node, name="Dan")
    await join_club(ann, bob, cat, bot)
    for wire, solved in ((ann, 2), (ann, 1), (bob, 3), (cat, 2), (bot, 4), (dan, 4)):
        await rush(wire, *[True] * solved)
    assert await table() == [(1, "Bob", 3), (2, "Ann", 2), (2, "Cat", 2)]
    await node.services.players.ban(bob.player, True)
    await cat.ask("forget")
    assert await table() == [(1, "Ann", 2)]
    await go_to(node, "2030-01-21 00:01")
    assert await table() == []
    await rush(ann, True)
    assert await table() == [(1, "Ann", 1)]


async def test_stored_data_is_bounded_and_goes_with_a_deletion(ann, node, store, monkeypatch):
    monkeypatch.setattr(training, "MOST_SEEN", 25)
    for _ in range(40):
        await ann.ask("puzzle")
    kept = await node.services[PuzzleStore].training(ann.player)
    assert (len(kept.seen), len(kept.unanswered)) == (25, training.MOST_UNANSWERED)
    for puzzle in seeded_puzzles():
        kept.add_own(training.OwnPuzzle(puzzle, "", 0, 0, 0))
    assert len(kept.own) == training.MOST_OWN

    await start_race(ann, seed=None)
    await ann.play(careless_game("1")[0])
    await ann.expect("result")
    await ann.ask("profile")
    await ann.ask("forget")
    await review_losses(node)
    assert store.keys(f"*{ann.player}}}:[pw]*") == []


async def test_puzzles_are_charged_to_a_limit(new_node, dial):
    node = await new_node(limits=Limits(puzzles=Rate(2, 0.001)))
    await stock_pool(node)
    wire = await dial(node)
    await answer(wire, await wire.ask("puzzle"))
    assert await wire.refused("puzzle") == "rate_limited"


async def test_dealer_fills_a_bounded_pool_and_reviews_lost_games(new_node, dial):
    node = await new_node(deal_pool=2, max_pace=0)
    wire, puzzles = await dial(node), node.services[PuzzleStore]
    await start_race(wire, seed=SEED)
    await wire.play(GAME)

    async def is_done():
        has_own = (await puzzles.training(wire.player)).own
        return has_own and (await puzzles.counts())["stranded"] == 3

    await until(is_done)
    await puzzles.add(seeded_puzzles(), dict.fromkeys(await puzzles.counts(), 3))
    assert max((await puzzles.counts()).values()) == 3
    assert (await wire.ask("puzzle"))["type"] == "puzzle"
