"""Which web pages may connect."""

import re
from collections.abc import Collection
from urllib.parse import urlsplit

from aiohttp.web import BaseRequest

from basepyramid_server.failure import CannotStart

_PORTS = {"http": 80, "https": 443}
_UNSAFE = re.compile(r"[\s;,'\"]")  # in a security policy


def tidy_origin(typed: str) -> str:
    """An origin as a browser sends it, from a URL that an operator typed."""
    try:
        parts = urlsplit(
            typed.strip().lower() if "://" in typed else f"https://{typed.strip().lower()}"
        )
        if not parts.hostname or "*" in typed or parts.port == 0 or _UNSAFE.search(parts.netloc):
            raise ValueError
        return f"{parts.scheme}://{parts.netloc.removesuffix(f':{_PORTS[parts.scheme]}')}"
    except (ValueError, KeyError):
        raise CannotStart(
            f"{typed!r} is not an origin: write it like https://cards.example."
        ) from None


def host_of(request: BaseRequest) -> str:
    """Gives the host that the browser asked for, which a proxy may have moved to another header.

    No page can set either header on a handshake, so it does not matter who the peer is.
    """
    named = request.headers.get("X-Forwarded-Host") or request.headers.get("Host", "")
    return named.partition(",")[0].strip()


def is_own_page(request: BaseRequest, public: Collection[str]) -> bool:
    """Says whether a browser sent a request from a page of this very site.

    `public` holds the origin of `--public-url`, if there is one.
    """
    # A proxy may not pass `Host` on. Browsers send this header only to secure sites.
    relation = request.headers.getall("Sec-Fetch-Site", [])
    is_own = relation == ["same-origin"] if relation else is_admitted(request, public)
    return is_own and "Origin" in request.headers


def is_admitted(request: BaseRequest, allowed: Collection[str]) -> bool:
    """Says whether a handshake comes from an allowed page, or from no browser at all."""
    origins, own_host = request.headers.getall("Origin", []), host_of(request).lower()

    def is_own(origin: str) -> bool:
        # Behind a TLS proxy the scheme differs from this node's, so only the host is compared.
        scheme, _, host = origin.partition("://")
        port = _PORTS.get(scheme)
        return bool(port) and own_host in (host, f"{host}:{port}")

    return all(origin in allowed or is_own(origin) for origin in map(str.lower, origins))
