"""Lets a request's handler be declared beside its code, with its limits.

`hello` and `move` are not declared. The session serves those itself: the first because there is no
caller yet, and the second for speed.
"""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar, cast, get_type_hints

from basepyramid_protocol import events
from basepyramid_server.net.connection import Connection
from basepyramid_server.net.rate_limits import AddressLimit, AddressLimits
from basepyramid_server.race.room import Guest
from basepyramid_server.runtime.services import Services

T = TypeVar("T")
Function = TypeVar("Function", bound=Callable[[Any, Any], Awaitable[events.Event | None]])


@dataclass(eq=False, slots=True)
class Requester:
    """Whoever asks, over a socket or over HTTP."""

    services: Services
    address: AddressLimits
    player: str  # empty for a stranger over HTTP


@dataclass(eq=False, slots=True)
class Caller(Requester):
    """One connection, from its `hello` until `close`.

    `caller[Membership]` gives what one feature keeps about it, and makes that when first asked.
    Such a class is made from the caller, and has a `close` to await.
    """

    connection: Connection
    guest: Guest
    token_digest: str
    parts: dict[type, Any] = field(default_factory=dict)
    is_closed: bool = False  # it then keeps no part, as each refers back to it: see node/garbage.py

    def __getitem__(self, kind: type[T]) -> T:
        if (part := self.parts.get(kind)) is None:
            part = cast(Callable[[Caller], T], kind)(self)
            if not self.is_closed:
                self.parts[kind] = part
        return cast(T, part)

    async def close(self) -> None:
        for part in list(self.parts.values()):
            await part.close()
        self.parts, self.is_closed = {}, True


class Handler(NamedTuple):
    answer: Callable[[Any, Any], Awaitable[events.Event | None]]
    limits: tuple[AddressLimit, ...]
    after_last_race: bool
    for_members: bool
    for_operators: bool


HANDLERS: dict[type, Handler] = {}


def handler(
    *limits: AddressLimit,
    after_last_race: bool = False,
    for_members: bool = False,
    for_operators: bool = False,
) -> Callable[[Function], Function]:
    """Declares the handler of the request that its parameter `asked` is annotated with.

    It returns its answer, or None if it has seen to that itself, as when a room's feed answers.

    `limits` are those of the caller's address. Every request is also charged to `messages`,
    `frames` and `traffic`, and pays for any race that it starts.
    `after_last_race` first counts the race that the caller last saw, so the answer includes it.
    `for_members` refuses a guest on a members-only server.
    `for_operators` refuses anyone who is not an operator at that moment.
    """

    def declare(function: Function) -> Function:
        asked = get_type_hints(function)["asked"]
        HANDLERS[asked] = Handler(function, limits, after_last_race, for_members, for_operators)
        return function

    return declare
