"""Races bots across three nodes while things break: .venv/bin/python -m tests.chaos --help"""

import argparse
import asyncio
import statistics
import sys
import tempfile
from collections import Counter
from pathlib import Path

from tests.chaos.checker import violations
from tests.chaos.run import chaos


async def main(seed, races, faults, tables, replicated):
    with tempfile.TemporaryDirectory() as folder:
        async with chaos(
            Path(folder), seed, races, faults, tables, replicated=replicated, report=print
        ) as run:
            found = await violations(run.world, run.witnesses)
            found += await run.violations_in_backups()
            print(*found, sep="\n")
            moves = sum(len(witness.acknowledged()) for witness in run.witnesses)
            print(f"{len(run.races())} races, {moves} acknowledged moves, {len(found)} violations")
            print("Faults:", dict(Counter(run.faults.done)))
            if waits := run.faults.recoveries:
                middle, worst = statistics.median(waits), max(waits)
                print(f"{len(waits)} racers lost their node and moved again,", end=" ")
                print(f"after a median of {middle:.2f} s and at most {worst:.2f} s")
    return bool(found)


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument(
    "--seed", type=int, default=0, help="chooses the faults, the deals and the play"
)
parser.add_argument("--races", type=int, default=1000, help="at least")
parser.add_argument("--faults", type=int, default=100)
parser.add_argument("--tables", type=int, default=16, help="races at a time")
parser.add_argument(
    "--replicated", action="store_true", help="add a replica, a sentinel, and fail-overs"
)
sys.exit(asyncio.run(main(**vars(parser.parse_args()))))
