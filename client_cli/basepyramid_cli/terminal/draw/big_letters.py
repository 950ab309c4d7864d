"""Draws ranks and a few words in letters five dots high."""

from basepyramid_cli.terminal.draw.theme import Theme

LETTERS = " 0123456789ABCDEIJKLMNOPQRSUWY"
DOTS = (
    ". ### # ### ### #.# ### ### ### ### ### .##. ###. .### ###. #### ### ..# #..# #... #...#"
    " #...# .##. ###. .##. ###. .### #..# #...# #...#",
    ". #.# # ..# ..# #.# #.. #.. ..# #.# #.# #..# #..# #... #..# #... .#. ..# #.#. #... ##.##"
    " ##..# #..# #..# #..# #..# #... #..# #...# .#.#.",
    ". #.# # ### .## ### ### ### ..# ### ### #### ###. #... #..# ###. .#. ..# ##.. #... #.#.#"
    " #.#.# #..# ###. #..# ###. .##. #..# #.#.# ..#..",
    ". #.# # #.. ..# ..# ..# #.# ..# #.# ..# #..# #..# #... #..# #... .#. #.# #.#. #... #...#"
    " #..## #..# #... #.#. #.#. ...# #..# ##.## ..#..",
    ". ### # ### ### ..# ### ### ..# ### ### #..# ###. .### ###. #### ### ### #..# #### #...#"
    " #...# .##. #... .#.# #..# ###. .##. #...# ..#..",
)
HALVES = {"..": " ", "#.": "▀", ".#": "▄", "##": "█"}


def big(words: str, theme: Theme, *, is_half: bool = False) -> list[str]:
    """Gives five lines; or at half the size three, which needs Unicode."""
    rows = [".".join(row.split()[LETTERS.index(letter)] for letter in words) for row in DOTS]
    if not is_half:
        return [row.replace("#", theme.pick("██", "##")).replace(".", "  ") for row in rows]
    pairs = zip(["." * len(rows[0]), *rows[1::2]], rows[::2], strict=True)
    return ["".join(HALVES[a + b] for a, b in zip(*pair, strict=True)) for pair in pairs]
