"""What players do to a room. Each function changes it in place, or raises a Refusal."""

from collections.abc import Mapping

from basepyramid_protocol import Code, Refusal, t
from basepyramid_server.race import delayed_room, standings, waiting_list
from basepyramid_server.race.connection_ids import is_succeeded_by
from basepyramid_server.race.kinds import QUICK
from basepyramid_server.race.room import Guest, Interest, Race, Room, Score, Seat


class NoSeat(Refusal):
    def __init__(self, message: str) -> None:
        super().__init__(Code.ROOM_FULL, message)


def join(room: Room, guest: Guest, holder: str, interest: Interest | None = None) -> None:
    """Gives a guest their place back, or a seat. Failing that, one with an `interest` waits.

    It raises NoSeat if they are left with neither, though they could watch.
    """
    if guest.player in room.barred:
        raise Refusal(Code.LOCKED, t("The host removed you from this room."))
    if room.is_shut_to(guest.player):
        raise NoSeat(t("The seats in that room are for invited players. You can watch it."))
    place = room.place_of(guest.player)
    is_newcomer = place is None or place.interest == "looking"
    if room.options.open and _counts_as_asking_to_race(room, guest.player, interest):
        interest = "asked"
    if place:
        _take_back(place, guest, holder, interest)
    else:
        place = new_place(guest, holder, interest)
    if room.seat_of(guest.player):
        waiting_list.offer_hosting(room, place)
    elif interest == "looking":
        _wait(room, place)
    else:
        waiting_list.fill_seats(room)  # those who were waiting come first
        try:
            if not room.seat_of(guest.player):
                _sit(room, place, is_newcomer)
        except NoSeat:
            if interest is None:
                raise
            _wait(room, place)


def new_place(guest: Guest, holder: str, interest: Interest | None = None) -> Seat:
    if interest is None and guest.waits:
        interest = "returning"
    return Seat(guest.player, guest.name, Score(), holder, guest.bot, interest=interest)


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
    elif seat.interest == "looking":
        seat.interest = "returning"
        waiting_list.offer_hosting(room, seat)
    seat.ready, seat.news = ready, None
    if ready and player == room.held_by:
        room.held_by = None


def resign(room: Room, player: str) -> None:
    seat = room.seat_of(player)
    if seat is None or not room.is_racing(player):
        raise Refusal(Code.NOT_PLAYING, t("You are not in a running race."))
    seat.score.status = "resigned"
    if room.race.rated and seat.score.seq == 0 and (room.playing() or len(room.seats) == 1):
        seat.forfeit = "no_move"


def stand_up(room: Room, player: str) -> None:
    """Gives up a seat, or the wait for one. A seat that has raced stays, to keep its score."""
    room.waiting_list = [waiter for waiter in room.waiting_list if waiter.player != player]
    seat = room.seat_of(player)
    if seat is None:
        return
    if room.state == "waiting" or (room.state == "countdown" and not room.has_fixed_start):
        waiting_list.unseat(room, seat)
        if seat.ready:
            call_off(room)
        if room.kind is QUICK:  # the match is off, and whoever stays has an ordinary room
            # With no maker it would be kept for a week, as one that the operator arranged is.
            room.race, room.maker = Race(room.race.id), player
            for other in room.seats:
                room.host = room.maker = other.player
                other.rating = None
    else:
        if room.is_racing(player):
            resign(room, player)
        seat.holder = ""
        if room.state == "countdown" and room.race.rated and any(one.holder for one in room.seats):
            seat.forfeit = "no_move"


def leave(room: Room, player: str) -> None:
    stand_up(room, player)
    if room.host == player:
        heirs = sorted(possible_hosts(room), key=lambda place: not room.is_present(place.player))
        room.host = heirs[0].player if heirs else None
        if room.host is None:  # nobody is left who could unlock it
            room.locked = False


def move_on(room: Room, player: str) -> None:
    """Goes on to something else, which is leaving unless they keep their part."""
    if not keeps_part(room, player):
        leave(room, player)
    elif room.state == "waiting" and (seat := room.seat_of(player)):
        seat.ready = False


def keeps_part(room: Room, player: str) -> bool:
    """Says whether somebody who goes on to something else is only away. Nobody is waiting for them
    in an open room that they are alone in, and its link may yet bring a friend."""
    is_idle = room.state in ("waiting", "finished")
    return room.options.open and is_idle and not room.invited and room.is_alone(player)


def those_taking_part(room: Room) -> list[str]:
    """Gives the people whom a run that is made here challenges. Its maker sent the link."""
    people = {place.player for place in possible_hosts(room)} | {room.host, room.maker}
    return [player for player in people if player and player not in room.barred]


def refusal_to_play_first(room: Room, player: str) -> Refusal | None:
    may_ask = room.host == player or (room.options.open and room.place_of(player) is not None)
    if not (may_ask and room.kind.can_invite):
        return Refusal(Code.NOT_HOST, t("Only the host of a room for friends can do that."))
    if room.invited:
        return Refusal(Code.LOCKED, t("This race was arranged, so its terms cannot be changed."))
    if room.state in ("countdown", "racing"):
        return Refusal(Code.WRONG_STATE, t("That can only be done before the countdown."))
    if not room.is_alone(player):
        return Refusal(Code.WRONG_STATE, t("Somebody has just come. You can race them now."))
    return None


def check_may_play_first(room: Room, player: str) -> None:
    if refusal := refusal_to_play_first(room, player):
        raise refusal


