"""The solver's job for outlooks and lifelines. It runs in a child process, as `jobs` describes."""

import time
from collections.abc import Sequence

from basepyramid_protocol.cards import Move
from basepyramid_server.game.board import Board
from basepyramid_server.game.verdicts import Verdicts, verdicts


def find_verdicts(board: Board, moves: Sequence[Move], seconds: float) -> Verdicts:
    deadline = time.monotonic() + seconds
    return verdicts(board, moves, lambda positions: time.monotonic() > deadline)
