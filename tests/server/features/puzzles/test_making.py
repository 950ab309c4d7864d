"""Puzzles are checked by a search that shares no code with the solver."""

from collections import Counter

from basepyramid_protocol.variants import BASE
from basepyramid_server.features.puzzles.rules import making
from basepyramid_server.features.puzzles.rules.puzzle import SHARES
from basepyramid_server.game.board import Board
from basepyramid_server.game.deal import deck_of
from tests.support.decks import careless_game, move_of
from tests.support.puzzles import seeded_puzzles, steps_from, win_from


def check(puzzle):
    position = puzzle.tableau, puzzle.stock, puzzle.waste, puzzle.pass_
    if puzzle.theme == "clear":
        assert win_from(position) and win_from(position, is_greedy=True) is None
        return
    pairs = {frozenset(m["cards"]): after for m, after in steps_from(position) if "cards" in m}
    losing = {pair for pair, after in pairs.items() if win_from(after) is None}
    assert losing == {frozenset(one.move.cards) for one in puzzle.losing}
    assert 0 < len(losing) < len(pairs)
    assert puzzle.losing[0].reason.kind == puzzle.theme


def test_pooled_puzzles_are_true_and_every_losing_pair_has_a_reason():
    sample = Counter()
    for puzzle in sorted(seeded_puzzles(), key=lambda one: one.id):
        assert all(one.reason for one in puzzle.losing)
        if sample[puzzle.theme] < 8:
            check(puzzle)
            sample[puzzle.theme] += 1
    assert sample.keys() == SHARES.keys()


def test_most_lost_games_give_a_true_puzzle_about_the_pair_that_lost():
    lost = about_it = checked = 0
    for seed in map(str, range(30)):
        game, losing_seq = careless_game(seed)
        moves = list(map(move_of, game["moves"]))
        mistake, puzzle = making.from_lost_game(Board.deal(BASE, deck_of(seed)), moves)
        if mistake == "none":  # it was cleared, or never could be
            assert puzzle is None and losing_seq in (None, 1)
            continue
        lost += 1
        if puzzle and puzzle.losing:
            about_it += set(puzzle.losing[0].move.cards) == set(moves[losing_seq - 1].cards)
        if puzzle and puzzle.board().left <= 34:
            check(puzzle)
            checked += 1
    assert about_it > lost / 2 and checked >= 3
