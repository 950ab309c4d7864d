"""Accepts a node's connections, routes their HTTP requests, and drains them when it stops."""

import asyncio
import logging
import socket
from collections.abc import Callable
from http import HTTPStatus

from websockets.frames import CloseCode
from websockets.http11 import Request

from basepyramid_server.node.api.session import Session
from basepyramid_server.node.http.proxies import Proxies
from basepyramid_server.node.http.responses import plain
from basepyramid_server.node.http.router import Router
from basepyramid_server.node.net import addresses
from basepyramid_server.node.net.rate_limits import AddressLimits
from basepyramid_server.node.net.websocket import WebSocket
from basepyramid_server.node.runtime.settings import Settings
from basepyramid_server.node.services import Services

DRAIN_POLL_S = 0.005

log = logging.getLogger(__name__)


class Listener:
    def __init__(
        self, settings: Settings, services: Services, is_healthy: Callable[[], bool]
    ) -> None:
        self.sessions: set[Session] = set()
        # Where other machines can reach this node, if they can.
        self.lan_address: str | None = None
        self._services, self._is_healthy = services, is_healthy
        self._router = Router(services, settings.allowed_origins)
        self._proxies = Proxies(settings.trusted_proxies)
        self._server: asyncio.Server | None = None
        self._sockets: set[WebSocket] = set()
        self._requests: set[asyncio.Task[None]] = set()
        self._draining = False

    async def listen(self, listener: socket.socket) -> None:
        max_unsent = int(self._services.limits.unsent_kib * 1024)
        self.lan_address = addresses.lan_address(*listener.getsockname()[:2])
        self._server = await asyncio.get_running_loop().create_server(
            lambda: WebSocket(self._take_request, self._sockets, max_unsent),
            sock=listener,
            backlog=addresses.BACKLOG,
        )

    def stop_listening(self) -> None:
        if self._server:
            self._server.close()

    def close_all(self) -> None:
        """Closes each open WebSocket with the code that tells its client to reconnect."""
        for client in list(self._sockets):
            if client.is_open:
                client.close(CloseCode.SERVICE_RESTART)

    async def drain(self) -> None:
        """Take no more, finish the requests in hand, and send each client elsewhere."""
        self._draining = True
        self.stop_listening()
        told: set[WebSocket] = set()
        while self._sockets or self._requests or self.sessions:
            for client in self._sockets - told:  # one may have been accepted a moment ago
                told.add(client)
                client.close(CloseCode.SERVICE_RESTART)
            await asyncio.sleep(DRAIN_POLL_S)

    def _take_request(self, client: WebSocket, request: Request) -> None:
        self._requests.add(task := asyncio.create_task(self._answer(client, request)))
        task.add_done_callback(self._requests.discard)

    async def _answer(self, client: WebSocket, request: Request) -> None:
        services = self._services
        try:
            address = AddressLimits(
                services.rate_limiter, self._proxies.client(client.peer, request)
            )
            full = len(self.sessions) >= services.limits.sockets
            response = await self._router.route(
                request, address, healthy=self._is_healthy(), full=full
            )
        except Exception:
            log.exception("An HTTP request failed.")
            response = plain(HTTPStatus.INTERNAL_SERVER_ERROR, "The server has a fault.")
        if response:
            client.respond(response)
        elif self._draining:
            client.respond(plain(HTTPStatus.SERVICE_UNAVAILABLE, "This server is stopping."))
        else:
            lan_address = self.lan_address if _is_local(client, request) else None
            client.accept(
                request, lambda: Session(client, services, address, lan_address, self.sessions)
            )


def _is_local(client: WebSocket, request: Request) -> bool:
    """Says whether a client is on this machine.

    Behind a proxy every peer is local, so this goes by the name that the client used as well.
    """
    named = "".join(request.headers.get_all("Host")).rpartition(":")[0].strip("[]")
    return addresses.is_loopback(client.peer) and addresses.is_loopback(named)
