"""Turns attempts into points and places."""

from bisect import bisect_left, bisect_right
from collections.abc import Generator, Mapping, Sequence
from math import lcm
from typing import NamedTuple

from msgspec import Struct

from basepyramid_protocol import events
from basepyramid_protocol.variants import VARIANTS
from basepyramid_server.features.tournaments.rules.state import RoundRun, Tournament
from basepyramid_server.race.names.naming import Naming
from basepyramid_server.race.names.twins import twins_among

ROUND_LEADERS = 3
SCORES_A_STEP = 500  # a millisecond or two of ranking


class RoundScore(NamedTuple):
    left: int
    ms: int
    points: float
    race: str
    place: int | None
    unranked: str | None


class Row(Struct, array_like=True):
    """One entrant's standing. Stored: a new field goes last, with a default."""

    place: int
    player: str
    points: float
    rounds: list[RoundScore | None]
    moved: int = 0
    twin: bool = False  # when the standings were worked out, another entrant's name looked the same

    def shown(self, naming: Naming, name: str, *, twin: bool) -> events.Placing:
        rounds = [one and events.RoundResult(*one) for one in self.rounds]
        hidden = naming.hides(self.player)
        return events.Placing(
            self.place, self.player, name, self.points, rounds, self.moved, hidden, twin
        )


class _Totals(NamedTuple):
    """What an entrant is ranked by, lowest first."""

    points_lacking: int = 0  # minus the points, in units that keep them whole for exact ties
    left: int = 0
    ms: int = 0


def ranking(
    tournament: Tournament, entrants: Sequence[str], attempts: Sequence[Mapping[str, RoundRun]]
) -> Generator[None, None, list[Row]]:
    """Ranks the entrants on these rounds. Those who are level stay in the order given.

    It yields after each short step, so that its caller can do other work between them.
    """
    cards, marks = VARIANTS[tournament.terms.variant].goal, []
    for one_round in attempts:
        marks.append(_marks(entrants, one_round))
        if len(entrants) >= SCORES_A_STEP:
            yield
    unit = lcm(*(2 * len(one_round) for one_round in marks if one_round))
    rows = {player: Row(0, player, 0, [None] * tournament.terms.rounds) for player in entrants}
    totals = before = dict.fromkeys(entrants, _Totals())
    for number, (one_round, its_marks) in enumerate(zip(attempts, marks, strict=True)):
        order, before, totals = sorted(its_marks.values()), totals, {}
        for player, (lacking, left, ms) in before.items():
            mark, points, place = its_marks.get(player), 0, None
            if mark:
                ahead, not_behind = bisect_left(order, mark), bisect_right(order, mark)
                behind, level = len(order) - not_behind, not_behind - ahead - 1
                points, place = (2 + 2 * behind + level) * unit // (2 * len(order)), ahead + 1
            if (run := one_round.get(player)) and run.left is not None:
                facts = run.left, run.ms, 100 * points / unit, run.race, place, run.unranked
                rows[player].rounds[number] = RoundScore(*facts)
            its_left, its_ms = mark or (cards, 0)
            totals[player] = _Totals(lacking - points, left + its_left, ms + its_ms)
            if (number * len(before) + len(totals)) % SCORES_A_STEP == 0:
                yield
    places, earlier_places = _places(totals), _places(before)
    for player, row in rows.items():
        row.place, row.points = places[player], -100 * totals[player].points_lacking / unit + 0.0
        if tournament.is_together and len(attempts) > 1:
            row.moved = earlier_places[player] - row.place
    return sorted(rows.values(), key=lambda row: row.place)


def round_leaders(tournament: Tournament, rows: Sequence[Row]) -> list[Row]:
    """Gives the best of the last `together` round."""
    if not (last := tournament.rounds_done):
        return []
    scores = [(row.rounds[last - 1], row) for row in rows]
    placed = [(score.place, row) for score, row in scores if score and score.place]
    return [row for _, row in sorted(placed, key=lambda one: one[0])[:ROUND_LEADERS]]


def round_sizes(rows: Sequence[Row]) -> list[int]:
    """Gives how many were ranked in each round."""
    by_round = zip(*(row.rounds for row in rows), strict=True)
    return [sum(bool(score and score.place) for score in scores) for scores in by_round]


def shown_names(naming: Naming, names: Mapping[str, str]) -> dict[str, tuple[str, bool]]:
    """Gives each player's name as it is shown, and whether another of these looks the same."""
    shown = {player: naming.name(player, name) for player, name in names.items()}
    twins = twins_among(shown.values())
    return {player: (name, name in twins) for player, name in shown.items()}


def _marks(entrants: Sequence[str], attempts: Mapping[str, RoundRun]) -> dict[str, tuple[int, int]]:
    """Gives the cards left and last discard of each run that counts."""
    runs = ((player, attempts.get(player)) for player in entrants)
    return {
        p: (run.left, run.ms)
        for p, run in runs
        if run and run.left is not None and not run.unranked
    }


def _places(totals: Mapping[str, _Totals]) -> dict[str, int]:
    order = sorted(totals.values())
    return {player: bisect_left(order, total) + 1 for player, total in totals.items()}
