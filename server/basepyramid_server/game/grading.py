"""How hard a deal is: how often a careful player who cannot see the stock wins it."""

from collections.abc import Collection
from functools import cache
from typing import NamedTuple

from basepyramid_protocol import Move
from basepyramid_protocol.fields import Grade
from basepyramid_server.game.board import Board
from basepyramid_server.game.careful_player import CarefulPlayer
from basepyramid_server.game.solver.search import Search

GAMES = 40
# The least share of those games that makes each grade.
SHARES: dict[Grade, float] = {"easy": 0.55, "medium": 0.25, "hard": 0}
# Play stops once all the games are this likely to give one grade, or this unlikely to give any that
# is wanted.
SURE, UNLIKELY = 0.92, 0.1


class Graded(NamedTuple):
    grade: Grade
    win: list[Move] | None  # the moves of a game that was won, if any was


def grade(opening: Board) -> Grade:
    """Gives a deal's grade, which is the same each time."""
    graded = try_grading(opening, SHARES)
    return graded.grade if graded else "hard"


def try_grading(opening: Board, wanted: Collection[Grade]) -> Graded | None:
    """Grades a deal. Gives None as soon as it is seen to be lost, or unlikely to be wanted."""
    search = Search(opening, lambda positions: False)
    if not search.easier.is_winnable(search.easier.start):
        return None
    player, played, won, win = CarefulPlayer(opening, search), 0, 0, None
    while True:
        if moves := player.play(played):
            won, win = won + 1, moves
        played += 1
        odds = _odds(played, won)
        if sum([odds[name] for name in wanted]) < UNLIKELY:
            return None
        for name in wanted:
            if odds[name] >= SURE:
                return Graded(name, win)


@cache
def _odds(played: int, won: int) -> dict[Grade, float]:
    """Gives the chance of each grade after all the games, by Laplace's rule of succession."""
    if played == GAMES:
        earned = next(name for name, least in SHARES.items() if won / GAMES >= least)
        return {name: float(name == earned) for name in SHARES}
    chance = (won + 1) / (played + 2)
    if_won, if_lost = _odds(played + 1, won + 1), _odds(played + 1, won)
    return {name: chance * if_won[name] + (1 - chance) * if_lost[name] for name in SHARES}
