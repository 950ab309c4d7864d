"""Tells a race's turning points as they come, by the rules of docs/watching.md. No I/O."""

from collections import defaultdict
from collections.abc import Sequence
from textwrap import wrap
from typing import NamedTuple

from basepyramid_protocol import events

LINE_MS = 4500  # a caption that needs several lines shows each for this long
HELD_MS, COMEBACK_CARDS = 6000, 8
CLOSE_MS, CLOSE_CARDS = 3000, 2


class Racer(NamedTuple):
    player: str
    name: str
    left: int  # their score
    outlook: events.Outlook | None


class Story:
    def __init__(self, width: int) -> None:
        self._width = width
        self._leader: str | None = None
        self._led_since = self._told_at = 0.0
        self._most_behind: dict[str, int] = defaultdict(int)
        self._losses: set[tuple[str, int]] = set()
        self._lines: list[str] = []
        self._is_of_lead = False

    def caption(self, ms: float, racers: Sequence[Racer]) -> str:
        """Takes how the racers stand now, and gives the line to show, if there is one."""
        if (words := self._lead_change(ms, racers)) is not None and (
            self._is_of_lead or not self._line_at(ms)  # a lost board outranks it
        ):
            self._tell(ms, words, is_of_lead=True)
        for player, name, _, outlook in racers:
            if not (outlook and outlook.verdict == "loss" and outlook.seq):
                continue
            if (player, outlook.seq) not in self._losses:
                self._losses.add((player, outlook.seq))
                if ms - outlook.ms < 2 * LINE_MS:  # or it is old news to a viewer who came late
                    words = f"{name} loses the board. {outlook.reason or ''}"
                    self._tell(ms, words, is_of_lead=False)
        return self._line_at(ms)

    def _tell(self, ms: float, words: str, *, is_of_lead: bool) -> None:
        self._lines, self._told_at, self._is_of_lead = wrap(words, self._width), ms, is_of_lead

    def _line_at(self, ms: float) -> str:
        at = int(ms - self._told_at) // LINE_MS
        return self._lines[at] if 0 <= at < len(self._lines) else ""

    def _lead_change(self, ms: float, racers: Sequence[Racer]) -> str | None:
        """Gives None if the lead stands, and no words if its change is not worth any."""
        if not racers:
            return None
        best = min(racers, key=lambda one: (one.left, one.player != self._leader))
        for one in racers:
            self._most_behind[one.player] = max(self._most_behind[one.player], one.left - best.left)
        if best.player == self._leader or sum(one.left == best.left for one in racers) > 1:
            return None
        before = next((one for one in racers if one.player == self._leader), None)
        behind, held_ms = self._most_behind.pop(best.player), ms - self._led_since
        self._leader, self._led_since = best.player, ms
        if behind >= COMEBACK_CARDS:
            return f"{best.name} takes the lead, having been {behind} behind."
        if before and held_ms >= HELD_MS:
            return f"{best.name} takes the lead from {before.name}."
        return ""


def close_finish(standings: Sequence[events.Standing]) -> str:
    """Gives the winner's margin, such as `by 2 cards`, if it was a narrow one."""
    if len(standings) < 2 or standings[1].forfeit or not standings[1].ms:
        return ""
    cards, ms = standings[1].left - standings[0].left, standings[1].ms - standings[0].ms
    if cards:
        return f"by {cards} card{'s' * (cards > 1)}" if cards <= CLOSE_CARDS else ""
    return f"by {max(ms, 10) / 1000:.2f} s" if 0 < ms <= CLOSE_MS else ""
