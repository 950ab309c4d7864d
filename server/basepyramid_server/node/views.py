"""Rooms as messages. A seed leaves the server only through `result`."""

from basepyramid_protocol import events
from basepyramid_server.game.deal import commit_of
from basepyramid_server.race import timing
from basepyramid_server.race.room import Room
from basepyramid_server.race.standings import places


def room(room: Room, code: str) -> events.Room:
    """`code` is the one that the viewer came in by, so a watch-only code reveals no other."""
    race, options = room.race, room.options
    return events.Room(
        room=code,
        race=race.id,
        state=race.state,
        variant=options.variant,
        players=[
            events.Player(s.player, s.name, s.ready, s.score.status, s.score.left, s.bot, s.wins)
            for s in room.seats
        ],
        seats=options.seats,
        host=room.host,
        watch_code=room.watch_code,
        public=options.public,
        locked=room.locked,
        custom=race.custom,
        watching=options.watching,
        time_limit_s=options.time_limit_s,
        waiting_for="deal" if timing.needs_deal(room) else None,
        commit=commit_of(race.seed) if race.seed and not race.custom else None,
        starts_at_ms=race.starts_at,
        ends_at_ms=race.ends_at,
        interrupted=race.interrupted,
    )


def presence(room: Room) -> events.Presence:
    away = [s.player for s in room.seats if not s.house and not room.is_present(s.player)]
    return events.Presence(room.spectators(), away)


def result(room: Room, code: str) -> events.Result:
    assert room.state == "finished"
    standings = [
        events.Standing(
            s.player, s.name, place, s.score.status, s.score.left, s.score.discard_ms, s.bot, s.wins
        )
        for place, s in places(room.seats)
    ]
    return events.Result(code, room.race.id, room.race.seed, standings)


def listing(room: Room) -> events.Listing:
    return events.Listing(
        room=room.code,
        state=room.state,
        variant=room.options.variant,
        seats=room.options.seats,
        names=[seat.name for seat in room.seats],
        locked=room.locked,
        watching=room.options.watching,
        spectators=room.spectators(),
    )
