"""Making, entering and running rooms. A room's feed answers most of these, in its events' order."""

from collections.abc import Awaitable, Callable
from contextlib import suppress

from basepyramid_protocol import Refusal, codes, events, requests
from basepyramid_server.node.api.caller import Caller
from basepyramid_server.node.api.handlers import results
from basepyramid_server.node.net.rate_limits import TooMany
from basepyramid_server.race import hosting, seating


async def create(caller: Caller, asked: requests.Create) -> None:
    await caller.membership.create(asked)
    await caller.search.stop()


async def join(caller: Caller, asked: requests.Join) -> None:
    await _enter_by_code(caller, lambda: caller.membership.join_as_asked(asked), asked.room)


async def watch(caller: Caller, asked: requests.Watch) -> None:
    await _enter_by_code(caller, lambda: caller.membership.watch(asked.room), asked.room)


async def leave(caller: Caller, asked: requests.Leave) -> events.LeftRoom:
    return await caller.membership.leave()


async def ready(caller: Caller, asked: requests.Ready) -> None:
    await caller.membership.act(seating.set_ready, asked.ready, folds=True)


async def resign(caller: Caller, asked: requests.Resign) -> None:
    await caller.membership.act(seating.resign)


async def undo(caller: Caller, asked: requests.Undo) -> None:
    await caller.membership.undo(asked)


async def rematch(caller: Caller, asked: requests.Rematch) -> None:
    await caller.membership.act(seating.rematch, codes.new_race_id(), asked.ready, folds=True)


async def configure(caller: Caller, asked: requests.Configure) -> None:
    guest, holder = caller.membership.guest, caller.connection.id
    await caller.membership.act(lambda room, _: hosting.configure(room, guest, holder, asked))


async def hold(caller: Caller, asked: requests.Hold) -> None:
    await caller.membership.act(hosting.hold, asked.hold)


async def start(caller: Caller, asked: requests.Start) -> None:
    await caller.membership.act(hosting.start)


async def kick(caller: Caller, asked: requests.Kick) -> None:
    player = caller.membership.player_meant(asked.player)
    await caller.membership.act(hosting.kick, player)
    await _hide_in_replay(caller, player)


async def hide_name(caller: Caller, asked: requests.HideName) -> None:
    player = caller.membership.player_meant(asked.player)
    await caller.membership.act(hosting.hide_name, player, asked.hidden)
    await _hide_in_replay(caller, player)


async def add_bot(caller: Caller, asked: requests.AddBot) -> None:
    await caller.membership.act(hosting.add_bot, asked.level)


async def lock(caller: Caller, asked: requests.Lock) -> None:
    await caller.membership.act(hosting.lock, asked.locked)


async def hand_over(caller: Caller, asked: requests.HandOver) -> None:
    await caller.membership.act(hosting.hand_over, caller.membership.player_meant(asked.player))


async def away(caller: Caller, asked: requests.Away) -> events.Pong:
    await caller.membership.set_away(asked.away)
    return events.Pong(caller.services.database.now())


async def seat(caller: Caller, asked: requests.Seat) -> events.Seat:
    return await caller.services.queries.seat(asked, caller.player)


async def history(caller: Caller, asked: requests.History) -> events.History:
    return caller.membership.history()


async def public_rooms(caller: Caller, asked: requests.Rooms) -> events.Rooms:
    await caller.membership.count_last_race()
    return await caller.services.queries.rooms()


async def _hide_in_replay(caller: Caller, player: str) -> None:
    with suppress(Refusal):  # the room has already answered
        await caller.membership.copy_hiding_to_record(player)


async def _enter_by_code(caller: Caller, enter: Callable[[], Awaitable[None]], typed: str) -> None:
    try:
        async with caller.address.guessing():
            await enter()
    except TooMany:
        # A neighbour's guessing must not keep anybody from the seat that they have.
        if not await caller.membership.belongs_to(typed):
            raise
        await enter()
    await caller.search.stop()
    await results.repeat_last(caller)
