"""Printing figures, and holding them to their targets."""

import statistics
from collections.abc import Sequence


def spread(numbers: Sequence[float], places: int = 1) -> str:
    """The median, and the range."""
    middle, low, high = (f"{pick(numbers):,.{places}f}" for pick in (statistics.median, min, max))
    return f"{middle:>8}  ({low} to {high})"


def target(name: str, ratios: Sequence[float], most: float) -> None:
    _judge(name, ratios, f"at most {most:g}", statistics.median(ratios) <= most)


def least_target(name: str, ratios: Sequence[float], least: float) -> None:
    _judge(name, ratios, f"at least {least:g}", statistics.median(ratios) >= least)


def _judge(name: str, ratios: Sequence[float], goal: str, is_met: bool) -> None:
    print(f"{name:44}{spread(ratios, 2):26} {goal}: {'met' if is_met else 'MISSED'}")
