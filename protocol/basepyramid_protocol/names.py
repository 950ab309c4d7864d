"""Players' names, and keeping anybody's text from acting on a terminal."""

import unicodedata

from basepyramid_protocol.errors import bad_input

MAX_NAME_LENGTH = 24

_UNSAFE_CATEGORIES = {"Cc", "Cf", "Cs", "Zl", "Zp"}
# Persian, Indic scripts, Mongolian and emoji cannot be spelled without these format characters.
_JOINERS = "\u200c\u200d\u180e"
# Letters and symbols by category, but drawn as nothing.
_BLANKS = "\u115f\u1160\u2800\u3164\uffa0"


def _is_unsafe(char: str) -> bool:
    return unicodedata.category(char) in _UNSAFE_CATEGORIES and char not in _JOINERS


def _is_visible(char: str) -> bool:
    return unicodedata.category(char)[0] not in "ZM" and char not in _JOINERS + _BLANKS


def check_name(typed: str) -> str:
    """The name without the spaces round it, if it is one that others can safely be shown."""
    if any(map(_is_unsafe, typed)):
        raise bad_input("A name cannot hold control or text-direction characters.")
    name = typed.strip()
    if len(name) > MAX_NAME_LENGTH or not any(map(_is_visible, name)):
        raise bad_input(f"A name is 1 to {MAX_NAME_LENGTH} characters, not all of them blank.")
    return name


def printable(text: str) -> str:
    return "".join("?" if _is_unsafe(char) else char for char in text)
