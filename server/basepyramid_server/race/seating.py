"""What players do to a room. Each function changes it in place, or raises a Refusal."""

from collections.abc import Mapping

from basepyramid_protocol.errors import Code, Refusal
from basepyramid_protocol.sentences import t
from basepyramid_server.race import delayed_room, standings, waiting_list
from basepyramid_server.race.connection_ids import is_succeeded_by
from basepyramid_server.race.room import Guest, Race, Room, Score, Seat, Wish


class NoSeat(Refusal):
    def __init__(self, message: str) -> None:
        super().__init__(Code.ROOM_FULL, message)


def join(room: Room, guest: Guest, holder: str, wish: Wish | None = None) -> None:
    """Gives a guest their place back, or a seat. Failing that, one with a `wish` waits for a seat.

    It raises NoSeat if they are left with neither, though they could watch.
    """
    if guest.player in room.barred:
        raise Refusal(Code.LOCKED, t("The host removed you from this room."))
    if place := room.place_of(guest.player):
        _take_back(place, guest, holder, wish)
    else:
        place = new_place(guest, holder, wish)
    if room.seat_of(guest.player):
        waiting_list.offer_hosting(room, place)
    elif wish == "looking":
        if place not in room.waiting_list:
            _wait(room, place)
    else:
        waiting_list.fill_seats(room)  # those who were waiting come first
        if not room.seat_of(guest.player):
            _sit_or_wait(room, place, may_wait=wish is not None)


def new_place(guest: Guest, holder: str, wish: Wish | None = None) -> Seat:
    if wish is None and guest.waits:
        wish = "returning"
    return Seat(guest.player, guest.name, Score(), holder, guest.bot, wish=wish)


def sit_ready(room: Room, guest: Guest, holder: str) -> None:
    """Joins a room that the server has made for this guest to play in now."""
    join(room, guest, holder)
    if room.state == "waiting":
        set_ready(room, guest.player, True)


def rename(room: Room, names: Mapping[str, str]) -> None:
    """Gives these players, and their ghosts, their present names."""
    for place in room.named_places():
        place.name = names.get(str(place.person), place.name)


def set_ready(room: Room, player: str, ready: bool) -> None:
    seat = room.seat_of(player)
    if seat is None:
        raise Refusal(Code.NOT_PLAYING, t("You have no seat in this room: join it first."))
    if room.state == "finished":
        raise Refusal(Code.NOT_PLAYING, t("This race is over. Ask for a rematch to play again."))
    if not ready:
        if room.state == "racing" or room.has_fixed_start:
            raise Refusal(Code.STILL_PLAYING, t("The race has begun. Resign to stop playing."))
        call_off(room)
    elif seat.wish == "looking":
        seat.wish = "returning"
        waiting_list.offer_hosting(room, seat)
    seat.ready = ready


def resign(room: Room, player: str) -> None:
    seat = room.seat_of(player)
    if seat is None or not room.is_racing(player):
        raise Refusal(Code.NOT_PLAYING, t("You are not in a running race."))
    seat.score.status = "resigned"


def stand_up(room: Room, player: str) -> None:
    """Gives up a seat, or the wait for one. A seat that has raced stays, to keep its score."""
    room.waiting_list = [waiter for waiter in room.waiting_list if waiter.player != player]
    seat = room.seat_of(player)
    if seat is None:
        return
    if room.state == "waiting" or (room.state == "countdown" and not room.has_fixed_start):
        waiting_list.unseat(room, seat, may_return=False)
        if seat.ready:
            call_off(room)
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
        heirs = sorted(possible_hosts(room), key=lambda place: not room.is_present(place.player))
        room.host = heirs[0].player if heirs else None
        if room.host is None:  # nobody is left who could unlock it
            room.locked = False


