"""Builds the room in which some entrants play a round."""

from collections.abc import Mapping, Sequence

from basepyramid_protocol import requests
from basepyramid_protocol.fields import fields_for
from basepyramid_server.features.tournaments.rules.state import Tournament
from basepyramid_server.race import kinds, new_rooms, seating
from basepyramid_server.race.room import Guest, Race, Room, Round, Score, Seat

HEAT_SIZE = 8  # as many as a spectator can follow
UNCLAIMED = "unclaimed"  # the holder of a seat that no connection has yet taken


def heat_room(
    ids: new_rooms.NewRoomIds, tournament: Tournament, number: int, players: Sequence[str]
) -> Room:
    """Builds an empty room, which must not begin until the round has been claimed for it."""
    terms = tournament.terms
    asked = requests.Create(
        seats=len(players),
        finish_window_s=terms.time_limit_s,
        **fields_for(requests.Create, terms, "grade", "public"),
    )
    of = Round(tournament.code, number)
    race = Race(ids.race, kinds.TOURNAMENT.name, round=of, hides_seed=True)
    race.seed, race.grade = tournament.seeds[number - 1], terms.grade
    race.custom, race.reserved = bool(terms.seeds), tuple(players)
    room = new_rooms.empty(ids, asked, race)
    room.name_key = tournament.name_key
    return room


def begin_heat(
    room: Room, tournament: Tournament, guests: Mapping[Guest, str], now: int, *, is_late: bool
) -> None:
    """Seats the guests, each under its holder, and starts the countdown, unless that is done.

    Those who ask for a round late are timed from its start. Those whom a node was slow to deal lose
    no time by that.
    """
    race, terms = room.race, tournament.terms
    if race.state != "waiting":
        return
    room.seats = [
        Seat(guest.player, guest.name, Score(), holder, guest.bot, ready=True)
        for guest, holder in guests.items()
    ]
    race.state, race.reserved = "countdown", tuple(guest.player for guest in guests)
    starts_at = tournament.round_starts_at or now + terms.countdown_s * 1000
    race.starts_at = starts_at if is_late else max(now, starts_at)
    race.ends_at = max(race.starts_at + terms.time_limit_s * 1000, tournament.round_ends_at or 0)
    race.interrupted = tournament.round_extra_ms > 0
    room.options.seats = len(guests)
    hide_names(room, tournament)


def hide_names(room: Room, tournament: Tournament) -> None:
    """Makes a heat hide the names that its tournament does, and those of removed players."""
    naming, players = tournament.naming, (seat.player for seat in room.seats)
    room.hidden = [one for one in players if naming.hides(one) or one in room.barred]


def remove_from_heat(room: Room, player: str) -> None:
    if room.state != "finished" and player not in room.barred:
        if room.is_racing(player) and (seat := room.seat_of(player)):
            seat.forfeit = "removed"
        seating.stand_up(room, player)
        room.barred = [*room.barred, player]
