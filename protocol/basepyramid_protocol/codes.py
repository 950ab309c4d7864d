"""Room codes."""

import unicodedata

# No vowels, so no words; and only one of each set that looks or sounds alike (B/D/P/T/V, M/N, 5/S).
ALPHABET = "CDFHJKLMQRWXY23456789"
JOIN_CODE_LENGTH = 6
WATCH_CODE_LENGTH = 8


def tidy_code(typed: str) -> str:
    """A code as the server spells it, from one typed in either case with spaces or dashes."""
    plain = unicodedata.normalize("NFKC", typed).upper()
    return "".join(
        char for char in plain if not char.isspace() and unicodedata.category(char) != "Pd"
    )


def is_code(code: str, length: int) -> bool:
    return len(code) == length and all(char in ALPHABET for char in code)
