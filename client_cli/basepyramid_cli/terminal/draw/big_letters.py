"""Draws the few words that celebrate a finish, in letters five dots high."""

from rich.text import Text

from basepyramid_cli.terminal.draw.theme import Theme

LETTERS = " ACDEILNORUWY"
DOTS = (
    "..  .##.  .###  ###.  ####  ###  #...  #...#  .##.  ###.  #..#  #...#  #...#",
    "..  #..#  #...  #..#  #...  .#.  #...  ##..#  #..#  #..#  #..#  #...#  .#.#.",
    "..  ####  #...  #..#  ###.  .#.  #...  #.#.#  #..#  ###.  #..#  #.#.#  ..#..",
    "..  #..#  #...  #..#  #...  .#.  #...  #..##  #..#  #.#.  #..#  ##.##  ..#..",
    "..  #..#  .###  ###.  ####  ###  ####  #...#  .##.  #..#  .##.  #...#  ..#..",
)


def big(words: str, theme: Theme) -> list[Text]:
    dot, style = theme.pick("██", "##"), theme.style("accent")
    rows = (".".join(row.split()[LETTERS.index(letter)] for letter in words) for row in DOTS)
    return [Text(row.replace("#", dot).replace(".", "  "), style) for row in rows]
