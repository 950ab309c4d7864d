"""Defines the solver's jobs, and is the program of the child process that runs them.

It reads pickled calls from its node. It ends when stdin closes, so it cannot outlive that node.
"""

import os
import pickle
import secrets
import sys
import time
import traceback
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress

from basepyramid_protocol import Move
from basepyramid_protocol.fields import Grade
from basepyramid_protocol.variants import Variant
from basepyramid_server.game import grading
from basepyramid_server.game import review as reviews
from basepyramid_server.game.board import Board
from basepyramid_server.game.deal import deck_of
from basepyramid_server.game.solver import Solution, solve
from basepyramid_server.game.verdicts import Verdicts, verdicts

# Nearly all wins are found well inside this. A slower seed is dropped: another costs less.
PROOF_POSITIONS = 5000
BATCH_S, HINT_S, REVIEW_S = 0.1, 2, 5


def is_proved(variant: Variant, seed: str) -> bool:
    """Says whether the solver wins this seed's deal within the dealer's budget."""
    board = Board.deal(variant, deck_of(seed))
    return solve(board, lambda positions: positions >= PROOF_POSITIONS).verdict == "win"


def proved_grade(variant: Variant, seed: str, wanted: Collection[Grade]) -> Grade | None:
    """Gives the grade of a seed's deal, if it is one of those wanted and the deal can be won.

    A game that was won while grading is a proof, once the rules have replayed it. So the solver is
    needed only for the hardest deals.
    """
    board = Board.deal(variant, deck_of(seed))
    if (graded := grading.try_grading(board, wanted)) is None:
        return None
    is_won = board.after(graded.win).status == "cleared" if graded.win else is_proved(variant, seed)
    return graded.grade if is_won else None


def deal(variant: Variant, order: Mapping[Grade | None, int]) -> list[tuple[str, Grade]]:
    """Finds secret seeds whose deals can be won, up to the number ordered of each grade.

    An order is for some grades, or else for None, which takes deals as they come. It stops when the
    first of them is met, or after BATCH_S, so that another pool need not wait long.
    """
    lacking, first = dict(order), next(iter(order))
    found, deadline = [], time.monotonic() + BATCH_S
    while lacking[first] and time.monotonic() < deadline:
        seed = secrets.token_hex(16)
        wanted = [name for name in grading.SHARES if first is None or lacking.get(name)]
        if grade := proved_grade(variant, seed, wanted):
            found.append((seed, grade))
            lacking[grade if first else None] -= 1
    return found


def review(dealt: Board, head_start: Sequence[Move], moves: Sequence[Move]) -> reviews.Finding:
    return reviews.review(dealt, head_start, moves, _after(REVIEW_S))


def last_chance(board: Board, moves: Sequence[Move], seconds: float) -> reviews.Finding:
    return reviews.last_chance(board, moves, _after(seconds))


def find_verdicts(board: Board, moves: Sequence[Move], seconds: float) -> Verdicts:
    return verdicts(board, moves, _after(seconds))


def hint(board: Board) -> Solution:
    return solve(board, _after(HINT_S))


def _after(seconds: float) -> Callable[[int], bool]:
    """Makes a budget that tells the solver to give up after this long."""
    deadline = time.monotonic() + seconds
    return lambda positions: time.monotonic() > deadline


def main() -> None:
    if hasattr(os, "nice"):
        os.nice(10)
    with suppress(EOFError, BrokenPipeError, KeyboardInterrupt):
        while True:
            job, arguments = pickle.load(sys.stdin.buffer)
            try:
                answer = pickle.dumps(job(*arguments))
            except Exception:
                # In one write, so that it is one record in the log.
                sys.exit(traceback.format_exc())
            sys.stdout.buffer.write(len(answer).to_bytes(4) + answer)
            sys.stdout.buffer.flush()


if __name__ == "__main__":
    main()
