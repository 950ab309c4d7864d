"""What each key of the terminal means, as a pattern for every label that it may have."""

import re

MEANINGS = {
    "a": r"practise|again|same deal|race (it|this deal)",
    "b": r"\bbot\b",
    "c": r"^copy",
    "d": r"^daily",
    "e": r"^options",
    "f": r"friend",
    "g": r"challenge|rematch",
    "h": r"host",
    "i": r"^inbox",
    "j": r"join|take a seat",
    "k": r"keep your player|recovery code",
    "l": r"^leaderboard",
    "m": r"quick match|new rival",
    "n": r"^play .*now",
    "o": r"^tournaments",
    "p": r"^(pause|resume)",
    "q": r"^(quit|resign)",
    "r": r"^recycle",
    "s": r"^(start|resume)",
    "t": r"^(hint|how to play)",
    "u": r"^undo",
    "v": r"review|what lost it|could it be cleared",
    "w": r"^(watch|replay)",
    "x": r"^(remove|delete|dismiss|decline)",
    "y": r"^your ",
    "z": r"^puzzles",
    "+": r"lifelines",
    "!": r"^losing move",
    "?": r"^more",
}


def check_meaning(key, label):
    if len(key) == 1 and label:
        assert re.search(MEANINGS[key], label.lower()), f"{key} cannot mean {label!r}"


def check_keys(keys):
    """Checks all that one page offers at one time."""
    for key in keys:
        check_meaning(key.key, key.label)
    listed = [key.key for key in keys if key.key and key.label]
    assert len(set(listed)) == len(listed), f"a key is offered twice: {listed}"
