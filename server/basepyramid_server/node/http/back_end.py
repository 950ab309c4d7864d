"""Serves a keyed route: checks the key, reads the body, and does a retried request only once."""

import hmac
from hashlib import sha256
from http import HTTPStatus

import msgspec

from basepyramid_protocol.errors import Code, Refusal, bad_input
from basepyramid_server.node.http.keyed_routes import SignIn
from basepyramid_server.node.http.routes import Call, HttpRefusal, Route
from basepyramid_server.node.net.http_connection import MAX_BODY_BYTES, HttpRequest
from basepyramid_server.node.runtime.site_settings import SiteSettings
from basepyramid_server.store.receipts import KeyReused, Receipt

MAX_IDEMPOTENCY_KEY = 255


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
    key = ",".join(request.headers.get_all("Idempotency-Key")) if route.method == "POST" else ""
    if len(key) > MAX_IDEMPOTENCY_KEY:
        raise bad_input(f"An Idempotency-Key is at most {MAX_IDEMPOTENCY_KEY} characters.")
    try:
        return await _answer_once(route, call, key)
    except KeyReused as refusal:
        raise HttpRefusal(HTTPStatus(422), refusal.code, refusal.message) from None


async def _answer_once(route: Route, call: Call, key: str) -> bytes:
    asked = msgspec.json.encode([route.path, call.name, call.body])
    receipt = Receipt(call.services.database, key, asked)
    await receipt.read()
    if receipt.answer:
        return receipt.answer
    result = await route.handler(call._replace(receipt=receipt))
    answer = msgspec.json.encode(result, enc_hook=call.language.write)
    if route.gives is SignIn:  # which holds a name and a secret, so a retry is answered afresh
        return answer
    # No answer goes out unless it is stored, or a retry could remake a room that had been used.
    return await receipt.finish(answer)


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
