from functools import cache

from hypothesis import given
from hypothesis import strategies as st

from basepyramid_protocol.cards import CARDS, value
from basepyramid_server.game.board import Board, settle
from basepyramid_server.game.deal import deck_of
from basepyramid_server.game.solver import solve
from basepyramid_server.game.variants import BASE
from basepyramid_server.node.prover import first_winnable
from tests.game.test_board import legal_moves
from tests.support.decks import DATA

VERDICTS = dict(line.split() for line in (DATA / "base-verdicts.txt").read_text().splitlines())


def test_verdicts_agree_with_exhaustive_search_and_wins_replay():
    decided = 0
    for seed, verdict in VERDICTS.items():
        board = Board.deal(BASE, deck_of(seed))
        solution = solve(board, lambda positions: positions >= 5000)
        assert solution.verdict in (verdict, "unknown"), seed
        assert (board.after(solution.moves).status == "cleared") == (solution.verdict == "win")
        decided += solution.verdict != "unknown"
    assert decided >= 240


@given(st.randoms(use_true_random=True))
def test_pruning_agrees_with_plain_search_on_endgames(chance):
    @cache
    def winnable(board):
        return not board.left or any(winnable(board.play(move)[0]) for move in legal_moves(board))

    ranks = chance.sample(range(1, 7), 3)
    cards = ["KS", "KH"]
    for rank in ranks:
        copies = chance.randint(1, 3)
        for worth in (rank, 13 - rank):
            cards += [card for card in CARDS if value(card) == worth][:copies]
    chance.shuffle(cards)
    size = chance.choice([3, 6])
    tableau, talon = cards[:size] + [None] * (35 - size), cards[size:]
    cut = chance.randint(0, len(talon))
    waste = tuple(card for card in talon[:cut] if card[0] != "K")
    board, _ = settle(BASE, tableau, tuple(talon[cut:]), waste, chance.randint(1, 3))
    assert (solve(board).verdict == "win") == winnable(board)


def test_search_that_is_cut_short_does_not_guess():
    boards = (Board.deal(BASE, deck_of(seed)) for seed in VERDICTS)
    assert any(solve(board, lambda positions: True) == ("unknown", []) for board in boards)


def test_dealer_passes_over_every_lost_deal():
    losses = [seed for seed, verdict in VERDICTS.items() if verdict == "loss"]
    assert first_winnable(BASE, [*losses[:25], "1"]) == "1"
