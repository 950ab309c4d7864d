import pytest

from basepyramid_protocol.variants import BASE, VARIANTS
from basepyramid_server.game import grading
from basepyramid_server.game.board import Board
from basepyramid_server.game.careful_player import CarefulPlayer
from basepyramid_server.game.deal import deck_of
from basepyramid_server.game.solver.search import Search
from basepyramid_server.solving.jobs import proved_grade

# The careful player's wins in 40 games of seeds 0 to 199, when it played on the rules' own `Board`
# at commit d01469b. A dash is a seed that the solver did not prove.
RECORDED = """
- 31 4 34 37 3 36 25 19 22 21 21 - 8 - - - 5 18 22 19 19 2 5 1 - 27 2 - - - 12 - 35 - - 1 26 -
19 19 4 - 30 16 - 28 5 9 25 32 18 0 - 1 26 3 25 2 - 9 - 26 - 0 0 17 29 - 37 0 6 0 - 2 - 34 1 4 -
0 - - - 26 7 - 38 - 6 - - 0 - 0 6 29 - - 1 24 32 13 0 30 - 35 33 - 17 - - - 23 33 - - - - - 4 -
- 33 32 - 27 4 4 0 - - 36 27 28 22 19 17 34 10 34 8 0 1 0 20 25 - 20 34 19 - - - 29 23 - - 40 -
0 10 28 - 25 - - 1 39 27 29 - - - 22 6 2 - 17 23 6 26 2 - - 21 0 - 28 15 19 - 19 10 - 27 21 - -
32
"""
WINS = {str(seed): int(won) for seed, won in enumerate(RECORDED.split()) if won != "-"}


def won_games(board):
    player = CarefulPlayer(board, Search(board, lambda positions: False))
    return [moves for game in range(grading.GAMES) if (moves := player.play(game))]


def test_careful_player_wins_as_many_games_as_it_did_on_the_rules():
    assert {seed: len(won_games(Board.deal(BASE, deck_of(seed)))) for seed in WINS} == WINS


@pytest.mark.parametrize("variant", VARIANTS.values(), ids=VARIANTS)
def test_every_game_that_the_careful_player_wins_is_won_by_the_rules(variant):
    boards = [Board.deal(variant, deck_of(str(seed))) for seed in range(30)]
    endings = [board.after(moves).status for board in boards for moves in won_games(board)]
    assert len(endings) > 100
    assert set(endings) == {"cleared"}


def test_stopping_early_keeps_nine_grades_in_ten_and_every_deal():
    full = ["easy" if won >= 22 else "medium" if won >= 10 else "hard" for won in WINS.values()]
    early = [proved_grade(BASE, seed, grading.SHARES) for seed in WINS]
    assert None not in early
    assert sum(a == b for a, b in zip(full, early, strict=True)) >= 0.9 * len(WINS)


@pytest.mark.parametrize("wanted", grading.SHARES)
def test_search_for_one_grade_finds_most_deals_of_it_and_no_others(wanted):
    of_it = {seed for seed in WINS if grading.grade(Board.deal(BASE, deck_of(seed))) == wanted}
    found = {seed for seed in WINS if proved_grade(BASE, seed, [wanted])}
    assert found <= of_it
    assert len(found) >= 0.75 * len(of_it)
