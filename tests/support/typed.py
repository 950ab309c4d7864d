"""Names and codes as people type and paste them."""

import json

from tests.support.decks import DATA

_CASES = json.loads((DATA / "typed-input.json").read_text())
_FAMILY = "👨\u200d👩\u200d👧\u200d👦"
_KEPT = [
    *(
        "A",
        "x" * 24,
        "李雷" * 12,
        "[b]hi[/b]",
        "<i>",
        "=1+1",
        "🇫🇷" * 24,
        "❤\ufe0f",
        "1\ufe0f\u20e3",
    ),
    *("مهر\u200cناز", "नमस्ते", "क्\u200dष", "ශ්\u200dරී", "അവന്\u200d", "👩🏽\u200d🚀", "ที่นี่"),
]
_REFUSED = [
    *("", "  ", "x" * 25, "\u200d", "\u3164", "\u0301", "\u2800 \u2800", _FAMILY * 24, " " * 2000),
    *(f"a{char}b" for char in "\n\t\0\x1b\x7f\x9b\u202e\u2066\u2028\ud800"),
]

# What is typed, and the name that it gives, or None for a refusal.
NAMES = {
    **{case["typed"]: case["name"] for case in _CASES["names"]},
    **{f" {name}\n": name for name in _KEPT},
    **dict.fromkeys(_REFUSED),
    **{f"An{char}n": "Ann" for char in "\u200b\u200c\u200e\u200f\u061c\u2060\ufeff\ufe0f\u034f"},
    "\u2068Ann\u2069": "Ann",
    "Ann\u3000\u2003Lee": "Ann Lee",
    "Ann\U000e0041": "Ann",
    "e\u0301" * 24: "é" * 24,
}
CODES = {case["typed"]: case["code"] for case in _CASES["codes"]}


def pasted(code, path="r"):
    """Gives the ways in which a code arrives."""
    full_width = "".join(chr(ord(char) + 0xFEE0) for char in code)
    link = f"https://cards.example/{path}/{code}"
    return [
        *(typed.replace("/r/", f"/{path}/").replace("K7QD4X", code) for typed in CODES if "K7" in typed),
        *(f"“{code.lower()}”", f"\u202a{code}\u202c\r\n", f"*{code}*", f"The code is: {code}!"),
        *(f"{code[:3]}{between}{code[3:]}" for between in ("-", " ", "\u2013", "\u00ad")),
        *(full_width, f"<{link}>", f"{link}#top", f"{link}%E2%80%8B", f"[join]({link})"),
    ]  # fmt: skip
