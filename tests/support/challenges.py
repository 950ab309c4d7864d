"""Sending and taking challenges, and playing matches apart, over bare connections."""

from tests.support.clock import skip
from tests.support.decks import WON
from tests.support.wire import start_race


async def finish(wire, race, moves):
    """Clears seed 1, or resigns after this many of its moves. Gives the result."""
    await wire.play(WON, stop=moves)
    if moves is not None:
        await wire.ask("resign")
    return await wire.expect("result", race=race)


async def run(wire, room, *nodes, moves=None):
    """Plays in a room that is counting down."""
    assert room["type"] == "room", room
    await skip(nodes[0], 3, *nodes[1:])
    await wire.expect("board", race=room["race"])
    return await finish(wire, room["race"], moves)


async def send(wire, moves=None, **options):
    """Races alone, and gives the challenge that is made of it."""
    wire.unread.clear()
    await start_race(wire, **options)
    result = await finish(wire, (await wire.expect("room", state="racing"))["race"], moves)
    challenge = await wire.ask("create_challenge", race=result["race"])
    assert challenge["type"] == "challenge", challenge
    return challenge


async def take(wire, code, *nodes, moves=None):
    return await run(wire, await wire.ask("accept_challenge", challenge=code), *nodes, moves=moves)


async def search_apart(wire, *nodes):
    """Finds no live rival, and gives the room that follows."""
    wire.unread.clear()
    assert (await wire.ask("quick", apart=True))["searching"]
    await skip(nodes[0], 5, *nodes[1:])
    return await wire.expect("room", lambda room: room["state"] in ("countdown", "racing"))


async def play_apart(wire, *nodes, moves=None):
    result = await run(wire, await search_apart(wire, *nodes), *nodes, moves=moves)
    await wire.ask("challenges")  # which waits for the run to be entered
    return result


async def places(wire, code):
    entries = (await wire.ask("challenge", challenge=code))["entries"]
    return [(one["place"], one["name"], one["left"]) for one in entries]


async def versus(wire, other):
    found = (await wire.ask("profile", player=other.player))["versus"]
    return found["wins"], found["losses"], found["ties"]


async def inbox(wire, **fields):
    return (await wire.ask("inbox", **fields))["items"]


async def news(wire):
    """Gives the kind and the name of each item but the results of their own races."""
    return [(one["kind"], one.get("name")) for one in await inbox(wire) if one["kind"] != "result"]


async def meet(*wires):
    """Has them race, so that they can challenge each other."""
    for wire in wires:
        wire.unread.clear()
    await start_race(*wires)
    for wire in wires:
        await wire.ask("resign")
    for wire in wires:
        await wire.ask("result_seen", race=(await wire.expect("result"))["race"])
        await wire.ask("leave")


async def challenge_person(wire, other, *nodes, moves=1):
    """Gives the code of the challenge, once it has been run and the other has been told."""
    room = await wire.ask("send_challenge", player=other.player)
    await run(wire, room, *nodes, moves=moves)
    await wire.ask("challenge", challenge=room["challenge"])
    return room["challenge"]
