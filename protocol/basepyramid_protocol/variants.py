"""The games that can be played, one row each. The rules and the clients' lists come from here."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from basepyramid_protocol.cards import CARDS
from basepyramid_protocol.errors import bad_input
from basepyramid_protocol.events import Slot
from basepyramid_protocol.sentences import t

ROWS = 7


@dataclass(frozen=True, eq=False)
class Variant:
    name: str
    summary: str  # what sets it apart, in one line for players
    # One slot for each of the deck's first cards; the rest of the deck is the stock.
    layout: tuple[Slot, ...]
    waste_piles: int = 1
    open_stock: bool = True  # face up, with its top in play
    tableau_only: bool = False  # the stock and waste need not go

    @property
    def goal(self) -> int:
        """How many cards must go."""
        return len(self.layout) if self.tableau_only else len(CARDS)

    @property
    def has_base(self) -> bool:
        """Whether some slots neither cover nor are covered."""
        return any(
            not (slot.covered_by or under)
            for slot, under in zip(self.layout, self.beneath, strict=True)
        )

    @property
    def in_play(self) -> str:
        """A sentence for players: which cards can be paired, besides the uncovered ones."""
        tops = "the top of the waste" if self.waste_piles == 1 else "the top of each waste pile"
        if self.open_stock:
            tops = f"the top of the stock and {tops}"
        if self.has_base:
            tops = f"the base row, {tops}"
        return f"You can always use {tops}."

    @cached_property
    def beneath(self) -> tuple[tuple[tuple[int, int], ...], ...]:
        """Lists, for each slot, the slots that it covers.

        Each comes with the other slot that covers it, or with this one again if no other does.
        """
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

    def covering(row: int, col: int) -> tuple[int, ...]:
        return tuple(i for i, (r, c) in enumerate(places) if (r - row, abs(c - col)) == (1, 1))

    return tuple(Slot(row, col, covering(row, col)) for row, col in places)


_PYRAMID = _rows(range(1, ROWS + 1))

_BASE_ROW = tuple(Slot(ROWS, 2 * place, ()) for place in range(7))

BASE = Variant("base", "A pyramid above a row of seven spare cards.", _PYRAMID + _BASE_ROW)
CLASSIC = Variant(
    "classic", "No spare row, and only the pyramid has to go.", _PYRAMID, tableau_only=True
)
TRIANGLE = Variant(
    "triangle", "The pyramid is upside down, with no spare row.", _rows(range(ROWS, 0, -1))
)
APOPHIS = Variant(
    "apophis",
    "The stock is face down, and deals on to three piles.",
    _PYRAMID,
    waste_piles=3,
    open_stock=False,
)

VARIANTS = {variant.name: variant for variant in (BASE, CLASSIC, TRIANGLE, APOPHIS)}


def variant_named(name: str) -> Variant:
    if name not in VARIANTS:
        raise bad_input(
            t("There is no such variant. Choose from: {names}.", names=", ".join(VARIANTS))
        )
    return VARIANTS[name]
