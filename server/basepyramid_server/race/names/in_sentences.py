"""Makes a name fit to stand in a sentence that the server writes."""

import re
from unicodedata import bidirectional

from basepyramid_protocol import t
from basepyramid_server.race.names.reserved_names import BANNED, DELETED


def known_as(name: str) -> str:
    """Has the names that the server gives to people, which are stored in English, translated."""
    if guest := re.fullmatch(r"Guest (\d{4})", name):
        return t("Guest {number}", number=guest[1])
    return {DELETED: t("Deleted player"), BANNED: t("Banned player")}.get(name, name)


def isolated(name: str) -> str:
    """Keeps a right-to-left name from changing places with the words and numbers beside it."""
    is_reversed = any(bidirectional(letter) in ("R", "AL", "AN") for letter in name)
    return f"\u2068{name}\u2069" if is_reversed else name
