"""Writes the sentences that players read. Every one of them goes through `t`."""

from collections.abc import Iterable
from typing import Self


class Sentence(str):
    """English text that remembers how it was made, so that each reader can have their language.

    It is translated only as it is encoded for a reader. So whatever makes, keeps or broadcasts one
    need not know who will read it. String operations give plain English, so put it in another
    sentence as a value, or use `joined`.
    """

    source: str
    values: dict[str, object]

    @classmethod
    def of(cls, source: str, form: str, values: dict[str, object]) -> Self:
        """`source` is what a catalogue lists it under, and `form` is the English to fill in."""
        sentence = cls(form.format(**values))
        sentence.source, sentence.values = source, values
        return sentence


def t(sentence: str, plural: str | None = None, /, **values: object) -> str:
    """Fills in a whole sentence's named placeholders.

    With `plural`, the value named `count` chooses between the two forms. Both must be literals at
    the call, so that they can be listed for translation.
    """
    form = sentence if plural is None or values["count"] == 1 else plural
    return Sentence.of(sentence, form, values)


def joined(between: str, parts: Iterable[str | None]) -> str:
    """Puts whole sentences or lines one after another, leaving out those that are None."""
    values: dict[str, object] = {f"part{at}": part for at, part in enumerate(parts) if part}
    form = between.join(f"{{{name}}}" for name in values)
    return Sentence.of(form, form, values)


def clock(ms: int) -> str:
    minutes, seconds = divmod(max(0, ms) // 1000, 60)
    return f"{minutes}:{seconds:02}"
