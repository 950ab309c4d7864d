"""Printing figures, and holding them to their targets."""

import statistics
from collections.abc import Sequence


def spread(numbers: Sequence[float], places: int = 1) -> str:
    """The median, and the range."""
    middle, low, high = (f"{pick(numbers):,.{places}f}" for pick in (statistics.median, min, max))
    return f"{middle:>8}  ({low} to {high})"


def target(name: str, ratios: Sequence[float], most: float) -> None:
    verdict = "met" if statistics.median(ratios) <= most else "MISSED"
    print(f"{name:44}{spread(ratios, 2):26} at most {most:g}: {verdict}")
