"""Holds what all of a node's connections share, and lets features add to the node's work."""

from collections.abc import Awaitable, Callable
from typing import Any, Generic, ParamSpec, TypeVar, cast

from basepyramid_server.languages.offered import Languages
from basepyramid_server.race.names.blocked_words import BlockedWords
from basepyramid_server.runtime.metrics import Metrics
from basepyramid_server.runtime.settings import Settings
from basepyramid_server.store.database import Database, Store
from basepyramid_server.store.deadlines import Deadline
from basepyramid_server.store.deals import DealStore
from basepyramid_server.store.heartbeats import HeartbeatStore, new_node_id
from basepyramid_server.store.players import PlayerStore
from basepyramid_server.store.races import RaceStore
from basepyramid_server.store.subscriber import Subscriber

T = TypeVar("T")
P = ParamSpec("P")


class Services:
    """`services[ClubStore]` gives the node's one object of a class, and makes it when first asked.

    A `Store` is made from the database, and any other class from the services.
    """

    def __init__(self, settings: Settings, database: Database) -> None:
        self.settings, self.site, self.limits = settings, settings.site, settings.limits
        self.database, self.subscriber = database, Subscriber(database)
        self.node, self.metrics = new_node_id(), Metrics()
        self.languages = Languages(settings.language)
        self.blocked_words = BlockedWords(settings.blocked_words)
        self.players, self.races = PlayerStore(database), RaceStore(database)
        self.deals, self.heartbeats = DealStore(database), HeartbeatStore(database)
        self._made: dict[type, Any] = {}

    def __getitem__(self, kind: type[T]) -> T:
        if kind not in self._made:
            make = cast(Callable[[object], T], kind)
            self._made[kind] = make(self.database if issubclass(kind, Store) else self)
        return cast(T, self._made[kind])


class Service:
    """The base of a class that needs nothing but the node's services."""

    def __init__(self, services: Services) -> None:
        self._services = services


class Hook(Generic[P, T]):
    """A point at which code calls features that it does not import. Their order must not matter."""

    def __init__(self) -> None:
        self.functions: list[Callable[P, Awaitable[T]]] = []

    def add(self, function: Callable[P, Awaitable[T]]) -> Callable[P, Awaitable[T]]:
        self.functions.append(function)
        return function

    async def run(self, *arguments: P.args, **named: P.kwargs) -> list[T]:
        return [await function(*arguments, **named) for function in self.functions]


# Awaited before a node serves.
STARTING: Hook[[Services], None] = Hook()
# Each runs in a task of its own for as long as the node does, or returns if it has nothing to do.
BACKGROUND: Hook[[Services], None] = Hook()
# What meets each kind of deadline. It must put its deadline off, or remove it.
DEADLINES: dict[str, Callable[[Services, Deadline], Awaitable[None]]] = {}


def deadline(kind: str) -> Callable[[Callable[[Services, Deadline], Awaitable[None]]], None]:
    """Declares what meets a deadline that names the key `bp:{SHARD}:KIND:NAME`."""
    return lambda function: DEADLINES.update({kind: function})
