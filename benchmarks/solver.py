"""The solver, the grades and the bots, on one core.

.venv/bin/python benchmarks/solver.py [CLASSIC-DECKS]

That file has a deck a line, after the length of its shortest solution (0 for none).
"""

import statistics
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import get_args

from basepyramid_protocol import Card
from basepyramid_protocol.cards import parse_deck
from basepyramid_protocol.fields import Level
from basepyramid_protocol.variants import BASE, CLASSIC, VARIANTS, Variant
from basepyramid_server.bots import levels
from basepyramid_server.game import grading
from basepyramid_server.game.board import Board
from basepyramid_server.game.deal import deck_of
from basepyramid_server.game.solver import solve
from basepyramid_server.node.solving import jobs

VERDICTS = Path(__file__).parent.parent / "tests/data/base-verdicts.txt"
LIMIT_S, SURVEY_LIMIT_S = 10, 1
SURVEYED, GRADED = 1000, 600


def timed(variant: Variant, deck: Sequence[Card], limit_s: float) -> tuple[str, float]:
    began = time.process_time()
    found = solve(Board.deal(variant, deck), lambda _: time.process_time() > began + limit_s)
    return found.verdict, time.process_time() - began


def check(variant: Variant, known: list[tuple[Sequence[Card], str]]) -> None:
    verdicts, times = zip(*(timed(variant, deck, LIMIT_S) for deck, _ in known), strict=True)
    agreed = sum(found == verdict for found, (_, verdict) in zip(verdicts, known, strict=True))
    print(
        f"{variant.name}: {agreed} of {len(known)} agree, {verdicts.count('unknown')} unknown;",
        end=" ",
    )
    print(f"median {statistics.median(times) * 1000:.1f} ms, worst {max(times) * 1000:.0f} ms")


def clears(level: Level, board: Board, chance: Random) -> bool:
    views, rest = [board.view(0)], None
    while board.status == "playing":
        if (move := levels.choose(level, views[-1], rest, chance)) is None:
            rest = levels.plan(levels.remember(board.variant, views)).moves
        else:
            rest, (board, _) = rest and rest[1:], board.play(move)
            views.append(board.view(0))
    return board.status == "cleared"


def main() -> None:
    rows = map(str.split, VERDICTS.read_text().splitlines())
    check(BASE, [(deck_of(seed), verdict) for seed, verdict in rows])
    for path in sys.argv[1:]:
        decks = (line.partition(" ") for line in Path(path).read_text().splitlines())
        check(CLASSIC, [(parse_deck(deck), "win" if int(n) else "loss") for n, _, deck in decks])

    began = time.process_time()
    seeds = [f"fresh-{n}" for n in range(SURVEYED)]
    proved = [seed for seed in seeds if jobs.proved_grade(BASE, seed, grading.SHARES)]
    print(f"base deals a second: {len(proved) / (time.process_time() - began):.0f}")
    boards = [Board.deal(BASE, deck_of(seed)) for seed in proved[:GRADED]]
    grades = list(map(grading.grade, boards))

    chance = Random(0)
    wins: defaultdict[str, list[list[bool]]] = defaultdict(list)
    for board, grade in zip(boards, grades, strict=True):
        results = [clears(level, board, chance) for level in get_args(Level)]
        wins[grade].append(results)
        wins["all"].append(results)
    print(f"{'':8}{'deals':>6}", *(f"{level:>7}" for level in get_args(Level)))
    for name in (*grading.SHARES, "all"):
        shares = (statistics.mean(column) for column in zip(*wins[name], strict=True))
        print(f"{name:8}{len(wins[name]):6}", *(f"{share:7.0%}" for share in shares))

    for variant in VARIANTS.values():
        found = Counter(timed(variant, deck_of(str(n)), SURVEY_LIMIT_S)[0] for n in range(SURVEYED))
        print(f"{variant.name}, seeds 0 to {SURVEYED - 1}: {dict(found)}")


if __name__ == "__main__":
    main()
