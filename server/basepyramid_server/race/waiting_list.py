"""Moves people between a room's seats and its waiting list. A player's wins go with them."""

from collections.abc import Callable

from basepyramid_server.race.room import News, Room, Score, Seat

MAX_WAITING = 32
MAX_KEPT_WINS = 64  # players; beyond this, the one who left first is forgotten


def enlist(room: Room, waiter: Seat) -> bool:
    """Puts someone last on the list. If it is full, one who is away or only looking makes way."""
    if len(room.waiting_list) >= MAX_WAITING:
        spare = [one for one in room.waiting_list if not _keeps_turn(room, one)]
        if waiter.interest != "looking":
            spare += [one for one in reversed(room.waiting_list) if one.interest == "looking"]
        if not spare:
            return False
        room.waiting_list.remove(spare[0])
    room.waiting_list.append(waiter)
    return True


def seat(room: Room, place: Seat) -> None:
    """Gives a free seat to a newcomer, or to someone on the list."""
    if place in room.waiting_list:
        room.waiting_list.remove(place)
    place.wins, place.news = room.kept_wins.pop(place.player, 0), None
    room.seats.append(place)
    offer_hosting(room, place)


def offer_hosting(room: Room, place: Seat) -> None:
    """Makes a seated player the host of a room that has none, unless they are only looking."""
    if room.host is None and room.kind.has_host and place.interest != "looking":
        room.host = place.player


def unseat(room: Room, place: Seat) -> None:
    room.seats.remove(place)
    if place.wins and not place.house and place.player not in room.barred:
        kept = room.kept_wins | {place.player: place.wins}
        room.kept_wins = dict(list(kept.items())[-MAX_KEPT_WINS:])


def displace(room: Room, place: Seat, why: News) -> None:
    """Takes a seat from someone who has not given it up, and lets them wait for another."""
    unseat(room, place)
    is_absent_maker = place.player == room.maker and not room.is_present(place.player)
    if place.interest or room.options.open or is_absent_maker:
        place.score, place.ready, place.wins, place.rating = Score(), False, 0, None
        place.interest, place.news = "looking" if place.interest == "looking" else "returning", why
        if enlist(room, place) and is_absent_maker:
            room.waiting_list.insert(0, room.waiting_list.pop())


def yielding_seat(room: Room, is_lost: Callable[[Seat], bool] = lambda seat: True) -> Seat | None:
    """Gives the seat that can be taken in a full room, if there is one.

    It is that of whoever has been away longest, among those for whom `is_lost` holds; or else of
    someone who is only looking.
    """
    away = [
        place
        for place in room.seats
        if not (place.house or place.player in (room.host, room.maker))
        and not room.is_present(place.player)
        and is_lost(place)
    ]
    if away:
        return min(away, key=lambda place: place.away_since or float("inf"))
    return next((place for place in reversed(room.seats) if place.interest == "looking"), None)


def seat_for_newcomer(room: Room, player: str) -> Seat | None:
    """Gives the seat that a newcomer to a full room takes. Nobody passes those who wait."""
    if any(waiter.player != player for waiter in in_turn(room)):
        return None
    return yielding_seat(room, lambda place: not place.ready)


def fill_seats(room: Room, is_lost: Callable[[Seat], bool] | None = None) -> None:
    """Seats those who wait, in turn, while a seat is free or its player is overdue."""
    if room.state != "waiting" or room.race.reserved or not room.waiting_list:
        return
    for waiter in in_turn(room):
        if len(room.seats) >= room.options.seats:
            if not (taken := yielding_seat(room, is_lost or room.is_overdue)):
                return
            room.waiting_list.remove(waiter)  # first, so that a full list has room for the other
            displace(room, taken, "seat_taken")
        seat(room, waiter)
    if room.options.open:
        fill_empty_seats(room)


def fill_empty_seats(room: Room) -> None:
    """Gives the seats that nobody is in turn for to those who are here, onlookers too."""
    for waiter in list(room.waiting_list):
        may_sit = room.is_present(waiter.player) and is_admitted(room, waiter)
        if len(room.seats) < room.options.seats and may_sit:
            seat(room, waiter)


def in_turn(room: Room) -> list[Seat]:
    """Gives those who have asked for a seat and could take one, in order."""
    return [
        waiter
        for waiter in room.waiting_list
        if waiter.interest != "looking" and _keeps_turn(room, waiter) and is_admitted(room, waiter)
    ]


def seats_to_spare(room: Room) -> int:
    """Counts the next race's seats that nobody has, or is in turn for. It can be below zero."""
    return room.options.seats - sum(bool(place.holder) for place in room.seats) - len(in_turn(room))


def is_admitted(room: Room, waiter: Seat) -> bool:
    """Says whether the room's lock, if it is locked, lets this person in."""
    return not room.locked or waiter.interest == "returning" or waiter.player == room.host


def _keeps_turn(room: Room, waiter: Seat) -> bool:
    is_maker = waiter.player == room.maker and waiter.interest == "returning"
    return (is_maker and not room.options.open) or room.is_present(waiter.player)
