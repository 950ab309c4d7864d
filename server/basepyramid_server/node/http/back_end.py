"""Serves a keyed route: checks the key, reads the body, and does a retried request only once."""

import asyncio
import hmac
import secrets
from collections.abc import Awaitable, Callable
from contextlib import suppress
from hashlib import sha256
from http import HTTPStatus

import msgspec

from basepyramid_protocol.days import DAY_MS
from basepyramid_protocol.errors import Code, Refusal, bad_input
from basepyramid_server.node.http.keyed_routes import SignIn
from basepyramid_server.node.http.routes import Call, HttpRefusal, Route
from basepyramid_server.node.net.http_connection import MAX_BODY_BYTES, HttpRequest
from basepyramid_server.node.runtime.site_settings import SiteSettings
from basepyramid_server.store.credentials import LINK_MS
from basepyramid_server.store.database import Unavailable
from basepyramid_server.store.receipts import ReceiptStore

MAX_IDEMPOTENCY_KEY = 255
UNDER_WAY_MS = 60_000  # after which a request whose node died can be made again
WAIT_S, WAITS = 0.05, 100  # for the answer to the same request, when it is under way


async def serve(route: Route, call: Call, request: HttpRequest) -> bytes:
    if not bears_key(request, call.services.site):
        if bearer_of(request):
            await call.address.spend("wrong_keys")
        raise Refusal(Code.BAD_TOKEN, "Send `Authorization: Bearer KEY`, with an --api-key.")
    if request.body is None:
        why = f"A body is at most {MAX_BODY_BYTES // 1024} KiB."
        raise HttpRefusal(HTTPStatus(413), Code.BAD_MESSAGE, why)
    if route.takes:
        call = call._replace(body=_read(request.body, route.takes))

    async def answer() -> bytes:
        return msgspec.json.encode(await route.handler(call), enc_hook=call.language.write)

    key = ",".join(request.headers.get_all("Idempotency-Key"))
    if not (key and request.method == "POST"):
        return await answer()
    if len(key) > MAX_IDEMPOTENCY_KEY:
        raise bad_input(f"An Idempotency-Key is at most {MAX_IDEMPOTENCY_KEY} characters.")
    asked = sha256(msgspec.json.encode([route.path, call.name, call.body])).hexdigest().encode()
    keep_ms = LINK_MS if route.gives is SignIn else DAY_MS  # a code is kept only while it works
    return await _once(call.services.store.receipts, key, asked, answer, keep_ms)


def bearer_of(request: HttpRequest) -> str | None:
    """Other schemes of authorization are passed over: they are meant for a proxy."""
    scheme, _, token = "".join(request.headers.get_all("Authorization")).partition(" ")
    return token.strip() if scheme.lower() == "bearer" and token.isascii() else None


def bears_key(request: HttpRequest, site: SiteSettings) -> bool:
    if not (site.api_keys and (given := bearer_of(request))):
        return False
    # Hashes have one length, and every key is compared, so the time says nothing of any.
    digest = sha256(given.encode()).digest()
    own = (sha256(key.encode()).digest() for key in site.api_keys)
    return sum(hmac.compare_digest(digest, one) for one in own) > 0


def _read(body: bytes, kind: type[msgspec.Struct]) -> msgspec.Struct:
    try:
        return msgspec.json.decode(body, type=kind)
    except msgspec.ValidationError as error:
        raise bad_input(f"Bad body: {str(error)[:200]}.") from None
    except (msgspec.DecodeError, ValueError, RecursionError):
        raise bad_input("The body must be one JSON object, in UTF-8.") from None


async def _once(
    receipts: ReceiptStore,
    key: str,
    asked: bytes,
    answer: Callable[[], Awaitable[bytes]],
    keep_ms: int,
) -> bytes:
    """A receipt is the hash of what was asked, a space, and its answer or a random claim."""
    claim = asked + b" " + secrets.token_hex(8).encode()
    for _ in range(WAITS):
        if (held := await receipts.swap(key, b"", claim, UNDER_WAY_MS)) == claim:
            break
        earlier, _, given = held.partition(b" ")
        if earlier != asked:
            why = "That Idempotency-Key was used for a different request."
            raise HttpRefusal(HTTPStatus(422), Code.BAD_MESSAGE, why)
        if given.startswith(b"{"):
            return given
        await asyncio.sleep(WAIT_S)
    else:
        raise Refusal(Code.WRONG_STATE, "A request with that Idempotency-Key is still under way.")
    try:
        given = await answer()
    except Refusal:
        await receipts.swap(key, claim, b"", 0)
        raise
    with suppress(Unavailable):  # it is made, and an error would only bring a retry
        await receipts.swap(key, claim, asked + b" " + given, keep_ms)
    return given
