"""`basepyramid rooms`."""

import json

import msgspec

from basepyramid_client.commands.connect import Caller, connected
from basepyramid_client.terminal.public_rooms import HEADING, room_row


async def list_rooms(caller: Caller, as_json: bool) -> None:
    async with connected(caller) as (client, _):
        rooms = await client.rooms()
    if as_json:
        print(json.dumps({"rooms": msgspec.to_builtins(rooms)}))
    elif rooms:
        print(HEADING, *(room_row(room).rstrip() for room in rooms), sep="\n")
    else:
        print(f"No public room is open on {caller.address}.")
