"""Tidies typed and pasted names, and keeps anybody's text from acting on a terminal."""

import unicodedata

import regex

from basepyramid_protocol.errors import bad_input
from basepyramid_protocol.sentences import t

MAX_NAME_LENGTH = 24  # in characters as people count them
MAX_NAME_BYTES = 400  # of UTF-8
MAX_TYPED_LENGTH = 1000  # code points, before tidying
MAX_STACKED_MARKS = 4  # no script needs more in a row, and more would spill over other rows

_JOINER = r"[\u200c\u200d]"
# Format characters that some names cannot be spelled without, each where it has an effect.
_NEEDED = regex.compile(
    "|".join(
        [
            r"(?<=\p{Emoji})[\ufe0e\ufe0f]",  # draws it as text, or as an emoji
            r"(?<=\p{Ideographic})\p{Variation_Selector}",
            r"(?<=\p{Script=Mongolian})[\u180b-\u180f]",
            r"(?<=\U0001f3f4)[\U000e0020-\U000e007e]{1,6}\U000e007f",  # a region's flag
            r"(?<=\p{Extended_Pictographic}[\p{Emoji_Modifier}\ufe0f]?)\u200d(?=\p{Extended_Pictographic})",
            # In Persian and other joined scripts, and in Indic ones.
            rf"(?<=[\p{{Joining_Type=D}}\p{{Joining_Type=R}}]\p{{Mn}}*){_JOINER}",
            rf"(?<=[\p{{L}}\p{{M}}])(?<!\p{{Indic_Syllabic_Category=Other}}){_JOINER}",
        ]
    )
)
_NEEDED_OR_INVISIBLE = regex.compile(rf"({_NEEDED.pattern})|\p{{Default_Ignorable_Code_Point}}")
_SPACES = regex.compile(r"[\p{Zs}\u2800]+")  # the blank Braille pattern is drawn as one
# What a paste brings with it at either end.
_EDGE = r"[\s\p{Bidi_Control}\ufeff\u200b]+"
_EDGES = regex.compile(rf"^{_EDGE}|{_EDGE}$")
# These act on a terminal, or on the direction of the text after the name.
_UNSAFE = regex.compile(r"[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\u202a-\u202e\u2066-\u2069]")
_UNPRINTABLE = regex.compile(
    r"[[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}]--[\u200c\u200d\u180e\U000e0020-\U000e007f]]", regex.V1
)
_STACK = regex.compile(rf"(?:[\p{{Mn}}\p{{Me}}]\p{{Cf}}*){{{MAX_STACKED_MARKS + 1}}}")
_VISIBLE = regex.compile(r"[^\p{Z}\p{M}\p{Cf}]")


def check_name(typed: str, *, shorten: bool = False) -> str:
    """Gives a name without its invisible characters, or refuses one that is unsafe to show.

    `shorten` cuts a long one to fit, for a name that nobody is there to correct.
    """
    too_long = bad_input(
        t("A name is 1 to {most} characters, not all of them blank.", most=MAX_NAME_LENGTH)
    )
    if len(typed) > MAX_TYPED_LENGTH and not shorten:
        raise too_long
    name = _EDGES.sub("", typed[:MAX_TYPED_LENGTH])
    if _UNSAFE.search(name):
        raise bad_input(t("A name cannot hold control or text-direction characters."))
    name = _NEEDED_OR_INVISIBLE.sub(r"\1", name)
    name = unicodedata.normalize("NFC", _SPACES.sub(" ", name).strip(" "))
    characters = regex.findall(r"\X", name)
    while shorten and (len(characters) > MAX_NAME_LENGTH or len(name.encode()) > MAX_NAME_BYTES):
        characters.pop()
        name = "".join(characters).rstrip(" ")
    if len(characters) > MAX_NAME_LENGTH or not _VISIBLE.search(name):
        raise too_long
    if _STACK.search(name):
        raise bad_input(t("That name has too many marks on one letter."))
    if len(name.encode()) > MAX_NAME_BYTES:
        raise bad_input(t("That name is too long. Choose a shorter one."))
    return name


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("?", text)
