"""Deals that can be won, the same in every run."""

from collections.abc import Iterator
from itertools import count, islice

from basepyramid_protocol.variants import Variant
from basepyramid_server.game.board import Board
from basepyramid_server.game.deal import deck_of
from basepyramid_server.solving import jobs


def proved_deals(variant: Variant, deals: int, prefix: str = "round-robin") -> Iterator[Board]:
    """Gives the first so many deals that the dealer would accept."""
    seeds = (seed for n in count() if jobs.is_proved(variant, seed := f"{prefix}-{n}"))
    return (Board.deal(variant, deck_of(seed)) for seed in islice(seeds, deals))
