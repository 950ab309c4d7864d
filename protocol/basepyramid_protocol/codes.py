"""Codes that people read out, and ids that they do not."""

import re
import secrets
import unicodedata
from urllib.parse import unquote

import regex

# No vowels, so no words; and only one of each set that looks or sounds alike (B/D/P/T/V, M/N, 5/S).
ALPHABET = "CDFHJKLMQRWXY23456789"
JOIN_CODE_LENGTH = 6
WATCH_CODE_LENGTH = 8
TOURNAMENT_CODE_LENGTH = 7
TOURNAMENT_WATCH_CODE_LENGTH = 10
TOURNAMENT_CODE_LENGTHS = (TOURNAMENT_CODE_LENGTH, TOURNAMENT_WATCH_CODE_LENGTH)
INVITATION_LENGTH = 9
DEVICE_ID_LENGTH = 12  # the start of the hash of its token
CHALLENGE_CODE_LENGTH = 11
LINK_CODE_LENGTH = 12
RECOVERY_CODE_LENGTH = 28  # 122 bits
RACE_ID_LENGTH = 24
ID_LENGTH = 16  # of a player, or a club
# A member of the operator's site has an id that ends so, and their name is shown with the mark.
# Nobody chooses their id, so every message that names a player also says whether they are one.
MEMBER_ENDING, MEMBER_MARK = "5e1ec7ed", "\u2713"
GHOST_PREFIX = "ghost-"  # before the id of the player whose run it is

_LENGTHS = (
    JOIN_CODE_LENGTH,
    WATCH_CODE_LENGTH,
    INVITATION_LENGTH,
    CHALLENGE_CODE_LENGTH,
    LINK_CODE_LENGTH,
    *TOURNAMENT_CODE_LENGTHS,
)
# What a symbol is misread as in handwriting, and the symbol itself.
_MISREADINGS = str.maketrans("BSZGI1O0NVT", "8526LLQQMY7")
_IN_LINK = regex.compile(
    r"/(?:r|c|t|projector|watch|replay|review|invite|link)/([^/?#\s]+)", regex.IGNORECASE
)
_WORD = r"[\p{L}\p{N}]+"
# The alphabet has no vowels, so a run of words made of it is a code typed in groups.
_GROUP = rf"(?<![\p{{L}}\p{{N}}])[{ALPHABET}]+(?![\p{{L}}\p{{N}}])"
_GROUPS = regex.compile(rf"{_GROUP}(?:[\s\p{{Pd}}]+{_GROUP})*")


def new_code(length: int) -> str:
    number, code = secrets.randbelow(len(ALPHABET) ** length), ""
    for _ in range(length):
        number, digit = divmod(number, len(ALPHABET))
        code += ALPHABET[digit]
    return code


def new_id(length: int = ID_LENGTH) -> str:
    return secrets.token_hex(length // 2)


def new_race_id() -> str:
    return new_id(RACE_ID_LENGTH)


def new_member_id() -> str:
    return new_id()[len(MEMBER_ENDING) :] + MEMBER_ENDING


def is_member_id(player: str) -> bool:
    return player.endswith(MEMBER_ENDING)


def is_members_token(token: str) -> bool:
    """A member's token ends as their id does, so that a client knows not to set it aside."""
    return token.endswith(MEMBER_ENDING)


def is_id(text: str, length: int = ID_LENGTH) -> bool:
    return len(text) == length and re.fullmatch("[0-9a-f]+", text) is not None


def tidy_code(typed: str) -> str:
    """Finds the code or race id in what somebody typed or pasted, and gives it in upper case.

    It can be in groups, in a link, or among words and punctuation. Where none is found, this gives
    all the letters and digits, which no lookup will match. web/net/codes.js does the same.
    """
    if len(typed) in _LENGTHS and is_code(typed, len(typed)):  # as programs send it
        return typed
    link = _IN_LINK.search(typed)
    visible = regex.sub(
        r"\p{Default_Ignorable_Code_Point}", "", unquote(link[1] if link else typed)
    )
    text = unicodedata.normalize("NFKC", visible).upper()
    words = regex.findall(_WORD, text)
    runs = ["".join(regex.findall(_WORD, run)) for run in _GROUPS.findall(text)]
    for found in (*reversed(runs), *reversed(words)):
        if any(is_code(found, n) for n in _LENGTHS) or is_id(found.lower(), RACE_ID_LENGTH):
            return str(found)
    return "".join(words)


def tidy_recovery_code(typed: str) -> str | None:
    """Finds a recovery code, in any case and spacing, with letters such as S taken for digits."""
    words = regex.findall(_WORD, unicodedata.normalize("NFKC", typed).upper())
    # A code among other words is looked for as it was shown, before it is guessed at.
    runs = ["".join(regex.findall(_WORD, run)) for run in _GROUPS.findall(" ".join(words))]
    for found in (*runs, "".join(words).translate(_MISREADINGS)):
        if is_code(found, RECOVERY_CODE_LENGTH):
            return str(found)
    return None


def in_groups(code: str) -> str:
    return "-".join(code[at : at + 4] for at in range(0, len(code), 4))


def is_code(code: str, length: int) -> bool:
    return len(code) == length and not code.strip(ALPHABET)
