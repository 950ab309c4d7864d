"""Builds the room in which some entrants play a round."""

from collections.abc import Mapping

from basepyramid_protocol import requests
from basepyramid_server.race import kinds, new_rooms
from basepyramid_server.race.room import Guest, Race, Room, Round, Score, Seat
from basepyramid_server.tournament.state import Heat, Tournament

HEAT_SIZE = 8  # as many as a spectator can follow
UNCLAIMED = "unclaimed"  # the holder of a seat that no connection has yet taken


def heat_room(
    ids: new_rooms.NewRoomIds, tournament: Tournament, heat: Heat, guests: Mapping[Guest, str]
) -> Room:
    """Builds a room that is already counting down. `guests` has the holder of each one's seat."""
    terms = tournament.terms
    asked = requests.Create(
        seats=len(guests),
        variant=terms.variant,
        time_limit_s=terms.time_limit_s,
        finish_window_s=terms.time_limit_s,
        countdown_s=terms.countdown_s,
        watching=terms.watching,
        generated_names=terms.generated_names,
        lifelines=terms.lifelines,
    )
    race = Race(
        heat.race, kinds.TOURNAMENT.name, round=Round(tournament.code, heat.round), sealed=True
    )
    race.seed, race.grade, race.custom = (
        tournament.seeds[heat.round - 1],
        terms.grade,
        bool(terms.seeds),
    )
    race.state, race.reserved = "countdown", tuple(heat.players)
    race.starts_at = max(ids.now, tournament.round_starts_at or ids.now + terms.countdown_s * 1000)
    race.ends_at = race.starts_at + terms.time_limit_s * 1000
    room = new_rooms.empty(ids, asked, race)
    for guest, holder in guests.items():
        room.seats.append(Seat(guest.player, guest.name, Score(), holder, guest.bot, ready=True))
    room.hidden = [player for player in heat.players if player in tournament.hidden]
    return room
