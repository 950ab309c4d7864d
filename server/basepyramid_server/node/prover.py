"""The dealer's child process: for each variant named on stdin, a winnable seed on stdout.

It ends when stdin closes, so it cannot outlive its node.
"""

import os
import secrets
import sys
from collections.abc import Iterable
from contextlib import suppress

from basepyramid_server.game.board import Board
from basepyramid_server.game.deal import deck_of
from basepyramid_server.game.solver import solve
from basepyramid_server.game.variants import VARIANTS, Variant

# Most wins are found well inside this. A slower seed is dropped: another costs less.
POSITIONS = 5000


def first_winnable(variant: Variant, seeds: Iterable[str]) -> str:
    return next(
        seed
        for seed in seeds
        if solve(Board.deal(variant, deck_of(seed)), lambda n: n >= POSITIONS).verdict == "win"
    )


def main() -> None:
    if hasattr(os, "nice"):
        os.nice(10)
    with suppress(BrokenPipeError, KeyboardInterrupt):
        for line in sys.stdin:
            secret_seeds = iter(lambda: secrets.token_hex(16), None)
            print(first_winnable(VARIANTS[line.strip()], secret_seeds), flush=True)


if __name__ == "__main__":
    main()
