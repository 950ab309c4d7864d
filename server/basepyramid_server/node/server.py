"""Starts and stops a node."""

import asyncio
import logging
import socket
from collections.abc import AsyncIterator, Awaitable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from typing import Any

from basepyramid_server.failure import CannotStart
from basepyramid_server.features.moderation.server_log import Warnings
from basepyramid_server.net import addresses
from basepyramid_server.node import migration
from basepyramid_server.node.features import services_with_features
from basepyramid_server.node.listener import Listener
from basepyramid_server.node.scheduler import Scheduler
from basepyramid_server.rooms.bots import BotRunner
from basepyramid_server.rooms.registry import FeedRegistry
from basepyramid_server.rooms.renames import NameChanges
from basepyramid_server.rooms.store import RoomStore
from basepyramid_server.runtime.services import BACKGROUND, STARTING
from basepyramid_server.runtime.settings import Settings
from basepyramid_server.solving.deal_pools import keep_pools_full
from basepyramid_server.store import backup, keys, preflight
from basepyramid_server.store.builtin.process import builtin_redis
from basepyramid_server.store.database import Database, Unavailable

log = logging.getLogger(__name__)


@asynccontextmanager
async def running_node(
    settings: Settings, listener: socket.socket | None = None
) -> AsyncIterator["Node"]:
    """Runs a node for as long as the block lasts. Raises CannotStart."""
    async with AsyncExitStack() as stack:
        # The port first: it is the likeliest thing to fail, and the quickest.
        listener = stack.enter_context(listener or addresses.bind(settings.host, settings.port))
        url = settings.redis_url or await stack.enter_async_context(
            builtin_redis(settings.data_dir)
        )
        database = Database(url)
        stack.push_async_callback(database.close)
        await database.check()
        await preflight.check_abilities(database, settings.min_replicas)
        await backup.check_not_restoring(database)
        node = Node(settings, database)
        stack.enter_context(node.services[Warnings].listening())
        await preflight.warn_of_risks(database, settings.min_replicas)
        database.servers.require_replicas(settings.min_replicas)
        await migration.migrate(node.services)
        if settings.metrics_port is not None:
            metrics = node.services.metrics
            stack.enter_context(metrics.served(settings.metrics_host, settings.metrics_port))
        stack.push_async_callback(node.stop)
        await node.start(listener)
        yield node


class Node:
    def __init__(self, settings: Settings, database: Database) -> None:
        self.services = services_with_features(settings, database)
        self.host, self.port = settings.host, settings.port
        self._listener = Listener(self.services, self._is_healthy)
        self.scheduler = Scheduler(self.services, self._stop_serving)
        self._loops: list[asyncio.Future[Any]] = []
        self._is_broken = asyncio.Event()

    @property
    def lan_address(self) -> str | None:
        return self._listener.lan_address

    def count_sockets(self) -> int:
        return len(self._listener.sessions)

    async def start(self, listener: socket.socket) -> None:
        services, sessions = self.services, self._listener.sessions
        await self.scheduler.heartbeat()
        await STARTING.run(services)
        names = NameChanges(services, lambda: (session.connection for session in sessions))
        services.subscriber.follow(keys.NAMES, names)
        services.subscriber.follow(keys.PAUSE, services.database.pause)
        self._start_in_background(
            services.subscriber.run(),
            self.scheduler.answer_alarms(),
            self.scheduler.poll(),
            self.scheduler.send_heartbeats(),
            names.run(),
            preflight.watch_memory(services.database),
            *(work(services) for work in BACKGROUND.functions),
        )
        if services.settings.deal_pool:
            self._start_in_background(keep_pools_full(services))
        if services.settings.metrics_port is not None:
            metrics = self.services.metrics
            metrics.sockets.set_function(self.count_sockets)
            metrics.rooms.set_function(lambda: len(services[FeedRegistry]))
            metrics.races_running.set_function(self.services[RoomStore].count_racing)
            metrics.players.set_function(lambda: self.others_than(""))
            metrics.redis_up.set_function(lambda: self.scheduler.store_is_up)
            watching = metrics.watch_pools(services.deals), metrics.watch_store(services.database)
            self._start_in_background(metrics.watch_loop(), *watching)
        await self._listen(listener)
        log.info("Serving.", extra={"node": services.node, "host": self.host, "port": self.port})

    async def stop(self) -> None:
        log.info("Stopping.", extra={"sockets": self.count_sockets()})
        await self._listener.drain()
        self.services[FeedRegistry].end_all()
        bots = self.services[BotRunner]
        while running := [task for task in (*self._loops, *bots.tasks()) if task.cancel()]:
            await asyncio.wait(running, timeout=1)  # a library may swallow one cancellation
        with suppress(Unavailable):
            await self.services.heartbeats.sign_off(self.services.node)

    async def until_broken(self) -> None:
        """Returns only if one of the node's own loops has died, which is a bug."""
        await self._is_broken.wait()

    async def open_to_lan(self) -> None:
        """Listen on every address from now on, on the same port. Nobody is disconnected."""
        self._listener.stop_listening()
        try:
            listener = addresses.bind(addresses.EVERY_ADDRESS[0], self.port)
        except CannotStart:
            await self._listen(addresses.bind(self.host, self.port))
            raise
        await self._listen(listener)

    def others_than(self, player: str) -> int:
        """Gives how many other people are connected."""
        sessions = list(self._listener.sessions)  # a copy, as the metrics' thread calls this too
        return len({session.player for session in sessions} - {player, None})

    def _stop_serving(self) -> None:
        """Sends every client to look for another node, and forgets their rooms."""
        self._listener.close_all()
        self.services[FeedRegistry].end_all()

    def _is_healthy(self) -> bool:
        return self.scheduler.store_is_up and not self._is_broken.is_set()

    def _start_in_background(self, *loops: Awaitable[None]) -> None:
        def report(task: asyncio.Future[None]) -> None:
            if not task.cancelled() and task.exception():
                log.critical("A background loop has died.", exc_info=task.exception())
                self._is_broken.set()

        for loop in loops:
            self._loops.append(asyncio.ensure_future(loop))
            self._loops[-1].add_done_callback(report)

    async def _listen(self, listener: socket.socket) -> None:
        self.host, self.port = listener.getsockname()[:2]
        await self._listener.listen(listener)
