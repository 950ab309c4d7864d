"""The routes by which a page keeps and looks up its player, before it has connected.

A cookie has a copy of a browser's tokens, as Safari deletes what scripts store. It lets nobody in:
no other route reads it, and no handshake. The site's own page posts here to save it or to read it
back, and a page of any other origin is refused, even an allowed one.
"""

import re
from collections.abc import Collection
from contextlib import suppress
from hashlib import sha256
from http import HTTPStatus

import msgspec
from aiohttp.web import BaseRequest, Response

from basepyramid_protocol import bad_input, requests
from basepyramid_server.features.accounts.credentials import CredentialStore, SignInEnded, digest_of
from basepyramid_server.features.accounts.player_data import stakes_of
from basepyramid_server.net.http_connection import read_body
from basepyramid_server.net.origins import is_own_page
from basepyramid_server.net.rate_limits import AddressLimits
from basepyramid_server.net.responses import plain, respond
from basepyramid_server.runtime.services import Services
from basepyramid_server.store.players import Banned, UnknownPlayer

COOKIE_PATH = "/identity/cookie"
HEADER = "X-Identity"  # what to keep. Another origin cannot send it unless the server agrees.
LONGEST_S = 400 * 86_400  # that browsers allow
_VALUE = r"[\w.!-]{0,3000}"
ARRIVAL_PATH = "/identity/link"


def serve_cookie(request: BaseRequest, public: Collection[str]) -> Response:
    """Answers with what the cookie held, and replaces that unless the header is empty."""
    given = request.headers.getall(HEADER, [])
    if not (given and is_own_page(request, public)):
        return plain(HTTPStatus.FORBIDDEN, "Only this site's own pages can use its cookie.")
    if not re.fullmatch(_VALUE, given[0], re.ASCII):
        return plain(HTTPStatus.BAD_REQUEST, "That is not a list of tokens.")
    origin = request.headers["Origin"]
    # Servers on two ports of one host share their cookies, so each has a name of its own.
    name = f"basepyramid-{sha256(origin.encode(errors='replace')).hexdigest()[:8]}"
    traits = f"Max-Age={LONGEST_S}; HttpOnly; SameSite=Strict"
    if origin.startswith("https:"):  # the prefix keeps a sibling domain from setting it
        name, traits = f"__Host-{name}", f"{traits}; Secure; Path=/"
    cookies = "; ".join(request.headers.getall("Cookie", []))
    held = re.search(rf"(?:^|;\s*){name}=({_VALUE})(?:;|$)", cookies, re.ASCII)
    response = plain(HTTPStatus.OK, held[1] if held else "")
    if given[0]:
        response.headers["Set-Cookie"] = f"{name}={given[0]}; {traits}"
    return response


class _Asked(msgspec.Struct):
    link: requests.Short
    token: requests.Short | None = None  # of the player that the browser is now


class _Arrival(msgspec.Struct):
    player: str | None  # whom the code leads to; None if it is wrong, used or expired
    name: str | None
    present: str | None  # the token's player
    has_stakes: bool  # they have something to lose


async def serve_arrival(
    request: BaseRequest, services: Services, address: AddressLimits
) -> Response:
    """Tells a page whom a link's code would sign in, so that it knows whether to ask first.

    It uses the code up only if the browser is already its player, whose sign-in it then renews.
    """
    try:
        asked = msgspec.json.decode(await read_body(request), type=_Asked)
    except (msgspec.DecodeError, ValueError, RecursionError):
        raise bad_input("Send a `link`, and perhaps a `token`.") from None
    address.spend_here("replays")
    credentials, arrival = services[CredentialStore], _Arrival(None, None, None, False)
    with suppress(UnknownPlayer, Banned, SignInEnded):
        arrival.present, _ = await credentials.recognise(asked.token or "")
    with suppress(UnknownPlayer, SignInEnded):
        async with address.guessing():
            arrival.player, arrival.name, _ = await credentials.follow_link(asked.link, peek=True)
            if arrival.player == arrival.present:
                link = await credentials.follow_link(asked.link)
                await credentials.renew(link, digest_of(asked.token or ""))
    if arrival.present not in (None, arrival.player):
        arrival.has_stakes = bool(await stakes_of(services, str(arrival.present)))
    return respond(HTTPStatus.OK, "application/json", msgspec.json.encode(arrival))
