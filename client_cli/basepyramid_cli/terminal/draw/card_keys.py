"""Says which key picks which card, on any keyboard.

A key is named by what QWERTY has in its place. A terminal sends only the character, so the player
says which keyboard they have.
"""

from basepyramid_protocol import BoardView

PYRAMID_KEYS = "asdfghj"
BASE_KEYS = "zxcvbnm"
STOCK_KEY = "k"
WASTE_KEY = "l"
DRAW_KEY = "space"
CARD_KEYS = {*PYRAMID_KEYS, *BASE_KEYS, STOCK_KEY, WASTE_KEY}

# What each keyboard prints on its three rows of letters.
KEYBOARDS = {
    "qwerty": "qwertyuiop asdfghjkl zxcvbnm",
    "azerty": "azertyuiop qsdfghjkl wxcvbn,",
    "qwertz": "qwertzuiop asdfghjkl yxcvbnm",
    "dvorak": "',.pyfgcrl aoeuidhtn ;qjkxbm",
    "colemak": "qwfpgjluy; arstdhnei zxcvbkm",
    "russian": "йцукенгшщз фывапролд ячсмить",
}
QWERTY = "qwerty"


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


def pile_keys(board: BoardView) -> list[str]:
    """Gives the stock's key, then each waste pile's. Several piles take the missing base's keys."""
    return [STOCK_KEY, *(WASTE_KEY if len(board.waste) == 1 else BASE_KEYS[: len(board.waste)])]


def printed_on(key: str, keyboard: str) -> str:
    """Gives what is printed on the key that is in this QWERTY key's place."""
    return _in_same_place(key, KEYBOARDS[QWERTY], KEYBOARDS[keyboard]) or key


def place_of(character: str, keyboard: str) -> str | None:
    """Gives the QWERTY key in the place of the one that types this character."""
    return _in_same_place(character, KEYBOARDS[keyboard], KEYBOARDS[QWERTY])


def _in_same_place(key: str, rows: str, other_rows: str) -> str | None:
    return dict(zip(rows.replace(" ", ""), other_rows.replace(" ", ""), strict=True)).get(key)
