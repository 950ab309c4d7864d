from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from basepyramid_protocol.cards import CARDS, value
from basepyramid_protocol.variants import BASE, TRIANGLE, VARIANTS
from basepyramid_server.game.board import Board, settle
from basepyramid_server.game.deal import deck_of
from basepyramid_server.game.grading import SHARES, try_grading
from basepyramid_server.game.solver import solve
from basepyramid_server.solving.jobs import is_proved, proved_grade
from tests.server.game.test_board import legal_moves
from tests.support.decks import DATA

VERDICTS = dict(line.split() for line in (DATA / "base-verdicts.txt").read_text().splitlines())


def test_verdicts_agree_with_exhaustive_search_and_wins_replay():
    for seed, verdict in VERDICTS.items():
        board = Board.deal(BASE, deck_of(seed))
        solution = solve(board, lambda positions: positions >= 100_000)
        assert solution.verdict == verdict, seed
        assert (board.after(solution.moves).status == "cleared") == (verdict == "win")


@pytest.mark.parametrize("variant", VARIANTS.values(), ids=VARIANTS)
@settings(max_examples=300)
@given(chance=st.randoms(use_true_random=True))
def test_pruning_agrees_with_plain_search_on_endgames(variant, chance):
    @cache
    def winnable(board):
        return not board.left or any(winnable(board.play(move)[0]) for move in legal_moves(board))

    cards = ["KS", "KH"]
    for rank in chance.sample(range(1, 7), 3):
        copies = chance.randint(1, 3)
        for worth in (rank, 13 - rank):
            cards += [card for card in CARDS if value(card) == worth][:copies]
    chance.shuffle(cards)
    # The top of the tableau, and perhaps some of the base.
    slots = [
        *range(chance.choice([3, 6, 10])),
        *range(28, len(variant.layout))[: chance.randint(0, 3)],
    ]
    if variant is TRIANGLE:
        slots = [0, 1, 2, 3, 7, 8, 9, 13, 14, 18][: len(slots)]
    laid, talon = dict(zip(slots, cards, strict=False)), cards[len(slots) :]
    cut, piles = chance.randint(0, len(talon)), variant.waste_piles
    drawn = [card for card in talon[:cut] if card[0] != "K"]
    tableau = [laid.get(slot) for slot in range(len(variant.layout))]
    waste = tuple(tuple(drawn[pile::piles]) for pile in range(piles))
    board, _ = settle(variant, tableau, tuple(talon[cut:]), waste, chance.randint(1, 3))
    assert solve(board).verdict == ("win" if winnable(board) else "loss")


def test_search_that_is_cut_short_does_not_guess():
    boards = (Board.deal(BASE, deck_of(seed)) for seed in VERDICTS)
    assert any(solve(board, lambda positions: True) == ("unknown", []) for board in boards)


def test_dealer_passes_over_every_lost_deal():
    losses = [seed for seed, verdict in VERDICTS.items() if verdict == "loss"]
    assert [seed for seed in (*losses, "1") if is_proved(BASE, seed)] == ["1"]
    assert [seed for seed in (*losses, "1") if proved_grade(BASE, seed, SHARES)] == ["1"]


def test_dealer_passes_over_a_graded_deal_that_nobody_has_won():
    unproved = [
        seed
        for seed in VERDICTS
        if try_grading(Board.deal(BASE, deck_of(seed)), SHARES) == ("hard", None)
        if not is_proved(BASE, seed)
    ]
    assert unproved
    assert not any(proved_grade(BASE, seed, SHARES) for seed in unproved)
