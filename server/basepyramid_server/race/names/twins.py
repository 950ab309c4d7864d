"""Finds names that look the same, by Unicode's list of confusable characters."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from unicodedata import normalize

import regex
from confusable_homoglyphs.confusables import confusables_data

_INVISIBLE = regex.compile(r"[\p{Default_Ignorable_Code_Point}\s]")  # older names can hold any


def twins_among(names: Iterable[str]) -> set[str]:
    """Gives those that could be taken for another, in either case."""
    shapes = [(name, _shapes(name)) for name in names]
    if len(shapes) < 2 or (len(shapes) == 2 and shapes[0][1].isdisjoint(shapes[1][1])):
        return set()  # the usual room, which is described afresh at each change
    counts = Counter(shape for _, its in shapes for shape in its)
    return {name for name, its in shapes if any(counts[shape] > 1 for shape in its)}


@lru_cache(maxsize=4096)
def _shapes(name: str) -> frozenset[str]:
    # One for each order of folding, as `I` is both a capital `i` and a look-alike of `l`.
    text = normalize("NFKD", _INVISIBLE.sub("", name))
    return frozenset("".join(map(_prototype, it)).casefold() for it in (text, text.casefold()))


@lru_cache(maxsize=4096)  # a tournament's 2,000 names have few letters between them
def _prototype(character: str) -> str:
    """Gives what stands for all that look like this. The list links each of them to it."""
    listed = character if character in confusables_data else f"\u200e{character}\u200e"
    group = [listed, *(other["c"] for other in confusables_data.get(listed, ()))]
    return max(group, key=lambda one: (len(confusables_data.get(one, ())), one)).strip("\u200e")
