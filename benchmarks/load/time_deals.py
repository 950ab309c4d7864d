"""Grades the seeds given as arguments as a dealer would, and prints the results as JSON.

deals.py runs this in the Python of each build that it compares, back to commit d01469b.
"""

import json
import sys
import time
from collections.abc import Callable, Sequence
from importlib import import_module
from importlib.util import find_spec

GRADES = ("easy", "medium", "hard")


def dealer() -> Callable[[str, Sequence[str]], str | None]:
    """Gives this build's way to find a seed's grade, if it is wanted and the deal can be won."""
    if find_spec("basepyramid_server.node.solving"):
        jobs = import_module("basepyramid_server.node.solving.jobs")
        base = import_module("basepyramid_protocol.variants").BASE
        return lambda seed, wanted: jobs.proved_grade(base, seed, wanted)

    old = import_module("basepyramid_server.node.jobs")
    base = import_module("basepyramid_server.game.variants").BASE

    def proved_grade(seed: str, wanted: Sequence[str]) -> str | None:
        if not old.is_proved(base, seed):
            return None
        grade: str = old.grading.grade(old.Board.deal(base, old.deck_of(seed)))
        return grade if grade in wanted else None

    return proved_grade


def main() -> None:
    proved_grade, results = dealer(), {}
    for name, wanted in (("any", GRADES), ("easy", ("easy",))):
        began = time.process_time()
        found = {seed: grade for seed in sys.argv[1:] if (grade := proved_grade(seed, wanted))}
        results[name] = (time.process_time() - began) / len(found) * 1000, found
    print(json.dumps(results))


if __name__ == "__main__":
    main()
