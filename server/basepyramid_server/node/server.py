"""Starts and stops a node."""

import asyncio
import gc
import logging
import socket
from collections.abc import AsyncIterator, Coroutine
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from typing import Any

from basepyramid_server.failure import CannotStart
from basepyramid_server.node import migration
from basepyramid_server.node.league.time_zone import set_zone
from basepyramid_server.node.listener import Listener
from basepyramid_server.node.live.names import NameChanges
from basepyramid_server.node.net import addresses
from basepyramid_server.node.runtime.settings import Settings
from basepyramid_server.node.runtime.site_settings import WebhookSettings
from basepyramid_server.node.scheduler import Scheduler
from basepyramid_server.node.services import Services
from basepyramid_server.node.solving.deal_pools import keep_pools_full
from basepyramid_server.store import backup, keys, preflight
from basepyramid_server.store.builtin.process import builtin_redis
from basepyramid_server.store.database import Database, Unavailable

HEAD_COUNT_S = 3

log = logging.getLogger(__name__)


def tune_collector() -> None:
    """Makes garbage collection rare, in a process that is only a node.

    Every full collection walks all its sockets' objects.
    """
    gc.freeze()
    gc.set_threshold(20_000, 20, 20)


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
        await preflight.warn_of_risks(database, settings.min_replicas)
        database.servers.require_replicas(settings.min_replicas)
        node = Node(settings, database)
        await migration.migrate(node.services.store)
        if settings.metrics_port is not None:
            metrics = node.services.metrics
            stack.enter_context(metrics.served(settings.metrics_host, settings.metrics_port))
        stack.push_async_callback(node.stop)
        await node.start(listener)
        yield node


class Node:
    def __init__(self, settings: Settings, database: Database) -> None:
        self.services = Services(settings, database)
        self.host, self.port = settings.host, settings.port
        self._settings = settings
        self._listener = Listener(settings, self.services, self._is_healthy)
        self.scheduler = Scheduler(self.services, self._stop_serving)
        self._duties: list[asyncio.Task[None]] = []

    @property
    def lan_address(self) -> str | None:
        return self._listener.lan_address

    async def start(self, listener: socket.socket) -> None:
        feeds, deals = self.services.feeds, self.services.store.deals
        await self.scheduler.heartbeat()
        if self._settings.time_zone:
            await set_zone(self.services.store, self._settings.time_zone)
        self._take_on(self.services.subscriber.run())
        self._take_on(self.services.store.moves.run())
        self._take_on(self.services.solver.run())
        self._take_on(self.scheduler.answer_alarms())
        self._take_on(self.scheduler.poll())
        self._take_on(self.scheduler.send_heartbeats())
        sessions = self._listener.sessions
        show_names = self.services.tournament_feeds.show_names
        names = NameChanges(
            self.services.store, feeds, lambda: (s.connection for s in sessions), show_names
        )
        self.services.subscriber.follow(keys.NAMES, names)
        self.services.subscriber.follow(keys.PAUSE, self.services.database.pause)
        self._take_on(names.run())
        self._take_on(self._tell_head_count())
        self._take_on(self.services.happening.run())
        self._take_on(preflight.watch_memory(self.services.database))
        if guest_days := self._settings.guest_days:
            connected = self.services.player_channels.players
            self._take_on(self.services.accounts.keep_expiring_guests(guest_days, connected))
        if webhook := self._settings.site.webhook:
            self._send_webhooks(webhook)
        if self._settings.deal_pool:
            self._take_on(keep_pools_full(deals, self._settings.deal_pool))
        if self._settings.metrics_port is not None:
            metrics = self.services.metrics
            metrics.sockets.set_function(lambda: len(self._listener.sessions))
            metrics.rooms.set_function(lambda: len(feeds))
            metrics.races_running.set_function(self.services.store.rooms.count_racing)
            metrics.players.set_function(lambda: self.others_than(""))
            metrics.redis_up.set_function(lambda: self.scheduler.store_is_up)
            self._take_on(metrics.watch_loop())
            self._take_on(metrics.watch_pools(deals))
            self._take_on(metrics.watch_store(self.services.database))
        await self._listen(listener)
        log.info(
            "Serving.", extra={"node": self.services.node, "host": self.host, "port": self.port}
        )

    async def stop(self) -> None:
        log.info("Stopping.", extra={"sockets": len(self._listener.sessions)})
        await self._listener.drain()
        self.services.feeds.end_all()
        while running := [t for t in (*self._duties, *self.services.bots.tasks()) if t.cancel()]:
            await asyncio.wait(running, timeout=1)  # a library may swallow one cancellation
        with suppress(Unavailable):
            await self.services.store.heartbeats.sign_off(self.services.node)

    async def until_broken(self) -> None:
        """Returns only if one of the node's own loops has died, which is a bug."""
        await asyncio.wait(self._duties, return_when=asyncio.FIRST_COMPLETED)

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

    def _send_webhooks(self, webhook: WebhookSettings) -> None:
        from basepyramid_server.node.own_site.sender import Sender  # httpx is slow to import

        services = self.services
        language = services.languages.default
        sender = Sender(services.store, services.reports, webhook, services.metrics, language)
        self._take_on(sender.run())
        if "days" in webhook.topics:
            self._take_on(services.outbox.watch_days(services.daily.is_open))

    async def _tell_head_count(self) -> None:
        services = self.services
        while True:
            await asyncio.sleep(HEAD_COUNT_S)
            online, playing = len(services.player_channels.players()), services.feeds.count_racers()
            with suppress(Unavailable):
                await services.store.heartbeats.tell_head_count(services.node, online, playing)

    def _stop_serving(self) -> None:
        """Sends every client to look for another node, and forgets their rooms."""
        self._listener.close_all()
        self.services.feeds.end_all()

    def _is_healthy(self) -> bool:
        return self.scheduler.store_is_up and not any(duty.done() for duty in self._duties)

    def _take_on(self, duty: Coroutine[Any, Any, None]) -> None:
        def report(task: asyncio.Task[None]) -> None:
            if not task.cancelled():
                log.critical("A background loop has died.", exc_info=task.exception())

        self._duties.append(asyncio.create_task(duty))
        self._duties[-1].add_done_callback(report)

    async def _listen(self, listener: socket.socket) -> None:
        self.host, self.port = listener.getsockname()[:2]
        await self._listener.listen(listener)
