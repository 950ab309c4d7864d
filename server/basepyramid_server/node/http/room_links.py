"""Leads the link to a room that has gone on to the challenge that was made in it."""

import asyncio
from contextlib import suppress
from http import HTTPStatus

from websockets.http11 import Response

from basepyramid_protocol import Refusal, codes
from basepyramid_server.node.http.responses import plain
from basepyramid_server.node.net.rate_limits import AddressLimits
from basepyramid_server.node.rooms.updates import NoSuchRoom
from basepyramid_server.store.store import Store

PATIENCE_S = 0.5


async def redirect(path: str, store: Store, address: AddressLimits) -> Response | None:
    """Gives None for the usual page, which can find the challenge too. Only a preview cannot."""
    code = path.removeprefix("/r/").upper()
    if not codes.is_code(code, codes.JOIN_CODE_LENGTH):
        return None
    with suppress(Refusal, TimeoutError):
        address.spend_here("lookups")
        async with asyncio.timeout(PATIENCE_S), address.guessing():
            if (await store.rooms.load(code)).room:
                return None
            if (challenge := await store.challenges.made_from(code)) is None:
                raise NoSuchRoom
            response = plain(HTTPStatus.FOUND, "That room is now a challenge.")
            response.headers["Location"] = f"../c/{challenge}"
            return response
    return None
