"""Defines the solver's jobs, and is the program of the child process that runs them.

It reads pickled calls from its node. It ends when stdin closes, so it cannot outlive that node.
"""

import os
import pickle
import secrets
import sys
import time
import traceback
from collections.abc import Callable, Sequence
from contextlib import suppress

from basepyramid_protocol.cards import Move
from basepyramid_protocol.fields import Grade
from basepyramid_protocol.variants import Variant
from basepyramid_server.game import grading
from basepyramid_server.game import review as reviews
from basepyramid_server.game.board import Board
from basepyramid_server.game.deal import deck_of
from basepyramid_server.game.solver import Solution, solve

# Nearly all wins are found well inside this. A slower seed is dropped: another costs less.
PROOF_POSITIONS = 5000
HINT_S, REVIEW_S = 2, 5


def is_proved(variant: Variant, seed: str) -> bool:
    board = Board.deal(variant, deck_of(seed))
    return solve(board, lambda positions: positions >= PROOF_POSITIONS).verdict == "win"


def prove(variant: Variant) -> tuple[str, Grade]:
    """Finds a secret seed whose deal can be won, and gives it with its grade."""
    seed = secrets.token_hex(16)
    while not is_proved(variant, seed):
        seed = secrets.token_hex(16)
    return seed, grading.grade(Board.deal(variant, deck_of(seed)))


def review(dealt: Board, head_start: Sequence[Move], moves: Sequence[Move]) -> reviews.Finding:
    return reviews.review(dealt, head_start, moves, _after(REVIEW_S))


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
                sys.exit(
                    traceback.format_exc()
                )  # in one write, so that it is one record in the log
            sys.stdout.buffer.write(len(answer).to_bytes(4) + answer)
            sys.stdout.buffer.flush()


if __name__ == "__main__":
    main()
