"""Refuses a player's name that passes for something which the server or a client writes."""

from collections.abc import Iterable
from unicodedata import normalize

import regex

from basepyramid_protocol import bad_input, t
from basepyramid_server.race.names.twins import twins_among

DELETED, BANNED = "Deleted player", "Banned player"  # shown in place of their names

# Clients put the start of an id after a name, as in `Ann #c3f5`, and labels such as `(you)`.
_TAG = regex.compile(r"[#♯]\s*[\p{L}\p{N}]{4,}\W*$")
_LABEL = regex.compile(r"[(\[]\s*(you|bot|ghost|host|owner)\s*[)\]]\W*$", regex.IGNORECASE)


def _letters(name: str) -> str:
    return regex.sub(r"[\p{P}\p{M}]", "", normalize("NFKD", name))


def check_not_reserved(name: str, reserved: Iterable[str]) -> None:
    """`reserved` is DELETED and BANNED in each language that a page may show them in."""
    plain, letters = normalize("NFKC", name), _letters(name)
    if any(twins_among([letters, _letters(one)]) for one in reserved):
        raise bad_input(t("That name is kept for players who have gone. Choose another."))
    if _LABEL.search(plain) or _TAG.search(plain, pos=1):
        raise bad_input(t("A name cannot end in a tag such as #c3f5, or a label such as (you)."))
