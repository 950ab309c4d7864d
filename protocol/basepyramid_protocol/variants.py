"""The games that can be played, each a small value."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from basepyramid_protocol.cards import CARDS
from basepyramid_protocol.errors import bad_input
from basepyramid_protocol.events import Slot

ROWS = 7


@dataclass(frozen=True, eq=False)
class Variant:
    name: str
    # One slot for each of the deck's first cards; the rest of the deck is the stock.
    layout: tuple[Slot, ...]
    waste_piles: int = 1
    open_stock: bool = True  # face up, with its top in play
    tableau_only: bool = False  # the stock and waste need not go

    @property
    def goal(self) -> int:
        """How many cards must go."""
        return len(self.layout) if self.tableau_only else len(CARDS)

    @cached_property
    def beneath(self) -> tuple[tuple[tuple[int, int], ...], ...]:
        """For each slot: each that it covers, with the other slot over that one, or else itself."""
        return tuple(
            tuple(
                (under, next((other for other in slot.covered_by if other != over), over))
                for under, slot in enumerate(self.layout)
                if over in slot.covered_by
            )
            for over in range(len(self.layout))
        )

    def __reduce__(self) -> tuple[object, ...]:
        return variant_named, (self.name,)


def _rows(widths: Iterable[int]) -> tuple[Slot, ...]:
    """Centred rows from the top, each card covered by those half a card aside in the next."""
    places = [(row, ROWS - n + 2 * k) for row, n in enumerate(widths) for k in range(n)]
    return tuple(
        Slot(
            row,
            col,
            tuple(i for i, (r, c) in enumerate(places) if (r - row, abs(c - col)) == (1, 1)),
        )
        for row, col in places
    )


_PYRAMID = _rows(range(1, ROWS + 1))

BASE = Variant("base", _PYRAMID + tuple(Slot(ROWS, 2 * place, ()) for place in range(7)))
CLASSIC = Variant("classic", _PYRAMID, tableau_only=True)
TRIANGLE = Variant("triangle", _rows(range(ROWS, 0, -1)))
APOPHIS = Variant("apophis", _PYRAMID, waste_piles=3, open_stock=False)
VARIANTS = {variant.name: variant for variant in (BASE, CLASSIC, TRIANGLE, APOPHIS)}


def variant_named(name: str) -> Variant:
    if name not in VARIANTS:
        raise bad_input(f"There is no such variant. Choose from: {', '.join(VARIANTS)}.")
    return VARIANTS[name]
