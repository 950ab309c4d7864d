"""The games that can be played, each a small value."""

from dataclasses import dataclass

from basepyramid_protocol.errors import bad_input
from basepyramid_protocol.events import Slot

ROWS = 7


@dataclass(frozen=True)
class Variant:
    name: str
    # One slot for each of the deck's first cards; the rest of the deck is the stock.
    layout: tuple[Slot, ...]


def _pyramid() -> tuple[Slot, ...]:
    slots: list[Slot] = []
    for row in range(ROWS):
        for place in range(row + 1):
            below = len(slots) + row + 1
            covers = (below, below + 1) if row < ROWS - 1 else ()
            slots.append(Slot(row, ROWS - 1 - row + 2 * place, covers))
    return tuple(slots)


BASE = Variant("base", _pyramid() + tuple(Slot(ROWS, 2 * place, ()) for place in range(7)))
VARIANTS = {BASE.name: BASE}


def variant_named(name: str) -> Variant:
    if name not in VARIANTS:
        raise bad_input(f"There is no such variant. Choose from: {', '.join(VARIANTS)}.")
    return VARIANTS[name]
