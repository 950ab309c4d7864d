"""A day's grade and room, streaks, scores, and the text to share. It does no I/O."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from basepyramid_protocol import days, requests
from basepyramid_protocol.cards import CARDS
from basepyramid_protocol.fields import Grade
from basepyramid_protocol.sentences import clock, joined, t
from basepyramid_protocol.variants import BASE
from basepyramid_server.features.careers.rules.career import Career, Outcome
from basepyramid_server.race import kinds, new_rooms
from basepyramid_server.race.room import Race, Room


class PlayedDays(NamedTuple):
    """Has one bit for each day: the lowest is for `first`. A year takes 46 bytes."""

    first: str = ""
    bits: int = 0

    def plus(self, played: Iterable[str]) -> "PlayedDays":
        first, bits = self
        for day in played:
            if not bits or day < first:
                first, bits = day, bits << days.between(day, first) if bits else 0
            bits |= 1 << days.between(first, day)
        return PlayedDays(first, bits)

    def streak(self, today: str) -> int:
        """Gives the length of the run of days that reaches today, or else yesterday."""
        if not self.bits or today < self.first:
            return 0
        length = days.between(self.first, today) + 1
        from_today_back = f"{self.bits:0{length}b}"[-length:]
        return len(from_today_back.removeprefix("0").partition("0")[0])

    def latest(self, most: int) -> list[str]:
        """Gives the last so many days that were played."""
        offsets = [at for at, bit in enumerate(reversed(f"{self.bits:b}")) if bit == "1"]
        return [days.shift(self.first, at) for at in offsets[-most:]]

    def best_streak(self) -> int:
        return max(map(len, f"{self.bits:b}".split("0")))


GONE, LEFT = "🟩", "🟧"
HALF_A_SQUARE = "\u2002"  # unlike a plain space, chat apps keep it at the start of a line


def share_line(attempt: Outcome, place: int | None, total: int, streak: int) -> str:
    """Gives one line of ASCII, which programs read, so it is never translated."""
    filled = 10 * (len(CARDS) - attempt.left) // len(CARDS)
    parts = [
        f"{attempt.left} left" if attempt.left else f"cleared in {clock(attempt.ms)}",
        f"#{place} of {total}" if place else "unranked",
    ]
    if streak > 1:
        parts.append(f"{streak}-day streak")
    return f"Base Pyramid {attempt.day} [{'#' * filled:-<10}] {', '.join(parts)}"


def share_text(attempt: Outcome, standing: Sequence[bool] | None, streak: int) -> str:
    """Gives several lines, with a picture. `standing` says which slots still had their card."""
    lines, time = [f"Base Pyramid {attempt.day}", *_picture(standing or ())], clock(attempt.ms)
    left = {"count": attempt.left, "time": time}
    score = t("{count} card left after {time}", "{count} cards left after {time}", **left)
    lines.append(score if attempt.left else t("Cleared in {time}", time=time))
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


WEEK: tuple[Grade, ...] = ("easy", "easy", "medium", "medium", "medium", "hard", "hard")


def grade_of_day(day: str) -> Grade:
    return WEEK[days.week_of(day).index(day)]


def attempt_room(ids: new_rooms.NewRoomIds, day: str, player: str, make_up: bool = False) -> Room:
    """Builds an empty room, which must not start until it is known to be the one attempt."""
    race = Race(ids.race, kinds.DAILY.name, day=day, hides_seed=True, reserved=(player,))
    race.make_up = make_up
    return new_rooms.empty(ids, requests.Create(seats=1, grade=grade_of_day(day)), race)


def day_score(career: Career, day: str) -> tuple[int, int] | None:
    """Cards left and the last discard, if the day's leaderboard is to have them."""
    attempt = career.attempts.get(day)
    return (attempt.left, attempt.ms) if attempt and not attempt.unranked else None


def week_score(career: Career, day: str) -> tuple[int, int] | None:
    scores = [day_score(career, other) for other in days.week_of(day)]
    if not any(scores):
        return None
    lefts, times = zip(*(score or (len(CARDS), 0) for score in scores), strict=True)
    return sum(lefts), sum(times)
