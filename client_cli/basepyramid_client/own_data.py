"""Exports or deletes a player by their token alone. Unlike a Client, this works after a ban.

Public: `export` and `forget`.
"""

from basepyramid_client.address import Address
from basepyramid_client.connection import open_with
from basepyramid_protocol import events, requests


async def export(server: str, token: str) -> events.Export:
    socket, answer = await open_with(Address.parse(server), requests.Export(token), events.Export)
    await socket.close()
    return answer


async def forget(server: str, token: str) -> None:
    socket, _ = await open_with(Address.parse(server), requests.Forget(token), events.Forgotten)
    await socket.close()
