"""Serves a keyed route: checks the key, reads the body, and does a retried request only once."""

import hmac
from hashlib import sha256

import msgspec
from aiohttp.web import BaseRequest

from basepyramid_protocol import Code, Refusal, bad_input
from basepyramid_server.features.own_site.receipts import Receipt
from basepyramid_server.features.own_site.routes import KeyedCall, SignIn
from basepyramid_server.languages.language import Language
from basepyramid_server.net.http_connection import read_body
from basepyramid_server.net.routes import Call, Route
from basepyramid_server.runtime.site_settings import SiteSettings

MAX_IDEMPOTENCY_KEY = 255


async def serve(route: Route, call: Call, request: BaseRequest, language: Language) -> bytes:
    if not bears_key(request, call.services.site):
        if bearer_of(request):
            await call.address.spend("wrong_keys")
        raise Refusal(Code.BAD_TOKEN, "Send `Authorization: Bearer KEY`, with an --api-key.")
    if route.body:
        asked = [_read(await read_body(request), route.body)]
    else:
        asked = route.read_query(dict(request.query), call.name)
    key = request.headers.get("Idempotency-Key", "") if route.method == "POST" else ""
    if len(key) > MAX_IDEMPOTENCY_KEY or not key.isprintable():
        raise bad_input(f"An Idempotency-Key is at most {MAX_IDEMPOTENCY_KEY} characters of text.")
    whole = msgspec.json.encode([route.path, call.name, *asked])
    receipt = Receipt(call.services.database, key, whole)
    await receipt.read()
    if receipt.answer:
        return receipt.answer
    keyed = KeyedCall(call.services, call.address, "", call.name, receipt)
    answer = msgspec.json.encode(await route.handler(keyed, *asked), enc_hook=language.write)
    if route.gives is SignIn:  # which holds a name and a secret, so a retry is answered afresh
        return answer
    # No answer goes out unless it is stored, or a retry could remake a room that had been used.
    return await receipt.finish(answer)


def bearer_of(request: BaseRequest) -> str | None:
    """Other schemes of authorization are passed over: they are meant for a proxy."""
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" and token.isascii() else None


def bears_key(request: BaseRequest, site: SiteSettings) -> bool:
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
