"""Lets a route under /api/ be declared beside its code. OpenAPI is written from the same table."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar, get_type_hints

import msgspec

from basepyramid_protocol.errors import bad_input
from basepyramid_protocol.sentences import t
from basepyramid_server.net.dispatch import Requester
from basepyramid_server.net.rate_limits import AddressLimit

Function = TypeVar("Function", bound=Callable[..., Awaitable[msgspec.Struct]])


@dataclass(eq=False, slots=True)
class Call(Requester):
    name: str  # what stands in the path's braces


class Route(NamedTuple):
    method: str
    path: str  # after /api/, with at most one part in braces
    handler: Callable[..., Awaitable[msgspec.Struct]]  # its docstring is the route's summary
    gives: type[msgspec.Struct]
    takes: type[msgspec.Struct] | None  # from the query, or from the body of a POST
    limits: tuple[AddressLimit, ...]
    is_keyed: bool

    @property
    def body(self) -> type[msgspec.Struct] | None:
        return self.takes if self.method == "POST" else None

    def match(self, method: str, parts: list[str]) -> str | None:
        """Gives what stands in its braces, or an empty string. None if it is not this route."""
        own = self.path.split("/")
        if method != self.method or len(own) != len(parts):
            return None
        pairs = list(zip(own, parts, strict=True))
        if any(mine != part for mine, part in pairs if "{" not in mine):
            return None
        return "".join(part for mine, part in pairs if "{" in mine)

    def read_query(self, query: dict[str, str], name: str) -> list[Any]:
        """Gives the handler's `asked`, if it takes one. The path gives that its first field."""
        if self.takes is None:
            return []
        in_path = {msgspec.structs.fields(self.takes)[0].name: name} if name else {}
        try:
            return [msgspec.convert(query | in_path, self.takes, strict=False)]
        except msgspec.ValidationError as error:
            raise bad_input(t("Bad query: {fault}.", fault=str(error)[:200])) from None


ROUTES: list[Route] = []


def route(
    method: str, path: str, *limits: AddressLimit, is_keyed: bool = False
) -> Callable[[Function], Function]:
    """Declares a route. Its handler takes a `Call`, and perhaps `asked`, as a request's does.

    A keyed route needs an API key. Any other is also charged to `lookups`.
    """

    def declare(function: Function) -> Function:
        types = get_type_hints(function)
        facts = types["return"], types.get("asked"), limits, is_keyed
        ROUTES.append(Route(method, path, function, *facts))
        return function

    return declare


def find(method: str, parts: list[str], *, is_keyed: bool) -> tuple[Route, str] | None:
    for one in ROUTES:
        if one.is_keyed == is_keyed and (name := one.match(method, parts)) is not None:
            return one, name
    return None
