"""Sums up a daily attempt for a player to share. It names no card and no move."""

from collections.abc import Sequence
from itertools import groupby

from basepyramid_protocol.cards import CARDS
from basepyramid_protocol.sentences import joined, t
from basepyramid_protocol.variants import BASE
from basepyramid_server.race.history.career import Outcome

GONE, LEFT = "🟩", "🟧"
HALF_A_SQUARE = "\u2002"  # unlike a plain space, chat apps keep it at the start of a line


def share_line(attempt: Outcome, place: int | None, total: int, streak: int) -> str:
    """Gives one line of ASCII, which programs read, so it is never translated."""
    filled = 10 * (len(CARDS) - attempt.left) // len(CARDS)
    parts = [
        f"{attempt.left} left" if attempt.left else f"cleared in {_clock(attempt.ms)}",
        f"#{place} of {total}" if place else "unranked",
    ]
    if streak > 1:
        parts.append(f"{streak}-day streak")
    return f"Base Pyramid {attempt.day} [{'#' * filled:-<10}] {', '.join(parts)}"


def share_text(attempt: Outcome, standing: Sequence[bool] | None, streak: int) -> str:
    """Gives several lines, with a picture. `standing` says which slots still had their card."""
    lines, time = [f"Base Pyramid {attempt.day}", *_picture(standing or ())], _clock(attempt.ms)
    if attempt.left:
        lines.append(
            t(
                "{count} card left after {time}",
                "{count} cards left after {time}",
                count=attempt.left,
                time=time,
            )
        )
    else:
        lines.append(t("Cleared in {time}", time=time))
    if streak:
        lines.append(t("🔥 {count}-day streak", "🔥 {count}-day streak", count=streak))
    return joined("\n", lines)


def _picture(standing: Sequence[bool]) -> list[str]:
    slots = zip(BASE.layout, standing, strict=False)
    rows = [
        "".join(LEFT if is_left else GONE for _, is_left in row)
        for _, row in groupby(slots, key=lambda pair: pair[0].row)
    ]
    return [HALF_A_SQUARE * (len(rows[-1]) - len(row)) + row for row in rows]


def _clock(ms: int) -> str:
    minutes, seconds = divmod(ms // 1000, 60)
    return f"{minutes}:{seconds:02}"
