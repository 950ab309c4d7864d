"""A program that plays at full speed loses no move."""

import pytest

from basepyramid_client import Refusal, connection
from basepyramid_protocol import events
from basepyramid_server.runtime.limits import Limits
from tests.support.decks import WON, move_of
from tests.support.wire import until

MOVES = [move_of(step) for step in WON["moves"]]


@pytest.fixture
def client_under(new_node, new_client):
    """Connects to a node with these limits. `client.errors` gathers the codes that it is sent."""

    async def connect(*limits):
        client = await new_client(await new_node(limits=Limits().changed(limits)))
        client.errors = []
        client.listeners.append(
            lambda event: isinstance(event, events.Error) and client.errors.append(event.code)
        )
        return client

    return connect


async def start(client):
    await client.create(seats=1, seed="1", countdown_s=0)
    await client.ready()
    await client.wait_for(lambda: client.state.racing)


async def clear_by_turns(client):
    await start(client)
    shown = []
    async for board in client.turns():
        shown.append(board.seq)
        client.play(MOVES[board.seq])
    assert shown == list(range(len(MOVES)))
    assert (await client.result()).standings[0].status == "cleared"


async def test_client_keeps_to_the_servers_rate(client_under):
    client = await client_under("messages=20/100")
    for _ in range(3):
        await clear_by_turns(client)
    assert client.errors == []


@pytest.mark.parametrize("all_at_once", [False, True])
async def test_move_that_was_too_soon_is_sent_again(client_under, monkeypatch, all_at_once):
    monkeypatch.setattr(connection, "SHARE_OF_RATE", 1000)
    client = await client_under("messages=15/10", "flooding=1000/5")
    if all_at_once:
        await start(client)
        for move in MOVES:
            client.play(move)
        assert (await client.result()).standings[0].status == "cleared"
    else:
        await clear_by_turns(client)
    assert "rate_limited" in client.errors


async def test_move_that_could_not_be_stored_is_sent_again(client_under, store):
    client = await client_under()
    await start(client)
    turns = client.turns()
    await anext(turns)
    store.config_set("maxmemory", 1)
    try:
        client.play(MOVES[0])
        await until(lambda: "unavailable" in client.errors)
    finally:
        store.config_set("maxmemory", 0)
    assert (await anext(turns)).seq == 1


async def test_request_waits_for_a_limit_only_if_that_is_within_its_time(client_under):
    client = await client_under("lookups=1/0.5", "new_rooms=1/0.01")
    while not client.errors:
        assert await client.rooms() == []
    await client.create()
    with pytest.raises(Refusal) as raised:
        await client.create()
    assert (raised.value.code, raised.value.retry_ms) == ("rate_limited", 100_000)


async def test_refused_move_is_raised_by_turns_even_if_another_was_made_since(client_under):
    client = await client_under()
    await start(client)
    with pytest.raises(Refusal, match="13"):
        async for _ in client.turns():
            client.pair("5D", "6C")
            await client.wait_for(lambda: not client.state.unanswered)
            client.draw()


async def test_refused_move_is_raised_by_result(client_under):
    client = await client_under()
    await start(client)
    client.pair("5D", "6C")
    with pytest.raises(Refusal, match="13"):
        await client.result()


async def test_closing_first_sends_what_waits_for_its_turn(client_under, dial, node):
    client = await client_under("messages=30/10")
    await start(client)
    watcher = await dial(node)
    await watcher.ask("watch", room=client.state.room.room)
    for move in MOVES:
        client.play(move)
    await client.close()
    await watcher.expect("result")
