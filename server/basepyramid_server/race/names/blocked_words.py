"""Refuses names that use a word which the operator has listed."""

from collections.abc import Iterable
from itertools import accumulate
from unicodedata import normalize

import regex

from basepyramid_protocol import bad_input, t

# Accents, and the optional vowels of Arabic and Hebrew. Other scripts spell with their marks.
_IGNORED = regex.compile(
    r"[[\u0300-\u036f\u0591-\u05c7\u064b-\u065f]&&\p{M}]|[\u0640\p{Default_Ignorable_Code_Point}]",
    regex.V1,
)
# Letters whose accent is not a separate character.
_PLAIN = str.maketrans("øłđħ\u0131", "oldhi")
# Scripts that are written without spaces have no word that is inside another.
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
# A name can be cut between words, at digits, and where a capital begins a word in `TwoWords`.
_PIECE = regex.compile(
    rf"{_UNSPACED}\p{{M}}*|\p{{N}}+|\p{{So}}|\p{{Lu}}+(?!\p{{Ll}})|\p{{Lu}}?\p{{Ll}}+"
    rf"|[[\p{{L}}\p{{M}}]--{_UNSPACED}--\p{{Lu}}--\p{{Ll}}]+",
    regex.V1,
)


class BlockedWords:
    def __init__(self, words: Iterable[str]) -> None:
        self._words = {"".join(_pieces(word)) for word in words} - {""}

    def __len__(self) -> int:
        return len(self._words)

    def check(self, name: str) -> None:
        """Refuses a name in which whole pieces, side by side, spell a listed word."""
        pieces = _pieces(name) if self._words else []
        for start in range(len(pieces)):
            if not self._words.isdisjoint(accumulate(pieces[start:])):
                raise bad_input(
                    t("This server does not allow a word in that name. Choose another.")
                )


def _pieces(text: str) -> list[str]:
    bare = _IGNORED.sub("", normalize("NFKD", text))
    return [piece.casefold().translate(_PLAIN) for piece in _PIECE.findall(bare)]
