"""Whether puzzle ratings put players of known skill in order, and how fast a puzzle is served.

Give `order` or `time` to run one half. The first is seeded, and takes no timings.

A simulated player of skill s judges each open pair of a trap rightly with a chance that rises with
s, and falls with the cards on the board and with a reason that is harder to see. They pick at
random among the pairs that they believe to lose. An endgame needs several such judgements.
No rating enters into that, so the ratings have to find it out.
"""

import asyncio
import statistics
import sys
import tempfile
import time
from itertools import combinations
from math import exp
from pathlib import Path
from random import Random

from basepyramid_client import Client
from basepyramid_protocol import events
from basepyramid_server.features.puzzles.rules import making
from basepyramid_server.features.puzzles.rules.puzzle import SHARES, Puzzle
from basepyramid_server.features.puzzles.rules.training import Training
from basepyramid_server.features.puzzles.store import SAMPLE, PuzzleStore
from basepyramid_server.node.server import running_node
from basepyramid_server.runtime.settings import Settings

SEEDS, PLAYERS, CHECKPOINTS = 600, 40, (10, 30, 100, 300)
FIRST_MINUTE_S, REQUESTS = 60, 1000


def solves(skill: float, puzzle: Puzzle, chance: Random) -> bool:
    board = puzzle.board()
    hardness = board.left / 12 + (0 if puzzle.theme == "stranded" else 1)
    sees = 1 / (1 + exp(hardness - skill))
    if puzzle.theme == "clear":
        return bool(chance.random() < sees ** (board.left / 4))
    truths = [n < len(puzzle.losing) for n in range(len(board.view(0).pairs()))]
    believed = [
        loses for loses in truths if (loses if chance.random() < sees else chance.random() < 0.5)
    ]
    return chance.choice(believed or truths)


def order() -> None:
    chance, pool = Random(0), making.from_seeds((f"order-{n}" for n in range(SEEDS)), list(SHARES))
    players = {-1 + 6 * n / (PLAYERS - 1): Training() for n in range(PLAYERS)}
    print(f"{PLAYERS} players of evenly spread skill, and {len(pool)} puzzles")
    print("Puzzles each   Pairs in order   Mean rating by quarter of skill   Solved, by quarter")
    solved: dict[float, list[bool]] = {skill: [] for skill in players}
    for done in range(1, CHECKPOINTS[-1] + 1):
        for skill, training in chance.sample(list(players.items()), PLAYERS):
            training.note_served(puzzle := training.choose(chance.sample(pool, SAMPLE)))
            solved[skill].append(is_right := solves(skill, puzzle, chance))
            result = events.PuzzleResult(puzzle.id, is_right, False, "", 0, None, ())
            puzzle.rating = training.score(puzzle, result, 0) or puzzle.rating
        if done in CHECKPOINTS:
            points = [training.rating.points for training in players.values()]
            in_order = statistics.mean(low < high for low, high in combinations(points, 2))
            shares = [statistics.mean(answers) for answers in solved.values()]
            means = " ".join(f"{mean:7.0f}" for mean in _by_quarter(points))
            print(
                f"{done:12}{in_order:17.0%}   {means}  ",
                *(f"{s:4.0%}" for s in _by_quarter(shares)),
            )


def _by_quarter(numbers: list[int] | list[float]) -> list[float]:
    size = len(numbers) // 4
    return [statistics.mean(numbers[start : start + size]) for start in range(0, 4 * size, size)]


async def timing() -> None:
    """Starts a new server with the usual pools, and asks it for puzzles over a real socket."""
    with tempfile.TemporaryDirectory() as folder:
        settings = Settings("127.0.0.1", 0, Path(folder), rate_limits=False)
        async with running_node(settings) as node, Client(f"127.0.0.1:{node.port}") as client:
            for seconds in range(10, FIRST_MINUTE_S + 1, 10):
                await asyncio.sleep(10)
                print(f"Pool after {seconds} s:", await node.services[PuzzleStore].counts())
            times = []
            for _ in range(REQUESTS):
                began = time.perf_counter()
                await client.puzzle()
                times.append((time.perf_counter() - began) * 1000)
    median, slow = statistics.median(times), statistics.quantiles(times, n=100)[-1]
    print(f"ms to serve a puzzle: median {median:.1f}, p99 {slow:.1f}, worst {max(times):.1f}")


if __name__ == "__main__":
    if "time" not in sys.argv:
        order()
    if "order" not in sys.argv:
        asyncio.run(timing())
