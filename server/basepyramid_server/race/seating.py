"""What people do to a room. Each function changes it in place, or raises a Refusal."""

from itertools import count

from basepyramid_protocol.errors import Code, Refusal
from basepyramid_protocol.fields import Level
from basepyramid_server.race.connection_ids import is_succeeded_by
from basepyramid_server.race.room import Guest, Race, Room, Score, Seat

# A room forgets the earliest of those it has kicked once there are more than this.
MAX_BARRED = 64
HOUSE = "house"


def join(room: Room, guest: Guest, holder: str) -> None:
    if seat := room.seat_of(guest.player):
        if is_succeeded_by(holder, seat.holder):
            raise Refusal(Code.REPLACED, "You have reconnected since this was sent.")
        seat.claims += seat.holder != holder
        seat.holder, seat.name = holder, guest.name
        seat.bot |= guest.bot
    elif guest.player in room.barred:
        raise Refusal(Code.LOCKED, "The host removed you from this room.")
    elif room.state != "waiting":
        raise Refusal(Code.ROOM_FULL, "That race has already started. You can watch it.")
    elif len(room.seats) >= room.options.seats:
        raise Refusal(Code.ROOM_FULL, "Every seat in that room is taken. You can watch it.")
    elif room.race.reserved and guest.player not in room.race.reserved:
        raise Refusal(Code.ROOM_FULL, "The seats in that room are reserved.")
    elif room.locked and guest.player != room.host:
        raise Refusal(Code.LOCKED, "The host has locked that room. You can watch it.")
    else:
        room.seats.append(Seat(guest.player, guest.name, Score(), holder, guest.bot))
    if room.kind.has_host:
        room.host = room.host or guest.player


def sit_ready(room: Room, guest: Guest, holder: str) -> None:
    """Join a room that the server has made for this guest to play in now."""
    join(room, guest, holder)
    if room.state == "waiting":
        set_ready(room, guest.player, True)


def rename(room: Room, guest: Guest) -> None:
    if seat := room.seat_of(guest.player):
        seat.name = guest.name


def set_ready(room: Room, player: str, ready: bool) -> None:
    seat = room.seat_of(player)
    if seat is None:
        raise Refusal(Code.NOT_PLAYING, "You have no seat in this room: join it first.")
    if room.state == "finished":
        raise Refusal(Code.NOT_PLAYING, "This race is over. Ask for a rematch to play again.")
    if not ready:
        if room.state == "racing" or room.race.rated:
            raise Refusal(Code.STILL_PLAYING, "The race has begun. Resign to stop playing.")
        _call_off(room)
    seat.ready = ready


def resign(room: Room, player: str) -> None:
    seat = room.seat_of(player)
    if seat is None or not room.is_racing(player):
        raise Refusal(Code.NOT_PLAYING, "You are not in a running race.")
    seat.score.status = "resigned"


def stand_up(room: Room, player: str) -> None:
    """Give up a seat. One that has raced stays, empty, to keep its score."""
    seat = room.seat_of(player)
    if seat is None:
        return
    if room.state == "waiting" or (room.state == "countdown" and not room.race.rated):
        room.seats.remove(seat)
        if seat.ready:
            _call_off(room)
        if not room.kind.has_host:  # the match is off, and whoever stays has an ordinary room
            room.race = Race(room.race.id)
            for other in room.seats:
                room.host, other.rating = other.player, None
    else:
        if room.is_racing(player):
            resign(room, player)
        seat.holder = ""


def leave(room: Room, player: str) -> None:
    stand_up(room, player)
    if room.host == player:
        heirs = sorted(_people(room), key=lambda seat: not room.is_present(seat.player))
        room.host = heirs[0].player if heirs else None


def rematch(room: Room, player: str, race: str) -> None:
    if not room.is_member(player):
        raise Refusal(Code.NOT_PLAYING, "Only the players and the host can call a rematch.")
    if not room.kind.rematch:
        raise Refusal(Code.WRONG_STATE, f"A {room.kind.name} room has no rematch. Start another.")
    if room.state == "racing":
        raise Refusal(Code.WRONG_STATE, "The race is still running. Wait for its result.")
    # In any other state somebody else asked first, and this is an acceptance.
    if room.state == "finished":
        room.race, room.host = Race(race), room.host or player
        room.seats = [seat for seat in room.seats if seat.holder]
        for seat in room.seats:
            seat.score, seat.ready, seat.rating = Score(), seat.house, None
            seat.plan, seat.thinking_until = None, 0
    if own := room.seat_of(player):
        own.ready = True


def start(room: Room, host: str) -> None:
    _check_host(room, host)
    _check_waiting(room)
    if seat := room.seat_of(host):
        seat.ready = True
    if not any(seat.ready for seat in room.seats):
        raise Refusal(Code.WRONG_STATE, "Nobody is ready yet.")
    room.race.called = True


def kick(room: Room, host: str, player: str) -> None:
    _check_host(room, host)
    _check_waiting(room)
    seat = room.seat_of(player)
    if seat is None or player == host:
        raise Refusal(Code.NO_SUCH_PLAYER, "Name another player who has a seat in this room.")
    stand_up(room, player)
    room.barred = [*room.barred, player][-MAX_BARRED:]


def add_bot(room: Room, host: str, level: Level) -> None:
    _check_host(room, host)
    _check_waiting(room)
    if len(room.seats) >= room.options.seats or room.race.reserved:
        raise Refusal(Code.ROOM_FULL, "There is no free seat for a bot.")
    player = next(name for n in count(1) if not room.seat_of(name := f"{HOUSE}-{n}"))
    names = (f"{level.capitalize()} {n}".removesuffix(" 1") for n in count(1))
    name = next(name for name in names if all(seat.name != name for seat in room.seats))
    room.seats.append(
        Seat(player, name, Score(), HOUSE, bot=True, house=True, ready=True, level=level)
    )


def lock(room: Room, host: str, locked: bool) -> None:
    _check_host(room, host)
    room.locked = locked


def hand_over(room: Room, host: str, player: str) -> None:
    _check_host(room, host)
    if all(seat.player != player for seat in _people(room)):
        raise Refusal(Code.NO_SUCH_PLAYER, "The host must be a person with a seat in this room.")
    room.host = player


def _people(room: Room) -> list[Seat]:
    return [seat for seat in room.seats if seat.holder and not seat.house]


def _call_off(room: Room) -> None:
    """Back to waiting. A server's deal is dropped, because its commit has been shown."""
    race = room.race
    race.state, race.called, race.starts_at, race.ends_at = "waiting", False, None, None
    if not race.custom:
        race.seed = race.grade = None


def _check_host(room: Room, player: str) -> None:
    if room.host != player:
        raise Refusal(Code.NOT_HOST, "Only the host can do that.")


def _check_waiting(room: Room) -> None:
    if room.state != "waiting":
        raise Refusal(Code.WRONG_STATE, "That can only be done before the countdown.")
