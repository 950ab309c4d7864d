"""Decides who won a race, and keeps a room's running score."""

from collections.abc import Sequence

from basepyramid_protocol import events
from basepyramid_server.race.room import Room, Seat


def mark(seat: Seat) -> tuple[bool, int, int]:
    """Gives what a run is ranked by, lowest first: a forfeit, cards left, and the last discard."""
    return seat.forfeit is not None, seat.score.left, seat.score.discard_ms


def places(seats: Sequence[Seat]) -> list[tuple[int, Seat]]:
    """Ranks a race. Those with equal marks share a place: 1, 1, 3."""
    ranked = sorted(seats, key=mark)
    marks = [mark(seat) for seat in ranked]
    return [(marks.index(mark(seat)) + 1, seat) for seat in ranked]


def award_wins(room: Room) -> None:
    """Gives each player in first place a win, unless it was run alone or all share it."""
    first = [seat for place, seat in places(room.seats) if place == 1 and not seat.forfeit]
    if len(first) < len(room.seats):
        for seat in first:
            seat.wins, seat.has_won = seat.wins + 1, True


def wins(room: Room) -> dict[str, int]:
    """Gives the running score, of those who are sitting out too."""
    return room.kept_wins | {seat.player: seat.wins for seat in room.seats}


def series_winner(room: Room) -> str | None:
    """Gives the player who alone has the most wins, once that is enough for the series."""
    if not room.options.first_to:
        return None
    score = wins(room)
    most = max(score.values(), default=0)
    leaders = [player for player, won in score.items() if won == most]
    return leaders[0] if len(leaders) == 1 and most >= room.options.first_to else None


def series_of(first_to: int, score: list[events.Tally]) -> events.Series:
    score = sorted(score, key=lambda tally: -tally.wins)
    leaders = [tally.player for tally in score if tally.wins == score[0].wins > 0]
    return events.Series(first_to, leaders[0] if len(leaders) == 1 else None, score)


def begin_series(room: Room) -> None:
    room.kept_wins = {}
    for seat in room.seats:
        seat.wins = 0
