"""Starting and stopping a node."""

import asyncio
import logging
import socket
from collections.abc import AsyncIterator, Coroutine
from contextlib import AsyncExitStack, asynccontextmanager
from typing import Any

from websockets.asyncio.server import Server, ServerConnection, serve
from websockets.http11 import Request, Response

from basepyramid_protocol.codec import MAX_REQUEST_BYTES
from basepyramid_server.failure import CannotStart
from basepyramid_server.node import limits, network
from basepyramid_server.node.dealer import keep_pool_full
from basepyramid_server.node.http.router import Router
from basepyramid_server.node.services import Services
from basepyramid_server.node.session import Session
from basepyramid_server.node.settings import Settings
from basepyramid_server.node.timers import Timers
from basepyramid_server.store.builtin import builtin_redis
from basepyramid_server.store.database import Database

CLOSE_TIMEOUT_S = 2

log = logging.getLogger(__name__)


@asynccontextmanager
async def running_node(settings: Settings) -> AsyncIterator["Node"]:
    """A node that serves for as long as the block lasts. Raises CannotStart."""
    async with AsyncExitStack() as stack:
        # The port first: it is the likeliest thing to fail, and the quickest.
        listener = stack.enter_context(network.bind(settings.host, settings.port))
        url = settings.redis_url or await stack.enter_async_context(
            builtin_redis(settings.data_dir)
        )
        database = Database(url)
        stack.push_async_callback(database.close)
        await database.check()
        node = Node(settings, database)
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
        self._timers = Timers(self.services)
        self._sessions: set[Session] = set()
        self._servers: list[Server] = []
        self._duties: list[asyncio.Task[None]] = []

    async def start(self, listener: socket.socket) -> None:
        referee, feeds = self.services.referee, self.services.feeds
        await self._timers.roll_call()
        self._take_on(feeds.subscriber.run())
        self._take_on(referee.moves.run())
        self._take_on(self._timers.meet_deadlines())
        self._take_on(self._timers.answer_roll_calls())
        if self._settings.deal_pool:
            self._take_on(keep_pool_full(self.services.store.deals, self._settings.deal_pool))
        await self._listen(listener)

    async def stop(self) -> None:
        for server in self._servers:
            server.close()
        for server in self._servers:
            await server.wait_closed()
        self.services.feeds.end_all()
        for duty in self._duties:
            duty.cancel()
        await asyncio.gather(*self._duties, return_exceptions=True)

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

    def _take_on(self, duty: Coroutine[Any, Any, None]) -> None:
        def report(task: asyncio.Task[None]) -> None:
            if not task.cancelled():
                log.critical("A background loop has died.", exc_info=task.exception())

        self._duties.append(asyncio.create_task(duty))
        self._duties[-1].add_done_callback(report)

    async def _listen(self, listener: socket.socket) -> None:
        self.host, self.port = listener.getsockname()[:2]
        if not network.is_loopback(self.host):
            host = network.lan_host() if self.host in network.EVERY_ADDRESS else self.host
            self.lan_address = network.host_and_port(host, self.port)
        server = await serve(
            self._handle,
            sock=listener,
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
        full = len(self._sessions) >= limits.MAX_CONNECTIONS
        return await self._router.route(request, self._address(client), healthy=healthy, full=full)

    def _address(self, client: ServerConnection) -> limits.Address:
        return limits.Address(self.services.rates, str((client.remote_address or [""])[0]))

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
