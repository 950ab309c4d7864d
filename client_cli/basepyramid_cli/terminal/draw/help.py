"""The help for each game, made from its row in the protocol's table of variants."""

import textwrap

from basepyramid_cli.terminal.draw import card_keys
from basepyramid_protocol.variants import BASE, VARIANTS

WIDTH = 66


def help_text(name: str, keyboard: str = card_keys.QWERTY) -> str:
    def printed(keys: str) -> str:
        return " ".join(card_keys.printed_on(key, keyboard) for key in keys.split())

    game = VARIANTS.get(name)  # a newer server may have a game that this client does not know
    about = f"{name.capitalize()}: {game.summary} {game.in_play}" if game else ""
    game = game or BASE
    keys = {" ".join(card_keys.PYRAMID_KEYS): "a pyramid card, by the letter on it"}
    if game.has_base:
        keys[" ".join(card_keys.BASE_KEYS)] = "a base card"
    if game.open_stock:
        keys[card_keys.STOCK_KEY] = "the top of the stock"
    if game.waste_piles == 1:
        keys[card_keys.WASTE_KEY] = "the top of the waste"
    else:
        keys[" ".join(card_keys.BASE_KEYS[: game.waste_piles])] = "the top of a waste pile"
    return "\n".join(
        [
            "Pair uncovered cards that make 13:  A+Q  2+J  3+10  4+9  5+8  6+7",
            "Kings go by themselves. You have three passes, and no undo.",
            "Fewest cards left wins; then the earlier last discard.",
            *textwrap.wrap(about, WIDTH),
            "",
            *(f"{printed(key):16}{meaning}" for key, meaning in keys.items()),
            "Or click the cards. A right click draws, and Esc puts a card down.",
        ]
    )
