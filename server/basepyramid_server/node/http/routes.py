"""What a route under /api/ is. The same table answers requests, and describes them in OpenAPI."""

from collections.abc import Awaitable, Callable
from http import HTTPStatus
from typing import Any, NamedTuple, TypeVar

import msgspec

from basepyramid_protocol.errors import Refusal, bad_input
from basepyramid_protocol.sentences import t
from basepyramid_server.languages.language import Language
from basepyramid_server.node.net.rate_limits import AddressLimits
from basepyramid_server.node.services import Services
from basepyramid_server.store.receipts import Receipt

T = TypeVar("T")


class HttpRefusal(Refusal):
    """A refusal whose status is not the one that its code usually has."""

    def __init__(self, status: HTTPStatus, code: str, message: str) -> None:
        super().__init__(code, message)
        self.status = status


class Call(NamedTuple):
    services: Services
    address: AddressLimits
    me: str  # the player whose token it bears, or empty
    name: str  # what stands in the path's braces
    query: dict[str, str]
    language: Language
    receipt: Receipt
    body: Any = None  # of the route's `takes`

    def asked(self, kind: type[T], **more: str) -> T:
        try:
            return msgspec.convert(self.query | more, kind, strict=False)
        except msgspec.ValidationError as error:
            raise bad_input(t("Bad query: {fault}.", fault=str(error)[:200])) from None


class Route(NamedTuple):
    method: str
    path: str  # after /api/, with at most one part in braces
    gives: type[msgspec.Struct]
    handler: Callable[[Call], Awaitable[msgspec.Struct]]  # its docstring is the route's summary
    query: type[msgspec.Struct] | None = None  # whose fields with defaults can be in the query
    takes: type[msgspec.Struct] | None = None

    def match(self, method: str, parts: list[str]) -> str | None:
        """Gives what stands in its braces, or an empty string. None if it is not this route."""
        own = self.path.split("/")
        if method != self.method or len(own) != len(parts):
            return None
        pairs = list(zip(own, parts, strict=True))
        if any(mine != part for mine, part in pairs if "{" not in mine):
            return None
        return "".join(part for mine, part in pairs if "{" in mine)


def find(routes: list[Route], method: str, parts: list[str]) -> tuple[Route, str] | None:
    for route in routes:
        if (name := route.match(method, parts)) is not None:
            return route, name
    return None
