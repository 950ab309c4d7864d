"""Pieces of text that several screens share. Players' words go in only as plain text."""

from collections.abc import Sequence
from itertools import zip_longest

from rich.cells import cell_len, set_cell_size
from rich.text import Text

from basepyramid_client.terminal.look import Look
from basepyramid_protocol import events
from basepyramid_protocol.cards import CARDS
from basepyramid_protocol.names import printable

WIDTH, HEIGHT = 80, 24

WATCHING = {
    "live": "boards live",
    "delayed": "boards 30 s late",
    "progress": "progress only",
}


def fit(text: str, width: int) -> str:
    """Exactly this many cells wide."""
    text = printable(text)
    return (
        set_cell_size(text, width - 1) + "~"
        if cell_len(text) > width
        else set_cell_size(text, width)
    )


def label(player: events.Player | events.Standing, you: str = "", width: int | None = None) -> str:
    """A name and its tag. The name gives way first, so a bot is labelled at any width."""
    tag = " (you)" if player.player == you else " (bot)" if player.bot else ""
    if width is None:
        return printable(player.name) + tag
    return fit(fit(player.name, width - len(tag)).rstrip() + tag, width)


def status_word(status: str) -> str:
    return status.replace("_", " ")


def clock(ms: int) -> str:
    minutes, seconds = divmod(max(0, ms) // 1000, 60)
    return f"{minutes}:{seconds:02}"


def race_time(ms: int) -> str:
    return f"{clock(ms)}.{ms % 1000 // 10:02}"


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def bar(left: int, width: int, look: Look, role: str = "bar") -> Text:
    done = width * (len(CARDS) - left) // len(CARDS)
    return Text.assemble(
        (look.pick("█", "#") * done, look.style(role)),
        (look.pick("░", ".") * (width - done), look.style("gap")),
    )


def beside(left: Sequence[Text], right: Sequence[Text], column: int) -> list[Text]:
    """Two blocks side by side, the second starting at this column."""
    rows = zip_longest(left, right, fillvalue=Text())
    return [Text.assemble(a, " " * (column - a.cell_len), b) for a, b in rows]


def indent(lines: Sequence[Text], by: int) -> list[Text]:
    return beside([], lines, by)


def centred(line: Text, width: int = WIDTH) -> Text:
    return Text.assemble(" " * ((width - line.cell_len) // 2), line)


def progress_lines(
    room: events.Room, you: str, away: Sequence[str], look: Look, width: int, height: int
) -> list[Text]:
    """A bar for each player, in seat order so that the bars do not jump about."""
    lines = []
    spacing = height // max(1, len(room.players))
    for player in room.players:
        own = player.player == you
        style, role = look.style("accent" if own else "plain"), "accent" if own else "bar"
        note = "away" if player.player in away else ""
        if player.status != "playing":
            note = status_word(player.status)
        if spacing >= 2:
            tail = f" {note} {player.left:2}" if note else f" {player.left:2} left"
            lines.append(Text(label(player, you, width), style))
            lines.append(Text.assemble(bar(player.left, width - len(tail), look, role), tail))
            lines += [Text()] * (spacing >= 3)
        else:
            room_for_name = width // 2 + 1
            span = width - room_for_name - 4
            middle = fit(note, span) if note else bar(player.left, span, look, role)
            name = label(player, you, room_for_name)
            lines.append(Text.assemble((name, style), " ", middle, f" {player.left:2}"))
    return lines
