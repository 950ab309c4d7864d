"""Starting and stopping a node."""

import asyncio
import gc
import logging
import socket
from collections.abc import AsyncIterator, Coroutine
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from typing import Any
from weakref import WeakSet

from websockets.asyncio.server import Server, ServerConnection, serve
from websockets.frames import CloseCode
from websockets.http11 import Request, Response
from websockets.protocol import State

from basepyramid_protocol.codec import MAX_REQUEST_BYTES
from basepyramid_server.failure import CannotStart
from basepyramid_server.node import limits, network
from basepyramid_server.node.allowances import Address
from basepyramid_server.node.dealer import keep_pools_full
from basepyramid_server.node.http.proxies import Proxies
from basepyramid_server.node.http.router import Router
from basepyramid_server.node.services import Services
from basepyramid_server.node.session import Session
from basepyramid_server.node.settings import Settings
from basepyramid_server.node.timers import Timers
from basepyramid_server.store.builtin import builtin_redis
from basepyramid_server.store.database import Database, Unavailable

CLOSE_TIMEOUT_S = 2

log = logging.getLogger(__name__)


def tune_collector() -> None:
    """For a process that is only a node. Every full collection walks all its sockets' objects."""
    gc.freeze()
    gc.set_threshold(20_000, 20, 20)


@asynccontextmanager
async def running_node(
    settings: Settings, listener: socket.socket | None = None
) -> AsyncIterator["Node"]:
    """A node that serves for as long as the block lasts. Raises CannotStart."""
    async with AsyncExitStack() as stack:
        # The port first: it is the likeliest thing to fail, and the quickest.
        listener = stack.enter_context(listener or network.bind(settings.host, settings.port))
        url = settings.redis_url or await stack.enter_async_context(
            builtin_redis(settings.data_dir)
        )
        database = Database(url)
        stack.push_async_callback(database.close)
        await database.check()
        node = Node(settings, database)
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
        # Where other machines can reach this node, if they can.
        self.lan_address: str | None = None
        self._settings = settings
        self._router = Router(self.services, settings.allowed_origins)
        self._timers = Timers(self.services, self._oust)
        self._proxies = Proxies(settings.trusted_proxies)
        # Those still in their handshake too. Browsers open some ahead of need, and say nothing.
        self._sockets: WeakSet[ServerConnection] = WeakSet()
        self._sessions: set[Session] = set()
        self._servers: list[Server] = []
        self._duties: list[asyncio.Task[None]] = []

    async def start(self, listener: socket.socket) -> None:
        referee, feeds = self.services.referee, self.services.feeds
        await self._timers.roll_call()
        self._take_on(feeds.subscriber.run())
        self._take_on(referee.moves.run())
        self._take_on(self.services.analyst.run())
        self._take_on(self._timers.meet_deadlines())
        self._take_on(self._timers.answer_roll_calls())
        if self._settings.deal_pool:
            self._take_on(keep_pools_full(self.services.store.deals, self._settings.deal_pool))
        if self._settings.metrics_port is not None:
            metrics = self.services.metrics
            metrics.sockets.set_function(lambda: len(self._sessions))
            metrics.rooms.set_function(lambda: len(feeds))
            metrics.redis_up.set_function(lambda: self._timers.store_is_up)
            self._take_on(metrics.watch_loop())
        await self._listen(listener)
        log.info("Serving.", extra={"node": referee.node, "host": self.host, "port": self.port})

    async def stop(self) -> None:
        """Drain: take no more, finish the requests in hand, and send each client elsewhere."""
        log.info("Stopping.", extra={"sockets": len(self._sessions)})
        for server in self._servers:
            server.close(code=CloseCode.SERVICE_RESTART)
        for client in self._sockets:
            if (
                client.state is State.CONNECTING
                and not client.request
                and hasattr(client, "transport")
            ):
                client.transport.abort()
        for server in self._servers:
            await server.wait_closed()
        self.services.feeds.end_all()
        while running := [t for t in (*self._duties, *self.services.house.thoughts) if t.cancel()]:
            await asyncio.wait(running, timeout=1)  # a library may swallow one cancellation
        with suppress(Unavailable):
            await self.services.store.nodes.sign_off(self.services.referee.node)

    async def until_broken(self) -> None:
        """Returns only if one of the node's own loops has died, which is a bug."""
        await asyncio.wait(self._duties, return_when=asyncio.FIRST_COMPLETED)

    async def open_to_lan(self) -> None:
        """Listen on every address from now on, on the same port. Nobody is disconnected."""
        self._servers[-1].server.close()
        try:
            listener = network.bind(network.EVERY_ADDRESS[0], self.port)
        except CannotStart:
            await self._listen(network.bind(self.host, self.port))
            raise
        await self._listen(listener)

    def others_than(self, player: str) -> int:
        """How many other people are connected."""
        return len({session.player for session in self._sessions} - {player, None})

    def _oust(self, players: frozenset[str]) -> None:
        for session in self._sessions:
            if session.player in players:
                session.oust()

    def _connection(self, *arguments: Any, **options: Any) -> ServerConnection:
        self._sockets.add(client := ServerConnection(*arguments, **options))
        return client

    def _take_on(self, duty: Coroutine[Any, Any, None]) -> None:
        def report(task: asyncio.Task[None]) -> None:
            if not task.cancelled():
                log.critical("A background loop has died.", exc_info=task.exception())

        self._duties.append(asyncio.create_task(duty))
        self._duties[-1].add_done_callback(report)

    async def _listen(self, listener: socket.socket) -> None:
        self.host, self.port = listener.getsockname()[:2]
        self.lan_address = network.lan_address(self.host, self.port)
        server = await serve(
            self._handle,
            sock=listener,
            create_connection=self._connection,  # type: ignore[arg-type]
            backlog=1024,
            process_request=self._route,
            server_header=None,
            compression=None,
            max_size=MAX_REQUEST_BYTES,
            max_queue=limits.MAX_QUEUED_FRAMES,
            close_timeout=CLOSE_TIMEOUT_S,
        )
        self._servers.append(server)

    async def _route(self, client: ServerConnection, request: Request) -> Response | None:
        healthy = self._timers.store_is_up and not any(duty.done() for duty in self._duties)
        full = len(self._sessions) >= self._settings.limits.sockets
        return await self._router.route(request, self._address(client), healthy=healthy, full=full)

    def _address(self, client: ServerConnection) -> Address:
        assert client.request
        peer = str((client.remote_address or [""])[0])
        return Address(self.services.allowances, self._proxies.client(peer, client.request))

    async def _handle(self, client: ServerConnection) -> None:
        # Behind a proxy every peer is local, so go by the name that the client used as well.
        assert client.request
        named = "".join(client.request.headers.get_all("Host")).rpartition(":")[0].strip("[]")
        peer = (client.remote_address or [""])[0]
        is_local = network.is_loopback(peer) and network.is_loopback(named)
        session = Session(
            client, self.services, self._address(client), self.lan_address if is_local else None
        )
        self._sessions.add(session)
        try:
            await session.run()
        finally:
            self._sessions.discard(session)
