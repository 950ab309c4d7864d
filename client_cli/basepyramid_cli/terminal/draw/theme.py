"""The glyphs and styles to draw with, for terminals with and without Unicode and colour."""

import os
import sys
from dataclasses import dataclass
from functools import lru_cache

from rich.style import Style
from textual.color import Color

from basepyramid_cli.terminal.draw import card_keys
from basepyramid_protocol import Card

# Each of these is near enough to one of the 256 colours that some terminals are limited to.
FELT, DARK, SHADOW, INK, GOLD = "#073b2a", "#0b1512", "#59635d", "#eef3ee", "#ffd75f"

# Each role's style with colour, and without.
_STYLES = {
    "plain": ("", ""),
    "strong": ("bold", "bold"),
    "faint": ("#9dc0ae", "dim"),
    "accent": (f"bold {GOLD}", "bold"),
    "good": ("bold #87d787", "bold"),
    "bad": ("bold #ff8787", "bold"),
    "bar": ("#87d787", ""),
    "spark": ("bold #ffffff", "bold"),
    "title": (f"{INK} on {DARK}", "reverse"),
    "felt": (f"{INK} on {FELT}", ""),
    "foot": (f"on {DARK}", ""),
    "alarm": ("bold #ffffff on #af0000", "bold reverse"),
    "cursor": (f"bold #000000 on {GOLD}", "reverse"),
    "gap": ("#3f7f66", "dim"),
    "button": (f"bold {INK} on #17694c", ""),
    "back": ("#5f87d7 on #1f4a9e", "dim"),
    "exposed": ("bold #1c1c1c on #ffffff", "bold"),
    "exposed red": ("bold #d7002a on #ffffff", "bold"),
    "key": ("bold #0043c7 on #d7e4ff", "bold reverse"),
    "covered": ("#121212 on #bfc3bc", "dim"),
    "covered red": ("#a00018 on #bfc3bc", "dim"),
    "picked": (f"bold #1c1c1c on {GOLD}", "bold reverse"),
    "picked red": (f"bold #d7002a on {GOLD}", "bold reverse"),
    "advised": ("bold #1c1c1c on #afffd7", "bold"),
    "advised red": ("bold #d7002a on #afffd7", "bold"),
}
_HALF_BLOCKS = "▗▄▖▐▌▝▀▘"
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

    def frame(self, role: str, *, is_narrow: bool) -> tuple[str, str, str]:
        """Gives the left, middle and right of a card's top line, inner lines and bottom line."""
        fill = self.pick("░", ":") if role == "back" else " "
        is_marked = role in ("picked", "advised")
        if not self.unicode:
            return ("#=#", "# #", "#=#") if is_marked else (".-.", f"|{fill}|", "'-'")
        if self.colour and role != "gap":
            return "▗▄▖", f"▐{fill}▌" if is_narrow else f" {fill} ", "▝▀▘"
        return ("┏━┓", "┃ ┃", "┗━┛") if is_marked else ("╭─╮", f"│{fill}│", "╰─╯")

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


@lru_cache(maxsize=4096)
def tinted(style: Style, colour: str, strength: float) -> Style:
    """Gives a style with its background moved towards a colour."""
    ground = Color.from_rich_color(style.bgcolor) if style.bgcolor else Color.parse(FELT)
    return style + Style(bgcolor=ground.blend(Color.parse(colour), strength).rich_color)


def shaded(beneath: Style) -> Style:
    """Gives the style of a shadow, which shows only on another card."""
    return Style(bgcolor=SHADOW) if beneath.bgcolor else Style.null()


@lru_cache(maxsize=4096)
def face_style(face: Style, beneath: Style, char: str) -> Style:
    """Gives the style of one cell of a card. Half of a cell on its edge shows what is beneath."""
    if char not in _HALF_BLOCKS:
        return face
    return shaded(beneath) + Style(color=face.bgcolor, meta=face.meta)