def rematch(room: Room, player: str, race: str, ready: bool = True) -> None:
    if not _may_call_rematch(room, player):
        raise Refusal(Code.NOT_PLAYING, t("Only the players and the host can call a rematch."))
    if not room.kind.rematch:
        raise Refusal(Code.WRONG_STATE, f"A {room.kind.name} room has no rematch. Start another.")
    if room.state == "racing":
        raise Refusal(Code.WRONG_STATE, t("The race is still running. Wait for its result."))
    # In any other state somebody else asked first, and this is an acceptance.
    if room.state == "finished":
        _reopen(room, race)
        room.host = room.host or player
    if ready and room.seat_of(player):
        set_ready(room, player, True)


def call_off(room: Room) -> None:
    """Returns a room to waiting. A server's deal is dropped, because its commit has been shown."""
    race = room.race
    race.state, race.called, race.starts_at, race.ends_at = "waiting", False, None, None
    if not race.custom:
        race.seed = race.grade = None


def possible_hosts(room: Room) -> list[Seat]:
    """Gives the people who have a seat, and then those who have asked for one."""
    places = (*room.seats, *room.waiting_list)
    return [one for one in places if one.holder and not one.house and one.wish != "looking"]


def _take_back(place: Seat, guest: Guest, holder: str, wish: Wish | None) -> None:
    if is_succeeded_by(holder, place.holder):
        raise Refusal(Code.REPLACED, t("You have reconnected since this was sent."))
    if place.holder != holder:
        place.claims += 1
    place.holder, place.name = holder, guest.name
    place.bot |= guest.bot
    if wish is None and not guest.waits:
        place.wish = None
    elif place.wish is None:
        place.wish = "returning"
    elif place.wish == "looking" and wish != "looking":
        place.wish = "asked"


def _sit_or_wait(room: Room, place: Seat, *, may_wait: bool) -> None:
    try:
        _sit(room, place)
    except NoSeat:
        if not may_wait:
            raise
        if place not in room.waiting_list:
            _wait(room, place)


def _sit(room: Room, place: Seat) -> None:
    if room.state == "finished":
        raise NoSeat(t("That race is over, and its room has not reopened yet. You can watch it."))
    if room.state != "waiting":
        raise NoSeat(t("That race has already started. You can watch it."))
    is_locked_out = room.locked and place.player != room.host
    taken = None
    if len(room.seats) >= room.options.seats:
        taken = waiting_list.yielding_seat(room)
        if taken is None or is_locked_out:
            raise NoSeat(t("Every seat in that room is taken. You can watch it."))
    if room.race.reserved and place.player not in room.race.reserved:
        raise NoSeat(t("The seats in that room are reserved."))
    if is_locked_out:
        raise Refusal(Code.LOCKED, t("The host has locked that room. You can watch it."))
    if taken:
        waiting_list.unseat(room, taken, may_return=True)
    waiting_list.seat(room, place)


def _wait(room: Room, place: Seat) -> None:
    only_looks = place.wish == "looking"
    if not room.kind.rematch or (only_looks and place.player == room.host):
        raise NoSeat(t("There is no seat to wait for. You can watch."))
    if waiting_list.enlist(room, place):
        return
    if only_looks:
        raise NoSeat(t("Too many people are waiting for a seat. You can watch."))
    most = waiting_list.MAX_WAITING
    raise Refusal(Code.LIMIT_REACHED, f"{most} people are waiting for a seat. You can watch.")


def _may_call_rematch(room: Room, player: str) -> bool:
    if player in room.barred:
        return False
    if player == room.host or room.seat_of(player):
        return True
    players_are_here = any(seat.holder and room.is_present(seat.player) for seat in room.seats)
    return room.is_member(player) and not (players_are_here and room.state == "finished")


def _reopen(room: Room, race: str) -> None:
    delayed_room.keep_race(room)
    if standings.series_winner(room):
        standings.begin_series(room)
    room.race = Race(race)
    for seat in list(room.seats):
        seat.score, seat.ready, seat.rating = Score(), seat.house, None
        seat.plan, seat.thinking_until, seat.not_before_ms = None, 0, 0
        seat.ended_at, seat.has_won = None, False
        if not seat.holder:
            waiting_list.unseat(room, seat, may_return=False)
    waiting_list.fill_seats(room)
    waiting_list.fill_with_onlookers(room)
