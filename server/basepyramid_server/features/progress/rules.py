"""Sums up a player's weeks, and says what they show if that is more than chance."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from math import sqrt
from statistics import median
from typing import NamedTuple, get_args

from basepyramid_protocol import events
from basepyramid_protocol.fields import Grade, ReasonKind
from basepyramid_protocol.sentences import clock, t
from basepyramid_server.features.careers.rules.progress import is_unaided
from basepyramid_server.race.record import Finisher, Record

WEEKS_KEPT, TIMES_KEPT = 26, 100
# What a review found in a lost game, if not a reason: another losing move, or none at all.
OTHER, NO_MISTAKE = "other", "none"
ENOUGH_GAMES = 15  # on each side of a comparison
ENOUGH_MISTAKES = 5  # of one kind, to call it a weakness
# In standard errors. Several things are compared, and chance must seldom make one of them pass.
CLEAR_GAP = 2.5
NEARLY_ALL = 0.9


@dataclass
class Games:
    """The games of a week, or of several."""

    races: Counter[str] = field(default_factory=Counter)  # by grade, as are the next two
    clears: Counter[str] = field(default_factory=Counter)
    seconds: defaultdict[str, list[int]] = field(default_factory=lambda: defaultdict(list))
    mistakes: Counter[str] = field(default_factory=Counter)

    def add(self, other: "Games") -> None:
        self.races += other.races
        self.clears += other.clears
        self.mistakes += other.mistakes
        for grade, seconds in other.seconds.items():
            self.seconds[grade] += seconds

    @property
    def is_reviewed(self) -> bool:
        """Losses that have yet to be reviewed would look like fewer mistakes."""
        return self.mistakes.total() >= NEARLY_ALL * (self.races.total() - self.clears.total())


class Insight(NamedTuple):
    words: str | None = None
    weakness: ReasonKind | None = None


def counts(record: Record, one: Finisher) -> bool:
    """Says whether a run goes into its player's week. It is the same runs as in `grades`."""
    return bool(record.grade) and record.name_key is None and is_unaided(record, one)


def read(fields: Mapping[str, str]) -> dict[str, Games]:
    """Gives each week by its Monday, oldest first, from the fields of lua/add_to_week.lua."""
    weeks: dict[str, Games] = defaultdict(Games)
    for name, held in sorted(fields.items()):
        match name.split():
            case [monday, "seconds", grade]:
                weeks[monday].seconds[grade] = list(map(int, held.split()))
            case [monday, tally, key]:
                getattr(weeks[monday], tally)[key] = int(held)
    return weeks


def shown(monday: str, week: Games) -> events.Week:
    def of_grade(grade: str) -> events.GradeWeek:
        median_ms = 1000 * int(median(times)) if (times := week.seconds[grade]) else None
        return events.GradeWeek(grade, week.races[grade], week.clears[grade], median_ms)

    grades = tuple(of_grade(grade) for grade in get_args(Grade) if week.races[grade])
    mistakes = {kind: count for kind, count in week.mistakes.items() if kind != NO_MISTAKE}
    return events.Week(monday, grades, mistakes)


def insight(weeks: Sequence[Games]) -> Insight:
    """Gives what has improved, or else what to work on, or else nothing."""
    if words := next(_improvements(weeks), None):
        return Insight(words)
    recent, _ = _periods(weeks, lambda games: games.races.total())
    kind = max(get_args(ReasonKind), key=lambda kind: recent.mistakes[kind])
    races, lost = recent.races.total(), recent.mistakes[kind]
    if races < ENOUGH_GAMES or lost < ENOUGH_MISTAKES:
        return Insight()
    habit = {
        "stranded": t("stranding a card"),
        "deadlock": t("leaving two cards to block each other"),
        "tangle": t("leaving two ranks tangled"),
        "wrong_card": t("using the wrong card of a rank"),
        "passed_over": t("drawing too soon"),
    }[kind]
    words = t(
        "One habit lost {lost} of your last {count} game: {habit}.",
        "One habit lost {lost} of your last {count} games: {habit}.",
        lost=lost,
        count=races,
        habit=habit,
    )
    return Insight(words, kind)


def _improvements(weeks: Sequence[Games]) -> Iterator[str]:
    recent, earlier = _periods(weeks, lambda games: games.races.total())
    now, before = ((one.mistakes["stranded"], one.races.total()) for one in (recent, earlier))
    if recent.is_reviewed and _is_clearly_more(before, now):
        yield t(
            "You stranded a card in {now}% of your last {count} game, down from {before}%.",
            "You stranded a card in {now}% of your last {count} games, down from {before}%.",
            **_shares(now, before),
        )
    for grade in get_args(Grade):
        yield from _improvements_at(weeks, grade)


def _improvements_at(weeks: Sequence[Games], grade: str) -> Iterator[str]:
    if not (weeks and weeks[-1].races[grade]):
        return  # it would be old news
    name = {"easy": t("Easy"), "medium": t("Medium"), "hard": t("Hard")}[grade]
    periods = _periods(weeks, lambda games: games.races[grade])
    now, before = ((one.clears[grade], one.races[grade]) for one in periods)
    if _is_clearly_more(now, before):
        yield t(
            "{grade}: you cleared {now}% of your last {count} deal, up from {before}%.",
            "{grade}: you cleared {now}% of your last {count} deals, up from {before}%.",
            grade=name,
            **_shares(now, before),
        )
    new, old = (one.seconds[grade] for one in _periods(weeks, lambda one: one.clears[grade]))
    middle = median(new + old) if old else 0
    now, before = ((sum(s < middle for s in times), len(times)) for times in (new, old))
    if _is_clearly_more(now, before) and median(new) + 1 <= median(old):
        yield t(
            "{grade}: your median time to clear is now {now}, down from {before}.",
            grade=name,
            now=clock(1000 * int(median(new))),
            before=clock(1000 * int(median(old))),
        )


def _periods(weeks: Sequence[Games], size: Callable[[Games], int]) -> tuple[Games, Games]:
    """Gives the fewest of the latest weeks that have enough games, and the four before those."""
    recent, earlier, rest = Games(), Games(), list(weeks)
    while rest and size(recent) < ENOUGH_GAMES:
        recent.add(rest.pop())
    for week in rest[-4:]:
        earlier.add(week)
    return recent, earlier


def _is_clearly_more(one: tuple[int, int], other: tuple[int, int]) -> bool:
    """Compares two shares, each a count and what it is out of, by a two-proportion z-test."""
    (count, total), (other_count, other_total) = one, other
    if min(total, other_total) < ENOUGH_GAMES:
        return False
    pooled = min(1, (count + other_count) / (total + other_total))
    error = sqrt(pooled * (1 - pooled) * (1 / total + 1 / other_total))
    return count / total - other_count / other_total > CLEAR_GAP * error


def _shares(now: tuple[int, int], before: tuple[int, int]) -> dict[str, int]:
    percent = {"now": 100 * now[0] / now[1], "before": 100 * before[0] / before[1]}
    return {"count": now[1]} | {name: round(share) for name, share in percent.items()}
