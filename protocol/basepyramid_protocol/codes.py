"""Codes that people read out, and ids that they do not."""

import re
import secrets
import unicodedata

# No vowels, so no words; and only one of each set that looks or sounds alike (B/D/P/T/V, M/N, 5/S).
ALPHABET = "CDFHJKLMQRWXY23456789"
JOIN_CODE_LENGTH = 6
WATCH_CODE_LENGTH = 8
INVITATION_LENGTH = 9
LINK_CODE_LENGTH = 12
RACE_ID_LENGTH = 24
ID_LENGTH = 16  # of a player, or a club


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


def is_id(text: str, length: int = ID_LENGTH) -> bool:
    return len(text) == length and re.fullmatch("[0-9a-f]+", text) is not None


def tidy_code(typed: str) -> str:
    """A code as the server spells it, from one typed in either case with spaces or dashes."""
    plain = unicodedata.normalize("NFKC", typed).upper()
    return "".join(
        char for char in plain if not char.isspace() and unicodedata.category(char) != "Pd"
    )


def is_code(code: str, length: int) -> bool:
    return len(code) == length and all(char in ALPHABET for char in code)
