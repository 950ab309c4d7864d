"""Builds the room for one player's attempt at a challenge, or for their half of a match."""

from basepyramid_protocol import requests
from basepyramid_protocol.fields import fields_for
from basepyramid_server.features.challenges.rules.state import Challenge
from basepyramid_server.race import kinds, new_rooms
from basepyramid_server.race.rating import Rating
from basepyramid_server.race.room import HOUSE, Ghost, Race, Room, Score, Seat


def attempt_room(
    ids: new_rooms.NewRoomIds, challenge: Challenge, player: str, rival: Seat | None = None
) -> Room:
    """Builds a room that the player has yet to enter. Nobody's finish shortens their time."""
    deal, kind = challenge.deal, kinds.APART if challenge.rated else kinds.CHALLENGE
    race = Race(ids.race, kind.name, challenge.rated, **fields_for(Race, deal))
    race.challenge, race.reserved = challenge.code, (player,)
    race.hides_seed = challenge.rated and rival is None
    if deal.lifelines:
        race.is_lost = False  # or the first run would have had none
    asked = requests.Create(
        seats=2 if rival else 1,
        variant=deal.variant,
        time_limit_s=deal.time_limit_s,
        finish_window_s=deal.time_limit_s,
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


def unranked_deal(challenge: Challenge) -> new_rooms.KnownDeal:
    """Gives a full challenge's deal, to be played with no help and on no table."""
    terms = fields_for(new_rooms.KnownDeal, challenge.deal)
    return new_rooms.KnownDeal(day=None, rights=frozenset(), challenge=challenge.code, **terms)


def recorded_seat(player: str, name: str, rating: Rating, run: Ghost) -> Seat:
    """Seats a match's first run. Its result is its player's own, so it has their id."""
    seat = Seat(player, name, Score(), HOUSE, house=True, ready=True, rating=rating)
    record(seat, run)
    return seat


def record(seat: Seat, run: Ghost) -> None:
    seat.ghost = run
    seat.forfeit = "no_move" if run.status == "resigned" and not run.steps else None
