"""Builds the room for one player's attempt at a challenge, or for their half of a match."""

from collections.abc import Sequence

from basepyramid_protocol import requests
from basepyramid_server.features.challenges.rules.state import Challenge, Entry
from basepyramid_server.race import kinds, new_rooms
from basepyramid_server.race.rating import Rating
from basepyramid_server.race.room import (
    HOUSE,
    USUAL_COUNTDOWN_S,
    Ghost,
    Race,
    Room,
    Score,
    Seat,
    Step,
)


def attempt_room(
    ids: new_rooms.NewRoomIds, challenge: Challenge, player: str, rival: Seat | None = None
) -> Room:
    """Builds a room that the player has yet to enter. Nobody's finish shortens their time."""
    deal, kind = challenge.deal, kinds.APART if challenge.rated else kinds.CHALLENGE
    race = Race(ids.race, kind.name, challenge.rated, challenge=challenge.code, reserved=(player,))
    race.seed, race.deck, race.head_start = deal.seed, deal.deck, deal.head_start
    race.grade, race.custom, race.was_played = deal.grade, deal.custom, deal.was_played
    race.hides_seed = challenge.rated and rival is None
    if deal.lifelines:
        race.is_lost = False  # or the first run would have had none
    asked = requests.Create(
        seats=2 if rival else 1,
        variant=deal.variant,
        time_limit_s=deal.time_limit_s,
        finish_window_s=deal.time_limit_s,
        # A match begins when its search ends, and not at a tap, so even its first run is warned.
        countdown_s=USUAL_COUNTDOWN_S if challenge.rated else None,
        watching="progress",
        lifelines=deal.lifelines,
        generated_names=challenge.name_key is not None,
    )
    room = new_rooms.empty(ids, asked, race)
    room.name_key = challenge.name_key or ""
    if rival:
        room.seats.append(rival)
        room.barred.append(rival.player)  # who could otherwise take over their recorded run
    return room


def recorded_seat(entry: Entry, name: str, rating: Rating, steps: Sequence[Step]) -> Seat:
    """Seats a waiting run. Unlike a ghost's, its result is its own player's, so it has their id."""
    seat = Seat(entry.player, name, Score(), HOUSE, house=True, ready=True, rating=rating)
    seat.ghost = Ghost(list(steps), entry.status)
    if entry.forfeit:
        seat.forfeit = "no_move"
    return seat
