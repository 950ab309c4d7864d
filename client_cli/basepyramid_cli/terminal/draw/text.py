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
Ranked: TypeAlias = events.Entry | events.Rung | events.Placing
Named: TypeAlias = Seated | Ranked | events.Waiter | events.Member

WATCHING = {"live": "boards live", "delayed": "boards 30 s late", "progress": "progress only"}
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
    is_out = player.removed if isinstance(player, events.Player) else player.forfeit == "removed"
    name = "Removed player" if is_out else player.name
    return printable(name) + tags if width is None else tagged(name, tags, width)


def tagged(name: str, tags: str, width: int) -> str:
    return fit(fit(name, max(1, width - len(tags))).rstrip() + tags, width)


def table_name(one: Named, you: str, width: int, among: Iterable[Named] = ()) -> str:
    """A name in a table, with enough of its player's id to tell it from its namesakes."""
    twins = (other.player for other in among if other.name == one.name)
    mark = " (you)" if one.player == you else member_label(one.player)
    return tagged(one.name, f" {tag(one.player, twins)}{mark}", width)


def member_label(player: str) -> str:
    """Marks a member of the operator's own site, whom a guest of the same name is not."""
    return " (member)" if codes.is_member_id(player) else ""


def marked(name: str, player: str, width: int = WIDTH) -> str:
    """A name and any member's label, in at most this many cells. The name gives way first."""
    return tagged(name, member_label(player), width).rstrip()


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


def move_words(move: events.PlainMove | events.RecordedMove, theme: Theme) -> str:
    return " + ".join(map(theme.card, move.cards)) or move.action


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def state_note(player: events.Player, room: events.Room, away: Sequence[str], theme: Theme) -> str:
    """Says how a racer has ended, or that they are away, or else marks their lifelines."""
    if player.status != "playing":
        return "removed" if player.removed else status_word(player.status)
    if player.player in away:
        return "away"
    left = player.lifelines or 0
    spent = 0 if player.lifelines is None else (room.lifelines or 0) - left
    return theme.pick("●", "+") * left + theme.pick("○", "-") * spent


def bar(left: int, cards: int, width: int, theme: Theme, role: str = "bar") -> Text:
    done = width * max(0, cards - left) // cards
    return Text.assemble(
        (theme.pick("━", "#") * done, theme.style(role)),
        (theme.pick("─", ".") * (width - done), theme.style("gap")),
    )


def beside(left: Sequence[Text], right: Sequence[Text], column: int) -> list[Text]:
    """Two blocks side by side, the second starting at this column."""
    rows = zip_longest(left, right, fillvalue=Text())
    return [Text.assemble(a, " " * (column - a.cell_len), b) for a, b in rows]


def indent(lines: Sequence[Text], by: int) -> list[Text]:
    return beside([], lines, by)


def centred(line: Text, width: int = WIDTH) -> Text:
    """A line in the middle of exactly this many cells, if it fits."""
    spare = width - line.cell_len
    return Text.assemble(" " * (spare // 2), line, " " * (spare - spare // 2))
