"""Making, entering and running rooms. A room's feed answers most of these, in its events' order."""

from collections.abc import Awaitable, Callable

from basepyramid_protocol import codes, events, requests
from basepyramid_server.node.api.caller import Caller
from basepyramid_server.node.net.rate_limits import TooMany
from basepyramid_server.race import seating


async def create(caller: Caller, asked: requests.Create) -> None:
    await caller.membership.create(asked)
    await caller.search.stop()


async def join(caller: Caller, asked: requests.Join) -> None:
    await _enter_by_code(caller, caller.membership.join, asked.room)


async def watch(caller: Caller, asked: requests.Watch) -> None:
    await _enter_by_code(caller, caller.membership.watch, asked.room)


async def leave(caller: Caller, asked: requests.Leave) -> events.LeftRoom:
    return await caller.membership.leave()


async def ready(caller: Caller, asked: requests.Ready) -> None:
    await caller.membership.act(seating.set_ready, asked.ready)


async def resign(caller: Caller, asked: requests.Resign) -> None:
    await caller.membership.act(seating.resign)


async def rematch(caller: Caller, asked: requests.Rematch) -> None:
    await caller.membership.act(seating.rematch, codes.new_race_id())


async def start(caller: Caller, asked: requests.Start) -> None:
    await caller.membership.act(seating.start)


async def kick(caller: Caller, asked: requests.Kick) -> None:
    await caller.membership.act(seating.kick, asked.player)


async def add_bot(caller: Caller, asked: requests.AddBot) -> None:
    await caller.membership.act(seating.add_bot, asked.level)


async def lock(caller: Caller, asked: requests.Lock) -> None:
    await caller.membership.act(seating.lock, asked.locked)


async def hand_over(caller: Caller, asked: requests.HandOver) -> None:
    await caller.membership.act(seating.hand_over, asked.player)


async def history(caller: Caller, asked: requests.History) -> events.History:
    return caller.membership.history()


async def public_rooms(caller: Caller, asked: requests.Rooms) -> events.Rooms:
    await caller.membership.count_last_race()
    return await caller.services.queries.rooms()


async def _enter_by_code(
    caller: Caller, enter: Callable[[str], Awaitable[None]], typed: str
) -> None:
    try:
        async with caller.address.guessing():
            await enter(typed)
    except TooMany:
        # A neighbour's guessing must not keep anybody from the seat that they have.
        if not await caller.membership.belongs_to(typed):
            raise
        await enter(typed)
    await caller.search.stop()
