"""What a proved and graded deal costs, and whether its grade is the one that a baseline gives."""

import json
import secrets
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from benchmarks.load.compare import BASELINE, Load
from benchmarks.shared.report import least_target, spread, target

SEEDS = 200  # a run


class Dealt(NamedTuple):
    deal_ms: float  # with the seeds that were passed over
    grades: dict[str, str]


async def deals(load: Load) -> None:
    builds = {"basepyramid": sys.executable}
    if load.baseline:
        builds[BASELINE] = str(load.baseline)
    results: dict[str, list[dict[str, Dealt]]] = {name: [] for name in builds}
    for _ in range(load.runs):
        seeds = [secrets.token_hex(16) for _ in range(SEEDS)]
        for name, python in builds.items():
            results[name].append(_time(python, seeds))

    for name, runs in results.items():
        print(name)
        for wanted in ("any", "easy"):
            mix = Counter(grade for run in runs for grade in run[wanted].grades.values())
            print(f"  {wanted + '_ms':12}{spread([run[wanted].deal_ms for run in runs])}", end="")
            print(f"  of {SEEDS * load.runs:,} seeds: {dict(sorted(mix.items()))}")
    if load.baseline:
        _hold_to_baseline(list(zip(*results.values(), strict=True)))


def _time(python: str, seeds: list[str]) -> dict[str, Dealt]:
    said = subprocess.check_output([python, Path(__file__).with_name("time_deals.py"), *seeds])
    return {wanted: Dealt(*found) for wanted, found in json.loads(said).items()}


def _hold_to_baseline(rounds: list[tuple[dict[str, Dealt], ...]]) -> None:
    for wanted, title, most in (("any", "A deal", 0.3), ("easy", "An easy deal", 0.2)):
        ratios = [ours[wanted].deal_ms / theirs[wanted].deal_ms for ours, theirs in rounds]
        target(f"{title}, over {BASELINE}", ratios, most)
    # A deal that only the baseline accepts counts as a disagreement.
    agreed = [
        ours["any"].grades.get(seed) == grade
        for ours, theirs in rounds
        for seed, grade in theirs["any"].grades.items()
    ]
    least_target(f"Grades that agree, of {len(agreed):,}", [sum(agreed) / len(agreed)], 0.9)
