"""Reads the headers by which a client says what it accepts, and what it already has (RFC 9110)."""

import re

from aiohttp.web import BaseRequest

MOST_LANGUAGES = 16
_WEIGHED = re.compile(r"\s*([\w*-]+)\s*(?:;\s*q=([01](?:\.\d{0,3})?)\s*)?")


def prefers_gzip(request: BaseRequest) -> bool:
    """Says whether the client takes gzip, and likes it at least as much as no compression."""
    listed = ",".join(request.headers.getall("Accept-Encoding", [])).lower().split(",")
    weights = {
        found[1].removeprefix("x-"): float(found[2] or 1)
        for found in map(_WEIGHED.fullmatch, listed)
        if found
    }
    others = weights.get("*", 0)
    weight = weights.get("gzip", others)
    return weight > 0 and weight >= weights.get("identity", others)


def languages_wanted(request: BaseRequest) -> list[str]:
    """Gives the first few tags of `Accept-Language`, the best liked first."""
    listed = ",".join(request.headers.getall("Accept-Language", [])).split(",")[:MOST_LANGUAGES]
    weights = {found[1]: float(found[2] or 1) for found in map(_WEIGHED.fullmatch, listed) if found}
    return sorted((tag for tag in weights if weights[tag]), key=lambda tag: -weights[tag])


def already_has(request: BaseRequest, tag: str) -> bool:
    """Says whether `If-None-Match` covers this entity tag. Weak and strong tags compare alike."""
    is_any = request.headers.get("If-None-Match") == "*"
    return is_any or any(one.value == tag for one in request.if_none_match or ())
