from itertools import pairwise
from random import Random
from typing import get_args

import pytest

from basepyramid_protocol.bot_levels import LEVELS
from basepyramid_protocol.cards import DRAW, RECYCLE, Move
from basepyramid_protocol.fields import Level
from basepyramid_protocol.variants import BASE, VARIANTS
from basepyramid_server.bots import levels, policies
from basepyramid_server.bots.sight import Sight, recalled
from basepyramid_server.game.board import Board, settle
from basepyramid_server.game.deal import deck_of
from basepyramid_server.game.review import review
from basepyramid_server.game.solver import solve
from basepyramid_server.race.bot_pace import PACE_MS
from benchmarks.bots import play, points
from benchmarks.shared.deals import proved_deals

every_variant = pytest.mark.parametrize("variant", VARIANTS.values(), ids=VARIANTS)


def read_through(variant, seed="1"):
    """Gives a board whose stock has been drawn to its end, and a bot's sight of it."""
    board, line = Board.deal(variant, deck_of(seed)), []
    while board.stock:
        board, line = board.play(DRAW)[0], [*line, DRAW]
    return board, Sight.of(board, len(line), line)


def test_every_level_has_a_row_and_a_pace():
    assert list(LEVELS) == list(get_args(Level)) == list(PACE_MS)


@every_variant
@pytest.mark.parametrize("level", LEVELS)
def test_cards_that_have_not_been_shown_change_no_move(variant, level):
    """Whole games are played again with the stock shuffled from some depth down."""
    compared = 0
    for seed in range(4):
        deck = deck_of(str(seed))
        dealt = Board.deal(variant, deck)
        moves = [played.move for played in play(level, dealt, Random(seed)).played]
        for depth in (40, 46):
            hidden = deck[depth:]
            other = Board.deal(variant, (*deck[:depth], *Random(seed).sample(hidden, len(hidden))))
            others = [played.move for played in play(level, other, Random(seed)).played]
            # The games may part only once a board shows something that the other does not.
            boards = zip(dealt.through(moves), other.through(others), strict=False)
            for n, (one, two) in enumerate(boards):
                if one.view(n) != two.view(n):
                    break
                assert moves[n : n + 1] == others[n : n + 1]
                compared += 1
    assert compared > 20


def test_each_level_beats_the_one_below_but_not_always():
    deals = list(proved_deals(BASE, 120, "test"))
    runs = {
        level: [play(level, board, Random(f"{n}/{level}")) for n, board in enumerate(deals)]
        for level in LEVELS
    }
    for below, level in pairwise(LEVELS):
        won = sum(map(points, runs[level], runs[below])) / len(deals)
        assert 0.55 < won < 0.85, (level, won)  # wider than the target, for so few deals


@every_variant
def test_sharp_reads_the_stock_and_remembers_exactly_what_it_was_shown(variant):
    opening = Sight.of(Board.deal(variant, deck_of("1")), 0, [])
    assert levels.choose("sharp", opening, None, Random(0)) == DRAW
    board, sight = read_through(variant)
    assert levels.choose("sharp", sight, None, Random(0)) is None
    assert levels.remember("sharp", sight, Random(0)) == board


@every_variant
def test_poor_memory_muddles_only_buried_cards(variant):
    board, sight = read_through(variant)
    believed = recalled(sight, 0.5, Random(0))
    assert believed.waste != board.waste
    assert (believed.tableau, believed.piles()) == (board.tableau, board.piles())
    assert sorted(sum(believed.waste, ())) == sorted(sum(board.waste, ()))


def test_pair_that_is_seen_to_strand_a_card_is_truly_lost():
    seen = 0
    for n, dealt in enumerate(proved_deals(BASE, 25, "test")):
        moves = [played.move for played in play("novice", dealt, Random(n)).played]
        for seq, board in enumerate(dealt.through(moves)):
            sight = Sight.of(board, seq, moves[:seq])
            for pair in sight.view.pairs():
                if policies.strands_a_card(sight, pair):
                    seen += 1
                    assert solve(board.play(Move("pair", pair))[0]).verdict == "loss"
    assert seen > 20


def test_plan_stored_by_an_older_release_is_followed():
    board, sight = read_through(BASE)
    found = levels.plan(board).moves
    kept = [*sight.line, *found]
    for seq in range(len(sight.line), len(kept)):
        assert levels.choose("sharp", Sight.of(board, seq, kept[:seq]), kept, Random()) == kept[seq]
        board, _ = board.play(kept[seq])
    assert board.status == "cleared"


def test_bot_thinks_once_before_a_recycle_and_leaves_a_plan_that_cannot_be_followed():
    board, _ = settle(BASE, [None] * 28 + ["4C"] + [None] * 6, (), (("9C", "6C", "7C"),), 1)
    sight = Sight.of(board, 3, [DRAW] * 3)
    assert levels.choose("keen", sight, None, Random(0)) is None
    assert levels.choose("keen", sight, levels.plan_to_keep(sight, []), Random(0)) == RECYCLE
    kept = levels.plan_to_keep(sight, [RECYCLE, Move("pair", ("4C", "9D"))])
    after = Sight.of(board.play(RECYCLE)[0], 4, [*sight.line, RECYCLE])
    assert levels.choose("keen", after, kept, Random(0)) == Move("pair", ("4C", "9C"))


@pytest.mark.parametrize("level", levels.SKILLS)
def test_bot_that_is_taken_back_drops_its_plan_and_can_follow_a_new_one(level):
    board = Board.deal(BASE, deck_of("1"))
    first, again = Sight.of(board, 0, []), Sight.of(board, 30, [])
    kept = levels.plan_to_keep(first, [DRAW])
    assert levels.choose(level, first, kept, Random(0)) == DRAW
    assert levels.choose(level, again, kept, Random(0)).action == "pair"
    assert levels.choose(level, again, levels.plan_to_keep(again, [DRAW]), Random(0)) == DRAW


@pytest.mark.parametrize("level", ["novice", "casual", "steady", "careful", "keen"])
def test_bot_that_is_shown_its_mistake_does_not_make_it_again(level):
    shown = 0
    for n, dealt in enumerate(proved_deals(BASE, 12, "test")):
        moves = [played.move for played in play(level, dealt, Random(n)).played]
        if (found := review(dealt, (), moves, lambda positions: False)).verdict == "mistake":
            line, mistake, shown = moves[: found.made], moves[found.made], shown + 1
            sight = Sight.of(dealt.after(line), len(moves) + 1, line, [(found.made, mistake)])
            for seed in range(5):
                move = levels.choose(level, sight, levels.plan_to_keep(sight, []), Random(seed))
                assert set(move.cards) != set(mistake.cards)
                dealt.after([*line, move])
    assert shown >= 2