def play_first(room: Room, player: str, challenge: str, race: str) -> None:
    """Notes the challenge that somebody who is alone here is about to run."""
    check_may_play_first(room, player)
    if room.state == "finished":
        _reopen(room, race)
    room.last_challenge = challenge


def reopen_if_forgotten(room: Room, empty_before: int, race: str) -> None:
    """Has a link that is opened long after a race lead to a lobby, and not to that result."""
    if room.options.open and room.empty_since is not None and room.empty_since <= empty_before:
        if room.state == "finished":
            _reopen(room, race)
        room.last_race = None
        for seat in room.seats:
            seat.ready, seat.news = seat.house, None


def rematch(room: Room, player: str, race: str, ready: bool = True) -> None:
    if not may_call_rematch(room, player):
        raise Refusal(Code.NOT_PLAYING, t("Only the players and the host can call a rematch."))
    if not room.kind.rematch:
        raise Refusal(Code.WRONG_STATE, t("This kind of room has no rematch. Start another."))
    if room.state == "racing":
        raise Refusal(Code.WRONG_STATE, t("The race is still running. Wait for its result."))
    # In any other state somebody else asked first, and this is an acceptance.
    if room.state == "finished":
        _reopen(room, race)
        room.host = room.host or player
        for seat in room.seats:
            seat.news = None if seat.house or seat.player == player else "next_race"
    if ready and player == room.held_by:
        room.held_by = None
    if ready and room.seat_of(player):
        set_ready(room, player, True)


def call_off(room: Room) -> None:
    """Returns a room to waiting. A server's deal is dropped, because its commit has been shown."""
    race = room.race
    race.state, race.called, race.starts_at, race.ends_at = "waiting", False, None, None
    if not race.has_given_deal:
        race.seed = race.grade = None


def possible_hosts(room: Room) -> list[Seat]:
    """Gives the people who have a seat, and then those who have asked for one."""
    places = (*room.seats, *room.waiting_list)
    return [one for one in places if one.holder and not one.house and one.interest != "looking"]


def may_call_rematch(room: Room, player: str) -> bool:
    if player in room.barred:
        return False
    if player == room.host or room.seat_of(player):
        return True
    players_are_here = any(seat.holder and room.is_present(seat.player) for seat in room.seats)
    return room.is_member(player) and not (players_are_here and room.state == "finished")


def _counts_as_asking_to_race(room: Room, player: str, interest: Interest | None) -> bool:
    """Says whether to count someone who enters an open room as asking to race, however they ask."""
    if room.place_of(player):
        return True
    is_organiser = interest == "looking" and player == room.host
    return not (room.locked or is_organiser) and waiting_list.seats_to_spare(room) > 0


def _take_back(place: Seat, guest: Guest, holder: str, interest: Interest | None) -> None:
    if is_succeeded_by(holder, place.holder):
        raise Refusal(Code.REPLACED, t("You have reconnected since this was sent."))
    if place.holder != holder:
        place.claims += 1
    place.holder, place.name = holder, guest.name
    place.bot |= guest.bot
    if interest is None and not guest.waits:
        place.interest = None
    elif place.interest is None:
        place.interest = "returning"
    elif place.interest == "looking" and interest != "looking":
        place.interest = "asked"


def _sit(room: Room, place: Seat, is_newcomer: bool) -> None:
    if room.state == "finished":
        raise NoSeat(t("That race is over, and its room has not reopened yet. You can watch it."))
    if room.state != "waiting":
        raise NoSeat(t("That race has already started. You can watch it."))
    is_locked_out = room.locked and place.player != room.host
    taken = None
    if len(room.seats) >= room.options.seats:
        taken = waiting_list.seat_for_newcomer(room, place.player) if is_newcomer else None
        if taken is None or is_locked_out:
            raise NoSeat(t("Every seat in that room is taken. You can watch it."))
    if room.race.reserved and place.player not in room.race.reserved:
        raise NoSeat(t("The seats in that room are reserved."))
    if is_locked_out:
        raise Refusal(Code.LOCKED, t("The host has locked that room. You can watch it."))
    if taken:
        waiting_list.displace(room, taken, "seat_taken")
    waiting_list.seat(room, place)


def _wait(room: Room, place: Seat) -> None:
    if place in room.waiting_list:
        return
    only_looks = place.interest == "looking"
    if not room.kind.rematch or (only_looks and place.player == room.host):
        raise NoSeat(t("There is no seat to wait for. You can watch."))
    if waiting_list.enlist(room, place):
        return
    if only_looks:
        raise NoSeat(t("Too many people are waiting for a seat. You can watch."))
    why = t("{count} people are waiting for a seat. You can watch.", count=waiting_list.MAX_WAITING)
    raise Refusal(Code.LIMIT_REACHED, why)


def _reopen(room: Room, race: str) -> None:
    delayed_room.keep_race(room)
    if standings.series_winner(room):
        standings.begin_series(room)
    started_at, room.race = room.moment(0), Race(race)
    for seat in list(room.seats):
        seat.score, seat.ready, seat.rating = Score(), seat.house, None
        seat.plan, seat.thinking_until, seat.not_before_ms = None, 0, 0
        seat.ended_at, seat.has_won, seat.forfeit = None, False, None
        if not seat.holder:
            waiting_list.unseat(room, seat)
        elif room.options.open and seat.away_since is not None and seat.away_since <= started_at:
            waiting_list.displace(room, seat, "left_out")
    waiting_list.fill_seats(room)
    waiting_list.fill_empty_seats(room)
