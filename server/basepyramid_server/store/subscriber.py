"""Follows channels, on one pub/sub connection to each primary that is replaced if it drops."""

import asyncio
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Protocol

from basepyramid_server.store.database import Database
from basepyramid_server.store.driver.multiplexer import Multiplexer
from basepyramid_server.store.driver.resp import RespConnection, packed
from basepyramid_server.store.driver.topology import FAILURES, TIMEOUT_S

RETRY_S = 0.2


class ChannelListener(Protocol):
    def on_subscribed(self) -> None:
        """Is called when events begin to flow. Any before then may have been missed."""

    def on_event(self, event: bytes) -> None: ...


class _Replaced(Exception):
    """Ends the subscriptions on a server that is no longer a primary."""


class _Subscriptions:
    """The channels that are followed on one connection."""

    def __init__(self, needs_replicas: Callable[[], bool]) -> None:
        self.line = RespConnection(self._hear)
        self.listeners: dict[bytes, ChannelListener] = {}
        self._heard = False
        self._leaving: Counter[bytes] = Counter()
        self._needs_replicas = needs_replicas
        # Events that replicas may not have yet. Each waits only until a call times out.
        self._held: list[tuple[bytes, bytes]] = []
        self._has_held = asyncio.Event()

    def add(self, channel: bytes, listener: ChannelListener) -> None:
        self.listeners[channel] = listener
        self.line.write(packed([("SSUBSCRIBE", channel)]))

    def discard(self, channel: bytes) -> None:
        if self.listeners.pop(channel, None):
            self._leaving[channel] += 1
            self.line.write(packed([("SUNSUBSCRIBE", channel)]))

    async def watch(self) -> None:
        """Pings Redis, and raises if it falls silent. A timer for each message would cost more."""
        while True:
            self._heard = False
            self.line.write(packed([("PING", b"")]))
            await asyncio.sleep(TIMEOUT_S)
            if not self._heard:
                raise TimeoutError

    async def release_when_replicated(self, line: Multiplexer) -> None:
        """Passes events on once replicas have the writes that made them, and raises if they do not.

        Redis publishes a move before any replica has it. The line is never opened again, so it
        cannot reach a server that has restarted without those writes.
        """
        try:
            while await self._has_held.wait():
                self._has_held.clear()
                count = len(self._held)
                await line.send([], urgent=True)
                held, self._held = self._held[:count], self._held[count:]
                for channel, event in held:
                    if listener := self.listeners.get(channel):
                        listener.on_event(event)
        finally:
            line.close()

    def _hear(self, reply: Any) -> None:
        self._heard = True
        if not isinstance(reply, list):
            if isinstance(reply, Exception):
                raise reply
        elif reply[0] == b"smessage":
            if self._held or self._needs_replicas():  # none may pass one that is held
                self._held.append((reply[1], reply[2]))
                self._has_held.set()
            elif listener := self.listeners.get(reply[1]):
                listener.on_event(reply[2])
        elif reply[0] == b"ssubscribe":
            if listener := self.listeners.get(reply[1]):
                listener.on_subscribed()
        elif reply[0] == b"sunsubscribe":
            if not self._leaving[channel := reply[1]]:  # unasked: its slot has moved elsewhere
                raise ConnectionError
            self._leaving[channel] -= 1
            if not self._leaving[channel]:
                del self._leaving[channel]


class Subscriber:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._by_owner: dict[str, _Subscriptions] = {}
        self._unserved: asyncio.Queue[str] = asyncio.Queue()

    def follow(self, channel: str, listener: ChannelListener) -> None:
        self._place(channel.encode(), listener)

    def unfollow(self, channel: str) -> None:
        for subscriptions in self._by_owner.values():
            subscriptions.discard(channel.encode())

    async def run(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            while True:
                tasks.create_task(self._serve(await self._unserved.get()))

    def _place(self, channel: bytes, listener: ChannelListener) -> None:
        servers = self._database.servers
        owner = servers.owner(channel)
        if owner not in self._by_owner:
            self._by_owner[owner] = _Subscriptions(lambda: servers.replicas_of(owner).wanted != 0)
            self._unserved.put_nowait(owner)
        self._by_owner[owner].add(channel, listener)

    async def _serve(self, owner: str) -> None:
        """Serves one server's channels until it fails, and then moves them to their new owners."""
        servers, subscriptions = self._database.servers, self._by_owner[owner]
        try:
            # A bare connection, because redis-py's PubSub reconnects behind its caller's back.
            connection = servers.connection_to(owner)
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(subscriptions.line.run(connection))
                tasks.create_task(subscriptions.watch())
                if servers.min_replicas != 0:
                    line = servers.new_line(owner)
                    tasks.create_task(subscriptions.release_when_replicated(line))
                await servers.until_replaced(owner)
                raise _Replaced
        except* _Replaced:
            pass
        except* FAILURES as failures:
            self._database.errors.note(failures.exceptions[0])
        await asyncio.sleep(RETRY_S)
        with suppress(*FAILURES):
            async with asyncio.timeout(TIMEOUT_S):
                await servers.locate()
        for channel, listener in self._by_owner.pop(owner).listeners.items():
            self._place(channel, listener)
