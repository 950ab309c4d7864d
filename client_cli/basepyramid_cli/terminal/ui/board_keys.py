"""The keys that play a board, in a race or a puzzle, and the words for one that does nothing."""

from basepyramid_cli.terminal.draw import card_keys
from basepyramid_cli.terminal.draw.theme import Theme
from basepyramid_cli.terminal.ui.board_input import Complaint, Input
from basepyramid_protocol import BoardView, value

CARD_KEYS = {
    *card_keys.PYRAMID_KEYS,
    *card_keys.BASE_KEYS,
    card_keys.STOCK_KEY,
    card_keys.WASTE_KEY,
}

COMMANDS = {
    card_keys.DRAW_KEY: Input("draw"),
    "draw": Input("draw"),
    "r": Input("recycle"),
    "recycle": Input("recycle"),
    "escape": Input("unpick"),
}
COMPLAINTS = {
    "covered": "That card is still covered.",
    "no_card": "No card is open there.",
    "stock_empty": "The stock is empty. Pair what is left.",
    "stock_left": "Draw the whole stock before you recycle.",
    "last_pass": "This is the last of the three passes.",
    "too_many": "Too many keys are waiting for the server.",
}


def by_place(pressed: str, theme: Theme) -> str:
    """A board's keys go by their place. Latin letters still work where the keyboard has none."""
    place = card_keys.place_of(pressed, theme.keyboard)
    has_latin = card_keys.KEYBOARDS[theme.keyboard].isascii()
    return place or ("" if has_latin and len(pressed) == 1 else pressed)


def input_for(key: str) -> Input | None:
    kind, _, at = key.partition(" ")
    if kind in ("slot", "pile"):
        return Input("slot" if kind == "slot" else "pile", int(at))
    return Input("key", key) if key in CARD_KEYS else COMMANDS.get(key)


def complaint_words(complaint: Complaint, board: BoardView | None, theme: Theme) -> str:
    if complaint.about == "sum":
        cards = " and ".join(map(theme.card, complaint.cards))
        return f"{cards} make {sum(map(value, complaint.cards))}, not 13."
    if complaint.about == "stock_empty" and board and board.can_recycle:
        return f"The stock is empty. Press {theme.key('r')} to recycle."
    return COMPLAINTS[complaint.about]
