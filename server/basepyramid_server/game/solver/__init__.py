"""An exact solver. It answers `unknown` when its budget runs out, and never guesses."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from basepyramid_protocol import Card, Move, bad_input
from basepyramid_protocol.variants import Variant
from basepyramid_server.game.board import Board
from basepyramid_server.game.solver.one_pile import OnePile
from basepyramid_server.game.solver.search import OutOfBudget
from basepyramid_server.game.solver.several_piles import SeveralPiles

Verdict = Literal["win", "loss", "unknown"]


class Solution(NamedTuple):
    verdict: Verdict
    moves: list[Move]


def fitting_search(variant: Variant) -> type[OnePile | SeveralPiles] | None:
    """Gives the search whose assumptions hold in this game, if either's do."""
    return next((search for search in (OnePile, SeveralPiles) if search.fits(variant)), None)


def search_for(variant: Variant) -> type[OnePile | SeveralPiles]:
    """Gives the search that fits this game, or refuses it. Another would give wrong verdicts."""
    if (search := fitting_search(variant)) is None:
        raise bad_input(f"This server has no solver for {variant.name}. Choose another game.")
    return search


def solve(board: Board, give_up: Callable[[int], bool] = lambda positions: False) -> Solution:
    """`give_up` is asked now and then, with the number of positions searched so far."""
    try:
        line = search_for(board.variant)(board, give_up).run()
    except OutOfBudget:
        return Solution("unknown", [])
    return Solution("loss", []) if line is None else Solution("win", _played(board, line))


def _played(board: Board, line: list[tuple[Card, ...]]) -> list[Move]:
    """The line on the real rules: () turns the stock, and so does waiting for a pair to show."""
    moves = []

    def play(move: Move) -> Board:
        moves.append(move)
        return board.play(move)[0]

    for pair in line:
        while not set(pair) <= set(board.exposed()):
            board = play(board.turn())
        board = play(Move("pair", pair) if pair else board.turn())
    assert board.status == "cleared"
    return moves
