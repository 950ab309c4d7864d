"""Which key picks which card, and telling a press from a held key."""

from basepyramid_protocol import BoardView, Card

PYRAMID_KEYS = "asdfghj"
BASE_KEYS = "zxcvbnm"
STOCK_KEY = "k"
WASTE_KEY = "l"
DRAW_KEY = "space"

# Keyboards repeat at 10 a second or faster. Nobody reads cards that fast.
REPEAT_GAP_S = 0.11


def slot_keys(board: BoardView) -> list[str]:
    """A key for each slot: its place in its row.

    The slots that share a key cover one another in a line, so at most one of them is exposed, and
    a card's key never changes.
    """
    keys = []
    for slot, place in enumerate(board.layout):
        row = BASE_KEYS if board.is_base(slot) else PYRAMID_KEYS
        keys.append(row[sum(other.row == place.row for other in board.layout[:slot]) % len(row)])
    return keys


def waste_keys(board: BoardView) -> str:
    """Gives the waste piles' keys. A game with several has no base, so they take its keys."""
    return WASTE_KEY if len(board.waste) == 1 else BASE_KEYS


def cards_by_key(board: BoardView) -> dict[str, Card]:
    cards = {STOCK_KEY: board.stock.top}
    cards |= {key: pile.top for key, pile in zip(waste_keys(board), board.waste, strict=False)}
    for slot, key in enumerate(slot_keys(board)):
        if board.is_exposed(slot):
            cards[key] = board.tableau[slot]
    return {key: card for key, card in cards.items() if card}


class HoldGuard:
    """A terminal never says that a key went up, so a held key is known by its pace."""

    def __init__(self) -> None:
        self._last: tuple[str, float] = ("", 0)

    def is_held(self, key: str, at: float) -> bool:
        """Whether this is the draw key repeating. No other key does harm when held."""
        (last_key, last_at), self._last = self._last, (key, at)
        return key == last_key == DRAW_KEY and at - last_at < REPEAT_GAP_S
