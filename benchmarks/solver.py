"""The solver, on one core.

An argument names a file of `classic` decks to check. It has a deck a line, after the length of its
shortest solution (0 for none).
"""

import statistics
import sys
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from basepyramid_protocol import Card
from basepyramid_protocol.cards import parse_deck
from basepyramid_protocol.variants import BASE, CLASSIC, VARIANTS, Variant
from basepyramid_server.game.board import Board
from basepyramid_server.game.deal import deck_of
from basepyramid_server.game.solver import solve

VERDICTS = Path(__file__).parent.parent / "tests/data/base-verdicts.txt"
LIMIT_S, SURVEY_LIMIT_S = 10, 1
SURVEYED = 1000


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


def main() -> None:
    rows = map(str.split, VERDICTS.read_text().splitlines())
    check(BASE, [(deck_of(seed), verdict) for seed, verdict in rows])
    for path in sys.argv[1:]:
        decks = (line.partition(" ") for line in Path(path).read_text().splitlines())
        check(CLASSIC, [(parse_deck(deck), "win" if int(n) else "loss") for n, _, deck in decks])

    for variant in VARIANTS.values():
        found = Counter(timed(variant, deck_of(str(n)), SURVEY_LIMIT_S)[0] for n in range(SURVEYED))
        print(f"{variant.name}, seeds 0 to {SURVEYED - 1}: {dict(found)}")


if __name__ == "__main__":
    main()
