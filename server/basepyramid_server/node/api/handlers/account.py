"""Saying hello, and what a player can do with their own account."""

from websockets.frames import CloseCode

from basepyramid_protocol import events, requests
from basepyramid_server.node.api.caller import Caller
from basepyramid_server.node.net.connection import Connection, Outgoing
from basepyramid_server.node.net.rate_limits import AddressLimits
from basepyramid_server.node.services import Services
from basepyramid_server.race.connection_ids import connection_id
from basepyramid_server.race.room import Guest


async def hello(
    asked: requests.Hello,
    connection: Connection,
    services: Services,
    address: AddressLimits,
    lan_address: str | None,
) -> Caller:
    """Finds or makes the player, welcomes them, and gives the caller for their later requests."""
    players = services.store.players
    await address.check_everywhere(services.updater.live_nodes)
    if asked.token is not None:
        player, name = await players.recognise(asked.token)
    elif asked.link is not None:
        async with address.guessing():
            player, name = await players.follow_link(asked.link)
    else:
        await address.spend("new_players")
        player, name = await players.create(asked.name)
        services.metrics.new_players.inc()
    if asked.name is not None and asked.name != name:
        address.spend_here("account_changes")
        name = asked.name
        await players.rename(player, name)
    token = asked.token or await players.issue_token(player)
    connection.id = connection_id(player, asked.window, asked.attempt, connection.id)
    welcome = events.Welcome(player, name, token, services.database.now(), lan_address)
    connection.answer(Outgoing(welcome))
    return Caller(connection, Guest(player, name, asked.bot, asked.wait), services, address)


async def ping(caller: Caller, asked: requests.Ping) -> events.Pong:
    return events.Pong(caller.services.database.now())


async def profile(caller: Caller, asked: requests.Profile) -> events.Profile:
    await caller.membership.count_last_race()
    return await caller.services.queries.profile(asked, caller.player)


async def rename(caller: Caller, asked: requests.Rename) -> events.Profile:
    await caller.services.store.players.rename(caller.player, asked.name)
    await caller.membership.rename(asked.name)
    return await caller.services.queries.profile(requests.Profile(), caller.player)


async def link(caller: Caller, asked: requests.Link) -> events.Link:
    return events.Link(*await caller.services.store.players.issue_link(caller.player))


async def forget(caller: Caller, asked: requests.Forget) -> None:
    await caller.membership.step_out()
    await caller.search.stop()
    await caller.services.recorder.forget(caller.player)
    caller.connection.answer(Outgoing(events.Forgotten()))
    caller.connection.close("forgotten", CloseCode.NORMAL_CLOSURE)
