"""Draws how far each racer has got: as a small pyramid where there is room, and as a bar."""

from collections.abc import Sequence
from functools import lru_cache
from math import ceil

from rich.text import Text

from basepyramid_cli.terminal.draw import text
from basepyramid_cli.terminal.draw.theme import Theme
from basepyramid_protocol import events
from basepyramid_protocol.variants import CLASSIC, TRIANGLE

PYRAMIDS = ((21, 7), (13, 4), (0, 0))  # the width and height of the large, the small, and none
WIDEST = 28


def leader(room: events.Room) -> events.Player | None:
    """Gives the one of several players who alone has the fewest cards left."""
    ranked = sorted(room.players, key=lambda one: one.left)
    return ranked[0] if len(ranked) > 1 and ranked[0].left < ranked[1].left else None


def score_lines(
    room: events.Room,
    players: Sequence[events.Player],
    you: str,
    away: Sequence[str],
    theme: Theme,
    space: tuple[int, int],
) -> list[Text]:
    """Gives a tile for each player, in this order, with the largest pyramids that fit."""
    width, height = space
    for least_width, rows in PYRAMIDS:
        columns = ceil(len(players) / max(1, height // (rows + 2))) if rows else 1
        if (each := min(WIDEST, (width + 1) // columns - 1)) >= least_width:
            break
    spacing = height // ceil(len(players) / columns)
    tiles, first = [], leader(room)
    for player in players:
        role = "accent" if player.player == you else "bar"
        note = text.state_note(player, room, away, theme)
        rated = f" {text.rating(player.rating, player.provisional)}" if player.rating else ""
        rated += theme.pick(" ★", " *") if player is first else ""
        style = theme.style("accent" if player.player == you else "strong")
        if spacing < 2:
            length = each - each // 2 - 5
            name = Text(text.label(player, you, each // 2 + 1, room.players), style)
            bar = text.bar(player.left, room.cards, length, theme, role)
            middle = text.fit(note, length) if note else bar
            tiles.append([Text.assemble(name, " ", middle, f" {player.left:2}")])
            continue
        tail = f" {note} {player.left:2}" if note else f" {player.left:2} left"
        pyramid = _pyramid(room.variant, player.left / room.cards, rows, theme, role)
        tile = [
            Text(text.label(player, you, each - len(rated), room.players) + rated, style),
            text.bar(player.left, room.cards, each - len(tail), theme, role) + tail,
            *(text.centred(line, each) for line in pyramid),
        ]
        tiles.append([*tile, Text(), Text()][:spacing])
    lines: list[Text] = []
    for column in range(columns):
        stack = [line for tile in tiles[column::columns] for line in tile]
        lines = text.beside(lines, stack, column * (each + 1))
    return lines


@lru_cache(maxsize=256)
def _pyramid(variant: str, share: float, height: int, theme: Theme, role: str) -> list[Text]:
    """It wears away from the bottom with the share of cards left. No racer is sent the real one."""
    layout = (TRIANGLE if variant == TRIANGLE.name else CLASSIC).layout
    is_large = height == PYRAMIDS[0][1]
    cells = [[Text(" ")] * (20 if is_large else 13) for _ in range(height)]
    for number, slot in enumerate(layout if height else ()):
        is_left = number < share * len(layout)
        # In the small one, two rows share a line. Their cards are never in the same column.
        x, y = (slot.col * 3 // 2, slot.row) if is_large else (slot.col, slot.row // 2)
        shape = theme.pick("▆▆" if is_large else "▀▄"[slot.row % 2], "##" if is_large else "#")
        if not (is_left or (theme.colour and theme.unicode)):
            shape = "." * len(shape)
        cells[y][x : x + len(shape)] = [
            Text(char, theme.style(role if is_left else "gap")) for char in shape
        ]
    return [Text.assemble(*row) for row in cells]
