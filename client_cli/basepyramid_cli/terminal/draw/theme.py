"""The glyphs and styles to draw with, for terminals with and without Unicode and colour."""

import os
import sys
from dataclasses import dataclass
from functools import lru_cache

from rich.style import Style

from basepyramid_cli.terminal.draw import card_keys
from basepyramid_protocol import Card

FELT = "#0f2e24"
INK = "#e8efe9"

# Each role's style with colour, and without.
_STYLES = {
    "plain": ("", ""),
    "strong": ("bold", "bold"),
    "faint": ("#8fae9f", "dim"),
    "accent": ("bold #ffd75f", "bold"),
    "good": ("bold #87d787", "bold"),
    "bad": ("bold #ff8787", "bold"),
    "bar": ("#87d787", ""),
    "title": ("bold #e8efe9 on #081c16", "reverse"),
    "alarm": ("bold #ffffff on #af0000", "bold reverse"),
    "cursor": ("bold #000000 on #ffd75f", "reverse"),
    "gap": ("#4f7566", "dim"),
    "exposed": ("bold #000000 on #ffffff", "bold"),
    "exposed red": ("bold #d70000 on #ffffff", "bold"),
    "exposed edge": ("#8a8a8a on #ffffff", ""),
    "exposed key": ("bold #005fd7 on #ffffff", "bold"),
    "covered": ("#1c1c1c on #949e98", "dim"),
    "covered red": ("#870000 on #949e98", "dim"),
    "covered edge": ("#56615b on #949e98", "dim"),
    "selected": ("bold #000000 on #ffd75f", "bold reverse"),
    "selected red": ("bold #d70000 on #ffd75f", "bold reverse"),
    "selected edge": ("#000000 on #ffd75f", "bold reverse"),
    "selected key": ("bold #005fd7 on #ffd75f", "bold reverse"),
}
_SUITS = {"C": "♣", "D": "♦", "H": "♥", "S": "♠"}


@dataclass(frozen=True)
class Theme:
    unicode: bool = True
    colour: bool = True
    keyboard: str = card_keys.QWERTY

    @classmethod
    def of_terminal(cls, force_ascii: bool) -> "Theme":
        # Python reads the C locale as UTF-8, but a terminal that asks for it may well not be.
        plain_locale = os.environ.get("LC_ALL") in ("C", "POSIX")
        utf8 = (sys.stdout.encoding or "").lower().startswith("utf") and not plain_locale
        return cls(utf8 and not force_ascii, not os.environ.get("NO_COLOR"))

    def style(self, role: str, press: str | None = None) -> Style:
        """A click on text in this style counts as the key `press`."""
        return _style(_STYLES[role][0 if self.colour else 1], press)

    def key(self, key: str) -> str:
        """Gives what this player's keyboard has in the place of a race's key."""
        return card_keys.printed_on(key, self.keyboard)

    def command_key(self, pressed: str) -> str:
        """Gives a menu's letter. A keyboard with no Latin letters types it by its place."""
        return (
            pressed if pressed.isascii() else card_keys.place_of(pressed, self.keyboard) or pressed
        )

    def pick(self, fancy: str, plain: str) -> str:
        return fancy if self.unicode else plain

    def suit(self, card: Card) -> str:
        return self.pick(_SUITS[card[1]], card[1].lower())

    def card(self, card: Card) -> str:
        return rank(card) + self.suit(card)


def rank(card: Card) -> str:
    return "10" if card[0] == "T" else card[0]


@lru_cache(maxsize=1024)
def _style(definition: str, press: str | None) -> Style:
    style = Style.parse(definition)
    return style + Style(meta={"press": press}) if press else style
