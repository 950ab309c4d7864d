from basepyramid_protocol import codec, requests
from basepyramid_server.net.dispatch import HANDLERS


async def test_every_request_has_one_row(node):
    assert HANDLERS.keys() == set(codec.REQUESTS.values()) - {requests.Hello, requests.Move}


async def test_rename_reaches_the_players_other_devices_and_their_room(ann, bob, new_node, dial):
    code = (await ann.ask("create"))["room"]
    await bob.ask("join", room=code)
    laptop = await dial(await new_node(), token=ann.token)
    await laptop.ask("rename", name="Annie")
    await bob.expect("room", lambda room: room["players"][0]["name"] == "Annie")
    assert (await ann.ask("create"))["players"][0]["name"] == "Annie"


async def test_deletion_closes_the_players_other_devices(ann, new_node, dial):
    laptop = await dial(await new_node(), token=ann.token)
    assert (await ann.ask("forget"))["type"] == "forgotten"
    await laptop.expect("error", code="bad_token")
    assert await laptop.closed() == 1008
    assert not [frame for frame in ann.frames if frame["type"] == "error"]


async def test_change_that_was_announced_while_unsubscribed_is_still_noticed(ann, store):
    store.hset(f"bp:player:{{{ann.player}}}", "banned", 1)
    store.client_kill_filter(_type="pubsub")
    await ann.expect("error", code="banned")
