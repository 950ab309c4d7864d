"""The days on which a player made an attempt at the daily challenge, and the streaks in them."""

from collections.abc import Iterable
from typing import NamedTuple

from basepyramid_protocol import days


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
