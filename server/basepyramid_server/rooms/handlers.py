"""Making, entering and running rooms. A room's feed answers most of these, in its events' order."""

from collections.abc import Awaitable, Callable
from contextlib import suppress

from basepyramid_protocol import Refusal, codes, events, requests
from basepyramid_server.net.connection import Outgoing
from basepyramid_server.net.dispatch import Caller, handler
from basepyramid_server.net.rate_limits import TooMany
from basepyramid_server.race import hosting, seating, timing
from basepyramid_server.race.record import Record
from basepyramid_server.race.room import Room
from basepyramid_server.rooms.locks import access_to_record
from basepyramid_server.rooms.membership import Membership
from basepyramid_server.rooms.renames import NAME_HIDDEN, names_in
from basepyramid_server.rooms.store import RoomStore
from basepyramid_server.store import keys


@handler("new_rooms")
async def create(caller: Caller, asked: requests.Create) -> None:
    if asked.open:
        await caller.address.charge("invitations")
    await caller[Membership].create(asked)


@handler()
async def join(caller: Caller, asked: requests.Join) -> None:
    await _enter_by_code(caller, lambda: caller[Membership].join_as_asked(asked), asked.room)


@handler()
async def watch(caller: Caller, asked: requests.Watch) -> None:
    await _enter_by_code(caller, lambda: caller[Membership].watch(asked.room), asked.room)


@handler()
async def leave(caller: Caller, asked: requests.Leave) -> events.LeftRoom:
    viewer, _ = caller[Membership].here()
    await caller[Membership].depart(seating.leave)
    return events.LeftRoom(viewer.code, "left")


@handler()
async def ready(caller: Caller, asked: requests.Ready) -> None:
    await caller[Membership].act(seating.set_ready, asked.ready, folds=True)


@handler()
async def resign(caller: Caller, asked: requests.Resign) -> None:
    await caller[Membership].act(seating.resign)


@handler()
async def pause(caller: Caller, asked: requests.Pause) -> None:
    await caller[Membership].act(timing.set_paused, asked.paused, caller.services.database.now())


@handler("lookups")
async def undo(caller: Caller, asked: requests.Undo) -> None:
    await caller[Membership].undo(asked)


@handler()
async def rematch(caller: Caller, asked: requests.Rematch) -> None:
    await caller[Membership].act(seating.rematch, codes.new_race_id(), asked.ready, folds=True)


@handler()
async def configure(caller: Caller, asked: requests.Configure) -> None:
    guest, holder = caller.guest, caller.connection.id
    if asked.open is True and not caller[Membership].room().options.open:
        await caller.address.charge("invitations")
    await caller[Membership].act(lambda room, _: hosting.configure(room, guest, holder, asked))


@handler()
async def hold(caller: Caller, asked: requests.Hold) -> None:
    await caller[Membership].act(hosting.hold, asked.hold)


@handler()
async def start(caller: Caller, asked: requests.Start) -> None:
    await caller[Membership].act(hosting.start)


@handler()
async def kick(caller: Caller, asked: requests.Kick) -> None:
    player = caller[Membership].player_meant(asked.player)
    await caller[Membership].act(hosting.kick, player)
    await _hide_in_replay(caller, player)


@handler("lookups")
async def hide_name(caller: Caller, asked: requests.HideName) -> None:
    player = caller[Membership].player_meant(asked.player)
    await caller[Membership].act(hosting.hide_name, player, asked.hidden)
    await _hide_in_replay(caller, player)


@handler()
async def add_bot(caller: Caller, asked: requests.AddBot) -> None:
    await caller[Membership].act(hosting.add_bot, asked.level)


@handler()
async def lock(caller: Caller, asked: requests.Lock) -> None:
    await caller[Membership].act(hosting.lock, asked.locked)


@handler()
async def hand_over(caller: Caller, asked: requests.HandOver) -> None:
    await caller[Membership].act(hosting.hand_over, caller[Membership].player_meant(asked.player))


@handler()
async def away(caller: Caller, asked: requests.Away) -> events.Pong:
    await caller[Membership].set_away(asked.away)
    return events.Pong(caller.services.database.now())


@handler()
async def history(caller: Caller, asked: requests.History) -> events.History:
    viewer, feed = caller[Membership].here()
    feed.fan_out.catch_up(viewer)
    shown = viewer.replica_shown(feed.replica)
    return shown.room.naming.for_reader(shown.history(), viewer.player)


async def _hide_in_replay(caller: Caller, player: str) -> None:
    """Makes a finished race's replay hide a player's name, or show it, as its room now does."""
    with suppress(Refusal):  # the room has already answered
        services, room = caller.services, caller[Membership].room()
        if room.last_race and not room.options.generated_names:
            shard, hidden = keys.shard_of(room.code), room.naming.hides(player)
            await services.races.hide_name(shard, room.last_race, player, hidden)
            if hidden:
                await NAME_HIDDEN.run(services, room.last_race, player)
                await services.players.announce_hiding(player, room.last_race)


async def _enter_by_code(caller: Caller, enter: Callable[[], Awaitable[None]], typed: str) -> None:
    try:
        async with caller.address.guessing():
            await enter()
    except TooMany:
        # A neighbour's guessing must not keep anybody from the seat that they have.
        stored = await caller.services[RoomStore].find(typed)
        if not (stored and stored.room and stored.room.is_member(caller.player)):
            raise
        await enter()
    await _repeat_last_result(caller)


async def _repeat_last_result(caller: Caller) -> None:
    """Sends a room's last result to someone who has come back to find its next lobby open."""
    with suppress(Refusal):  # the room has already answered
        if not ((room := _lobby_to_decide_on(caller)) and room.last_race):
            return
        await caller.address.charge("lookups")
        shard = keys.shard_of(room.code)
        if record := await caller.services.races.record(shard, room.last_race):
            access = await access_to_record(caller.services, record, caller.player)
            code, hides_seed = caller[Membership].here()[0].code, "seed" not in access.rights
            result = await result_for(caller, record, code, hides_seed=hides_seed)
            has_part = caller.player == room.host or caller.player in record.named_players()
            if has_part and (now := _lobby_to_decide_on(caller)) and now.race.id == room.race.id:
                caller.connection.send(Outgoing(result))


def _lobby_to_decide_on(caller: Caller) -> Room | None:
    """Gives the caller's room, if it is shown as a lobby in which they have yet to be ready."""
    viewer, feed = caller[Membership].here()
    room = viewer.replica_shown(feed.replica).room
    seat = room.seat_of(caller.player)
    is_undecided = room.state == "waiting" and not (seat and seat.ready)
    return room if is_undecided and caller.guest.is_guided else None


async def result_for(
    caller: Caller, record: Record, code: str, *, hides_seed: bool
) -> events.Result:
    result = record.result(code, await names_in(caller.services, [record]), hides_seed=hides_seed)
    caller.connection.note_named(record.shown_players(), record.place)
    return record.naming.for_reader(result, caller.player)


@handler()
async def ping(caller: Caller, asked: requests.Ping) -> events.Pong:
    return events.Pong(caller.services.database.now())
