"""Builds each kind of room, as it is when new."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec import Struct

from basepyramid_protocol import Card, Move, requests
from basepyramid_protocol.codes import GHOST_PREFIX
from basepyramid_protocol.fields import fields_for
from basepyramid_protocol.variants import BASE
from basepyramid_server.race import hosting, kinds, seating
from basepyramid_server.race.access import Rights
from basepyramid_server.race.names.naming import new_name_key
from basepyramid_server.race.room import HOUSE, Ghost, Guest, Race, Room, Round, Score, Seat

LONGEST_S = 3600


class NewRoomIds(NamedTuple):
    """The codes, id, time and pace limit that the server gives every new room."""

    code: str
    watch_code: str
    race: str
    now: int
    max_pace: float


class KnownDeal(Struct):
    """A deal that has been played before."""

    seed: str | None
    day: str | None
    rights: Rights  # of whoever is to play it
    deck: tuple[Card, ...] | None = None
    variant: str = BASE.name
    head_start: tuple[Move, ...] = ()
    round: Round | None = None
    lifelines: int = 0  # as many as a ghost had
    challenge: str | None = None


def hosted(ids: NewRoomIds, asked: requests.Create, host: Guest, holder: str) -> Room:
    room = empty(ids, asked, hosting.race_of(asked, ids.race))
    room.host = room.maker = host.player
    if asked.play:
        seating.join(room, host, holder)
    for _ in range(asked.bots):
        hosting.add_bot(room, host.player, asked.bot_level)
    return room


def arranged(ids: NewRoomIds, asked: requests.Create, invited: Sequence[str]) -> Room:
    """Builds a room for the operator's own site. Whoever sits first becomes its host."""
    room = hosted(ids, asked, Guest(HOUSE, ""), HOUSE)
    room.host, room.maker, room.invited = None, None, tuple(invited)
    return room


def practice(ids: NewRoomIds, deal: KnownDeal, player: str, ghost: Seat | None) -> Room:
    race = Race(ids.race, kinds.PRACTICE.name, custom=True, **fields_for(Race, deal))
    race.hides_seed, race.has_help = "seed" not in deal.rights, "help" in deal.rights
    race.reserved, race.is_lost = (player,), False if deal.lifelines else None
    asked = requests.Create(
        seats=2 if ghost else 1,
        variant=deal.variant,
        time_limit_s=LONGEST_S,
        finish_window_s=LONGEST_S,
        lifelines=deal.lifelines,
    )
    room = empty(ids, asked, race)
    if ghost:
        room.seats.append(ghost)
    return room


def ghost_seat(player: str, name: str, run: Ghost) -> Seat:
    player = GHOST_PREFIX + player.removeprefix(GHOST_PREFIX)
    return Seat(player, name, Score(), HOUSE, house=True, ready=True, ghost=run)


def empty(ids: NewRoomIds, asked: requests.Create, race: Race) -> Room:
    """Builds a room with these options, and nobody in it."""
    options = hosting.options_of(asked, ids.max_pace)
    room = Room(ids.code, ids.watch_code, options, race, ids.now, None, [], {}, [])
    room.name_key = new_name_key() if options.generated_names else ""
    return room
