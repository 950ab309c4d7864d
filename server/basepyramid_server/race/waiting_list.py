"""Moves people between a room's seats and its waiting list. A player's wins go with them."""

from basepyramid_server.race.room import Room, Score, Seat

MAX_WAITING = 32
MAX_KEPT_WINS = 64  # players; beyond this, the one who left first is forgotten
# Someone who waits gets a disconnected player's seat only after this long, so that a reload or a
# change of node costs nobody their seat.
AWAY_GRACE_MS = 3000


def enlist(room: Room, waiter: Seat) -> bool:
    """Puts someone last on the list. If it is full, one who is away or only looking makes way."""
    if len(room.waiting_list) >= MAX_WAITING:
        spare = [one for one in room.waiting_list if not room.is_present(one.player)]
        if waiter.wish != "looking":
            spare += [one for one in reversed(room.waiting_list) if one.wish == "looking"]
        if not spare:
            return False
        room.waiting_list.remove(spare[0])
    room.waiting_list.append(waiter)
    return True


def seat(room: Room, place: Seat) -> None:
    """Gives a free seat to a newcomer, or to someone on the list."""
    if place in room.waiting_list:
        room.waiting_list.remove(place)
    place.wins = room.kept_wins.pop(place.player, 0)
    room.seats.append(place)
    offer_hosting(room, place)


def offer_hosting(room: Room, place: Seat) -> None:
    """Makes a seated player the host of a room that has none, unless they are only looking."""
    if room.host is None and room.kind.has_host and place.wish != "looking":
        room.host = place.player


def unseat(room: Room, place: Seat, *, may_return: bool) -> None:
    """Takes a seat away. With `may_return`, a player whose client waits goes on the list."""
    room.seats.remove(place)
    if place.wins and not place.house:
        kept = room.kept_wins | {place.player: place.wins}
        room.kept_wins = dict(list(kept.items())[-MAX_KEPT_WINS:])
    if may_return and place.wish:
        place.score, place.ready, place.wins, place.rating = Score(), False, 0, None
        place.wish = "looking" if place.wish == "looking" else "returning"
        enlist(room, place)


def yielding_seat(room: Room, away_before: int | None = None) -> Seat | None:
    """Gives the seat that a newcomer to a full room may take, if there is one.

    It is that of whoever has been disconnected longest, or else of someone who is only looking.
    `away_before` leaves out those who were still connected after that time.
    """
    for place in _away(room):
        if away_before is None or (
            place.away_since is not None and place.away_since <= away_before
        ):
            return place
    return next((place for place in reversed(room.seats) if place.wish == "looking"), None)


def fill_seats(room: Room, now: int | None = None) -> None:
    """Seats those who wait, in turn, while seats can be had. Without `now` there is no grace."""
    for waiter in _next_in_turn(room):
        if len(room.seats) >= room.options.seats:
            if not (taken := yielding_seat(room, None if now is None else now - AWAY_GRACE_MS)):
                return
            room.waiting_list.remove(waiter)  # first, so that a full list has room for the other
            unseat(room, taken, may_return=True)
        seat(room, waiter)


def fill_with_onlookers(room: Room) -> None:
    """Gives any empty seats to those who opened the room's link during the last race."""
    for waiter in list(room.waiting_list):
        if len(room.seats) < room.options.seats and _may_sit(room, waiter):
            seat(room, waiter)


def next_vacancy(room: Room) -> int | None:
    """Gives the time at which someone who waits will get a disconnected player's seat."""
    if _next_in_turn(room) and (away := _away(room)) and away[0].away_since is not None:
        return away[0].away_since + AWAY_GRACE_MS
    return None


def _next_in_turn(room: Room) -> list[Seat]:
    if room.state != "waiting" or room.race.reserved:
        return []
    return [one for one in room.waiting_list if one.wish != "looking" and _may_sit(room, one)]


def _may_sit(room: Room, waiter: Seat) -> bool:
    is_new = waiter.wish != "returning" and waiter.player != room.host
    return room.is_present(waiter.player) and not (room.locked and is_new)


def _away(room: Room) -> list[Seat]:
    """Gives the disconnected players whose seats can be taken, the longest gone first."""
    away = [
        place
        for place in room.seats
        if not (place.house or place.ready or place.player == room.host)
        and not room.is_present(place.player)
    ]
    return sorted(away, key=lambda place: place.away_since or float("inf"))
