"""Decides what one person in a room is waiting for, and can do. Clients only put it into words."""

from collections.abc import Iterable, Iterator
from typing import Any

from basepyramid_protocol.situation import Situation
from basepyramid_server.race import seating, standings, timing, waiting_list
from basepyramid_server.race.room import Room, Seat


def situation_of(room: Room, player: str, place: Seat | None, *, knows_code: bool) -> Situation:
    """`place` is the seat, or the turn on the waiting list, that the asking connection holds."""
    seat = None if place in room.waiting_list else place
    # A player whose place is held by another device only watches from this one.
    is_host = room.host == player and (place is not None or room.place_of(player) is None)
    part, line = _part(room, player, place, is_host)
    may_sit = knows_code and not room.is_shut_to(player)
    can = (
        *_as_player(room, player, place, is_host),
        *(_as_newcomer(room, player, place) if may_sit and not seat else ()),
        *(_as_host(room) if is_host else ()),
        *(["invite"] if knows_code and (place or is_host) and _has_room(room) else ()),
    )
    sitting_out = (
        [one for one in room.seats if one not in room.starters()] if "start" in can else []
    )
    # A place in a heat means nothing by itself.
    has_stake = room.playing() and not (room.race.round and room.kind.ranked)
    return Situation(
        part,
        can,
        line,
        left_out=_others(sitting_out, player),
        news=place.news if place else None,
        leaving=_cost_of_leaving(room, player, place, is_host),
        **_wait(room, player),
        **(_stake(room, seat) if seat and has_stake and not seat.playing else {}),
    )


def _part(room: Room, player: str, place: Seat | None, is_host: bool) -> tuple[str, int | None]:
    if place and place not in room.waiting_list:
        return "player", None
    if room.is_shut_to(player):
        return "locked_out", None
    if not (waiting_list.is_admitted(room, place) if place else is_host or not room.locked):
        return "locked_out", None
    if place is None or place.interest == "looking":
        return "host" if is_host else "watching", None
    earlier = room.waiting_list[: room.waiting_list.index(place)]
    ahead = sum(one in earlier for one in waiting_list.in_turn(room))
    beyond = ahead - (room.options.seats - sum(bool(seat.holder) for seat in room.seats))
    return ("next", None) if beyond < 0 else ("in_line", beyond + 1)


def _as_player(room: Room, player: str, place: Seat | None, is_host: bool) -> Iterator[str]:
    if not (place or is_host):
        return
    seat = None if place in room.waiting_list else place
    if seat and room.state in ("waiting", "countdown"):
        if not seat.ready:
            yield "ready"
        elif not room.has_fixed_start:
            yield "unready"
    may_accept = room.state == "waiting" and room.last_race and seat and not seat.ready
    is_time = room.kind.rematch and (room.state == "finished" or may_accept)
    if is_time and seating.may_call_rematch(room, player):
        yield "rematch"
    if room.options.seats > 1 and seating.refusal_to_play_first(room, player) is None:
        yield "race_later"
    if room.state == "waiting" and room.is_run_by_host and (is_host or room.host_overdue):
        is_next = waiting_list.in_turn(room)[:1] == [place]
        if seat or room.starters() or (is_next and waiting_list.yielding_seat(room)):
            yield "start"


def _as_newcomer(room: Room, player: str, place: Seat | None) -> Iterator[str]:
    if not room.kind.can_invite or player in room.barred or (place and place.interest != "looking"):
        return
    if room.seat_of(player):  # it is theirs to take back
        yield "sit" if room.state == "waiting" else "queue"
    elif not room.locked or player == room.host:
        has_vacancy = room.state == "waiting" and (
            len(room.seats) < room.options.seats or waiting_list.seat_for_newcomer(room, player)
        )
        yield "sit" if has_vacancy else "queue"


def _as_host(room: Room) -> Iterator[str]:
    if room.is_run_by_host:
        yield "manage"
        if room.state in ("waiting", "finished"):
            yield "options"
        if room.state == "waiting" and len(room.seats) < room.options.seats:
            yield "add_bot"


def _has_room(room: Room) -> bool:
    return room.is_run_by_host and not room.locked and waiting_list.seats_to_spare(room) > 0


def _cost_of_leaving(room: Room, player: str, place: Seat | None, is_host: bool) -> str | None:
    if place and room.is_committed(player):
        return "resigns"
    if seating.keeps_part(room, player):
        return None
    is_host &= not room.invited  # an arranged room's host has nothing to hand over
    if is_host and room.seat_of(player) is None:
        return "hosting"
    bots = sum(seat.house for seat in room.seats)
    if not place or place.interest == "looking" or room.state != "waiting":
        return None
    if is_host and _others(seating.possible_hosts(room), player):
        return "hosting"
    return "place" if room.options.seats - bots > 1 else None


def _wait(room: Room, player: str) -> dict[str, Any]:
    """Gives `waiting_for`, and the fields that go with it."""
    if room.state == "racing" and not room.is_racing(player):
        people = _others(
            (one for one in room.playing() if one.follows_live_run or not one.house), player
        )
        return {"waiting_for": "racers" if people else "bots", "people": people}
    if room.state in ("countdown", "racing"):
        return {}
    if room.is_held:
        return {"waiting_for": "options"}
    if room.state == "finished":
        return {"waiting_for": "rematch" if room.kind.rematch else None}
    if timing.needs_deal(room):
        return {"waiting_for": "deal"}
    return _wait_in_lobby(room, player)


def _wait_in_lobby(room: Room, player: str) -> dict[str, Any]:
    starters, own = room.starters(), room.seat_of(player)
    late = [seat for seat in room.seats if seat not in starters and seat is not own]
    away = [seat for seat in late if not room.is_present(seat.player)]
    unready = _others((seat for seat in late if seat not in away), player)
    missing = room.starters_needed() - (len(room.seats) - len(away))
    if away and missing > 0:
        return {"waiting_for": "return", "people": _others(away, player)}
    if unready and not (missing > 0 and room.options.open):
        return {"waiting_for": "ready", "people": unready}
    if missing > 0:
        return {"waiting_for": "players", "missing": missing}
    if own and own not in starters:
        return {"waiting_for": "you"}
    if holding := [seat for seat in away if not room.is_overdue(seat)]:
        until = max(timing.overdue_at(room, seat) or 0 for seat in holding)
        return {"waiting_for": "return", "people": _others(holding, player), "until_ms": until}
    return {"waiting_for": "start"}


def _stake(room: Room, own: Seat) -> dict[str, Any]:
    """Gives what a player who has finished can still lose. Nobody can beat a clear once made."""
    mark, rivals = standings.mark(own), [seat for seat in room.seats if seat is not own]
    not_ahead = [seat for seat in rivals if standings.mark(seat) >= mark]
    threats = _others((seat for seat in not_ahead if seat.playing and own.score.left), own.player)
    is_last = all(standings.mark(seat) <= mark for seat in rivals)
    stake = "at_risk" if threats else "last" if is_last else "safe"
    return {"stake": stake, "threats": threats, "place": 1 + len(rivals) - len(not_ahead)}


def _others(places: Iterable[Seat], player: str) -> tuple[str, ...]:
    return tuple(place.player for place in places if place.player != player)
