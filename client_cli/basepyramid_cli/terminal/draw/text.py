"""Pieces of text that several screens share. Players' words go in only as plain text."""

from collections.abc import Iterable, Sequence
from datetime import date
from itertools import zip_longest
from typing import TypeAlias

from rich.cells import cell_len, set_cell_size
from rich.text import Text

from basepyramid_cli.terminal.draw.theme import Theme
from basepyramid_protocol import codes, days, events
from basepyramid_protocol.names import printable
from basepyramid_protocol.sentences import clock as clock

WIDTH, HEIGHT = 80, 24
TAG_LENGTH = 4
CUT = "..."

Seated: TypeAlias = events.Player | events.Standing

WATCHING = {
    "live": "boards live",
    "delayed": "boards 30 s late",
    "progress": "progress only",
}
VERDICTS = {"win": "can clear", "loss": "cannot clear", "unknown": "unclear"}
UNRANKED = {
    "bot": "A declared bot's run is kept off the leaderboards and the ladder.",
    "too_fast": "That run was faster than hands can move, so it is unranked.",
    "made_up": "A day that you made up counts for your streak, and for no table.",
    "struck": "This score has been struck.",
}


def fit(text: str, width: int) -> str:
    """Cuts or pads text to exactly this many cells."""
    text = printable(text)
    if cell_len(text) <= width or width <= len(CUT):
        return set_cell_size(text, width)
    return set_cell_size(set_cell_size(text, width - len(CUT)).rstrip() + CUT, width)


def label(
    player: Seated, you: str = "", width: int | None = None, among: Sequence[Seated] = ()
) -> str:
    """A name and its tags. The name gives way first, so a bot is labelled at any width."""
    twins = [
        other.player
        for other in among
        if other.player != player.player and not other.ghost and other.twin and player.twin
    ]
    tags = f" {tag(player.player, twins)}" if twins and not player.ghost else ""
    if player.player == you:
        tags += " (you)"
    elif player.ghost:
        tags += " (recorded)"
    elif player.bot:
        tags += " (bot)"
    else:
        tags += member_label(player.player)
    is_removed = (
        player.removed if isinstance(player, events.Player) else player.forfeit == "removed"
    )
    name = "Removed player" if is_removed else player.name
    if width is None:
        return printable(name) + tags
    return fit(fit(name, max(1, width - len(tags))).rstrip() + tags, width)


def member_label(player: str) -> str:
    """Marks a member of the operator's own site, whom a guest of the same name is not."""
    return " (member)" if codes.is_member_id(player) else ""


def marked(name: str, player: str, width: int = WIDTH) -> str:
    """A name and any member's label, in at most this many cells. The name gives way first."""
    mark = member_label(player)
    return fit(name, width - len(mark)).rstrip() + mark


def tag(player: str, others: Iterable[str] = ()) -> str:
    """Enough of a player's id to tell them from others of the same name."""
    rivals, length = set(others) - {player}, TAG_LENGTH
    while length < len(player) and any(other.startswith(player[:length]) for other in rivals):
        length += 1
    return f"#{printable(player[:length])}"


def rating(points: int, provisional: bool) -> str:
    return f"{points}?" if provisional else str(points)


def span(ms: int) -> str:
    """A wait, such as `5 h 12 min`."""
    seconds = max(0, ms + 999) // 1000
    if seconds < 60:
        return f"{seconds} s"
    hours, minutes = divmod(seconds // 60, 60)
    return f"{hours} h {minutes} min" if hours else f"{minutes} min"


def local_day_name(at_ms: int, now_ms: int) -> str:
    """Names the day on which something happened, by this machine's time zone."""
    day, today = (date.fromtimestamp(ms / 1000).isoformat() for ms in (at_ms, now_ms))
    return day_name(day, today)


def day_name(day: str, today: str) -> str:
    named = {today: "today", days.shift(today, -1): "yesterday"}
    return named.get(day) or f"{date.fromisoformat(day):%a} {day}"


def score(status: str, left: int, ms: int) -> str:
    return f"cleared in {race_time(ms)}" if not left else f"{status_word(status)}, {left} left"


def status_word(status: str) -> str:
    return status.replace("_", " ")


def race_time(ms: int) -> str:
    return f"{clock(ms)}.{ms % 1000 // 10:02}"


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def lifelines(player: events.Player, room: events.Room, theme: Theme) -> str:
    """Draws a mark for each lifeline that a player has left, and a fainter one for each spent."""
    left = player.lifelines or 0
    return theme.pick("●", "+") * left + theme.pick("○", "-") * ((room.lifelines or 0) - left)


def bar(left: int, cards: int, width: int, theme: Theme, role: str = "bar") -> Text:
    done = width * max(0, cards - left) // cards
    return Text.assemble(
        (theme.pick("█", "#") * done, theme.style(role)),
        (theme.pick("░", ".") * (width - done), theme.style("gap")),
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
    room: events.Room,
    you: str,
    away: Sequence[str],
    theme: Theme,
    width: int,
    height: int,
    order: Sequence[events.Player] = (),
) -> list[Text]:
    """A bar for each player: in this order, or else by seat, so that they do not jump about."""
    lines = []
    spacing = height // max(1, len(room.players))
    for player in order or room.players:
        own = player.player == you
        style, role = theme.style("accent" if own else "plain"), "accent" if own else "bar"
        note = "away" if player.player in away else ""
        if player.status != "playing":
            note = "removed" if player.removed else status_word(player.status)
        elif not note and player.lifelines is not None:
            note = lifelines(player, room, theme)
        if spacing >= 2:
            tail = f" {note} {player.left:2}" if note else f" {player.left:2} left"
            rated = f" {rating(player.rating, player.provisional)}" if player.rating else ""
            lines.append(Text(label(player, you, width - len(rated), room.players) + rated, style))
            lines.append(
                Text.assemble(bar(player.left, room.cards, width - len(tail), theme, role), tail)
            )
            if spacing >= 3:
                lines.append(Text())
        else:
            room_for_name = width // 2 + 1
            length = width - room_for_name - 4
            middle = (
                fit(note, length) if note else bar(player.left, room.cards, length, theme, role)
            )
            name = label(player, you, room_for_name, room.players)
            lines.append(Text.assemble((name, style), " ", middle, f" {player.left:2}"))
    return lines
