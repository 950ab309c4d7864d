"""Who won."""

from collections.abc import Sequence

from basepyramid_server.race.room import Seat


def places(seats: Sequence[Seat]) -> list[tuple[int, Seat]]:
    """Fewest cards left, then the earlier last discard. Equal on both share a place: 1, 1, 3."""

    def mark(seat: Seat) -> tuple[int, int]:
        return seat.score.left, seat.score.discard_ms

    ranked = sorted(seats, key=mark)
    marks = [mark(seat) for seat in ranked]
    return [(marks.index(mark(seat)) + 1, seat) for seat in ranked]
