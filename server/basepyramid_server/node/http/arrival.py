"""Tells a page whom a link's code would sign in, so that it knows whether it need ask first."""

from contextlib import suppress
from http import HTTPStatus

import msgspec
from websockets.http11 import Response

from basepyramid_protocol import requests
from basepyramid_protocol.errors import bad_input
from basepyramid_server.node.http.responses import respond
from basepyramid_server.node.net.http_connection import HttpRequest
from basepyramid_server.node.net.rate_limits import AddressLimits
from basepyramid_server.node.services import Services
from basepyramid_server.store.credentials import SignInEnded, digest_of
from basepyramid_server.store.players import Banned, UnknownPlayer

PATH = "/identity/link"


class _Asked(msgspec.Struct):
    link: requests.Short
    token: requests.Short | None = None  # of the player that the browser is now


class _Arrival(msgspec.Struct):
    player: str | None  # whom the code leads to; None if it is wrong, used or expired
    name: str | None
    present: str | None  # the token's player
    has_stakes: bool  # they have something to lose


async def serve(request: HttpRequest, services: Services, address: AddressLimits) -> Response:
    """Uses the code up only if the browser is already its player, whose sign-in it then renews."""
    try:
        asked = msgspec.json.decode(request.body or b"", type=_Asked)
    except (msgspec.DecodeError, ValueError, RecursionError):
        raise bad_input("Send a `link`, and perhaps a `token`.") from None
    address.spend_here("replays")
    credentials, arrival = services.store.credentials, _Arrival(None, None, None, False)
    with suppress(UnknownPlayer, Banned, SignInEnded):
        arrival.present, _ = await credentials.recognise(asked.token or "")
    with suppress(UnknownPlayer, SignInEnded):
        async with address.guessing():
            arrival.player, arrival.name, _ = await credentials.follow_link(asked.link, peek=True)
            if arrival.player == arrival.present:
                link = await credentials.follow_link(asked.link)
                await credentials.renew(link, digest_of(asked.token or ""))
    if arrival.present not in (None, arrival.player):
        account = await services.accounts.account(str(arrival.present), "")
        arrival.has_stakes = bool(account.stakes)
    return respond(HTTPStatus.OK, "application/json", msgspec.json.encode(arrival))
