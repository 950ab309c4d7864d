"""Turns rooms into messages. None of these holds a seed."""

from basepyramid_protocol import events
from basepyramid_protocol.fields import fields_for
from basepyramid_protocol.variants import VARIANTS
from basepyramid_server.game.deal import commit_of
from basepyramid_server.race import kinds, standings, timing
from basepyramid_server.race.delayed_room import DELAY_MS
from basepyramid_server.race.names.twins import twins_among
from basepyramid_server.race.room import Room, Seat

ACTIVE_MS = 30_000


def room(room: Room, code: str) -> events.Room:
    """Describes a room under the code that the viewer came in by, so it reveals no other."""
    race, options = room.race, room.options
    heat_of = race.round if room.kind.ranked else None  # and not practice on its deal
    twins = twins_among(room.name_of(seat) for seat in room.seats if seat.ghost is None)
    return events.Room(
        room=code,
        race=race.id,
        state=race.state,
        players=[_player(room, seat, twins) for seat in room.seats],
        host=room.host,
        watch_code=room.watch_code,
        locked=room.locked,
        custom=race.custom,
        waiting_for="deal" if timing.needs_deal(room) else None,
        commit=commit_of(race.seed) if race.seed and not race.custom else None,
        starts_at_ms=race.starts_at,
        ends_at_ms=race.ends_at,
        interrupted=race.interrupted,
        kind=race.kind,
        rated=race.rated,
        day=race.day,
        make_up=race.make_up,
        cards=VARIANTS[options.variant].goal,
        grade=race.grade or options.grade,
        hints=room.gives_hints(),
        can_undo=room.gives_hints(),
        can_rematch=room.kind.rematch,
        can_invite=room.is_run_by_host,
        asked_grade=options.grade,
        waiters=tuple(
            events.Waiter(one.player, room.name_of(one), one.interest == "looking", room.hides(one))
            for one in room.waiting_list
            if room.is_present(one.player)
        ),
        shortened_by=race.shortened_by,
        host_away=room.host_overdue,
        last_race=room.last_race,
        last_challenge=room.last_challenge if code == room.code else None,
        tournament=heat_of.tournament if heat_of and code == room.code else None,
        round=heat_of.number if heat_of else None,
        challenge=race.challenge if room.kind is kinds.CHALLENGE else None,
        apart=room.kind is kinds.APART,
        held=room.is_held,
        helped=race.hinted,
        series=_series(room),
        can_pause=timing.may_pause(room),
        paused_at_ms=race.paused_at,
        **fields_for(events.Room, options, "grade"),
    )


def presence(room: Room) -> events.Presence:
    away = [s.player for s in room.seats if not s.house and not room.is_present(s.player)]
    return events.Presence(room.spectators(), away)


def listing(room: Room, now: int) -> events.Listing:
    active = [
        seat
        for seat in room.playing()
        if room.moment(seat.score.move_ms) + ACTIVE_MS > now
        and (seat.house or room.is_present(seat.player))
    ]
    is_late = room.options.watching == "delayed" and room.state == "finished"
    is_unshown = is_late and now < (room.race.finished_at or 0) + DELAY_MS
    return events.Listing(
        room=room.code,
        state="racing" if is_unshown else room.state,
        names=[room.name_of(seat) for seat in room.seats],
        locked=room.locked,
        spectators=room.spectators(),
        rated=room.race.rated,
        active=len(active),
        last_race=None if is_unshown else room.last_race,
        **fields_for(events.Listing, room.options),
    )


def _series(room: Room) -> events.Series | None:
    if not room.options.first_to:
        return None
    wins = standings.wins(room)
    score = [
        events.Tally(one.player, room.name_of(one), wins[one.player], room.hides(one))
        for one in (*room.seats, *room.waiting_list)
        if one.player in wins and one.player not in room.barred
    ]
    return standings.series_of(room.options.first_to, score)


def _player(room: Room, seat: Seat, twins: set[str]) -> events.Player:
    name = room.name_of(seat)
    return events.Player(
        player=seat.player,
        name=name,
        ready=seat.ready,
        status=seat.score.status,
        left=seat.score.left,
        bot=seat.bot,
        wins=seat.wins,
        ghost=seat.ghost is not None,
        rating=seat.rating.points if seat.rating else None,
        provisional=bool(seat.rating and seat.rating.provisional),
        gone=not seat.holder,
        looking=seat.interest == "looking",
        lifelines=room.lifelines_of(seat) if room.lifelines else None,
        twin=name in twins,
        hidden=room.hides(seat),
        house=seat.house,
        level=seat.bot_level,
        removed=seat.forfeit == "removed",
    )
