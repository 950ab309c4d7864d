"""Accepts a node's connections, routes their HTTP requests, and drains them when it stops."""

import asyncio
import logging
import socket
from collections.abc import Callable
from http import HTTPStatus

from aiohttp.web import BaseRequest, Response
from websockets.frames import CloseCode

from basepyramid_server.features.own_site.back_end import bears_key
from basepyramid_server.net import addresses
from basepyramid_server.net.http_connection import HttpConnection
from basepyramid_server.net.origins import host_of
from basepyramid_server.net.rate_limits import AddressLimits, RateLimiter
from basepyramid_server.net.responses import plain
from basepyramid_server.net.traffic import RUSH, PacedShare, TrafficShare
from basepyramid_server.net.websocket import WebSocket
from basepyramid_server.node.http.proxies import Proxies
from basepyramid_server.node.http.router import Router
from basepyramid_server.node.session import Session
from basepyramid_server.runtime.services import Services

DRAIN_POLL_S = 0.005

log = logging.getLogger(__name__)


class Listener:
    def __init__(self, services: Services, is_healthy: Callable[[], bool]) -> None:
        self.sessions: set[Session] = set()
        # Where other machines can reach this node, if they can.
        self.lan_address: str | None = None
        self._services, self._is_healthy = services, is_healthy
        self._router = Router(services)
        self._proxies = Proxies(services.settings.trusted_proxies)
        self._server: asyncio.Server | None = None
        # With the limits that each counts against. A trusted proxy's count against none.
        self._http_connections: dict[HttpConnection, AddressLimits | None] = {}
        self._sockets: set[WebSocket] = set()
        self._requests: set[object] = set()  # their tasks, which can outlast their connections
        # A rush of requests is answered a few at a time, so that moves go first.
        self._turns = PacedShare(RUSH)
        self._draining = False

    async def listen(self, listener: socket.socket) -> None:
        self.lan_address = addresses.lan_address(*listener.getsockname()[:2])
        self._server = await asyncio.get_running_loop().create_server(
            lambda: HttpConnection(self), sock=listener, backlog=addresses.BACKLOG
        )

    def stop_listening(self) -> None:
        if self._server:
            self._server.close()

    def close_all(self) -> None:
        """Closes each open WebSocket with the code that tells its client to reconnect."""
        for client in list(self._sockets):
            client.close(CloseCode.SERVICE_RESTART)

    async def drain(self) -> None:
        """Takes no more, finishes the requests in hand, and sends each client elsewhere."""
        self._draining = True
        self.stop_listening()
        self.close_all()
        told: set[HttpConnection] = set()
        while self._http_connections or self._sockets or self._requests or self.sessions:
            for client in self._http_connections.keys() - told:  # one may be only just accepted
                told.add(client)
                client.close_when_answered()
            await asyncio.sleep(DRAIN_POLL_S)

    def opened(self, client: HttpConnection) -> TrafficShare | None:
        if self._proxies.is_trusted(client.peer):
            self._http_connections[client], client.is_proxy = None, True
            return TrafficShare.unlimited()
        address = AddressLimits(self._services[RateLimiter], self._proxies.client(client.peer))
        self._http_connections[client] = address
        return address.traffic() if address.opened_http() else None

    def closed(self, client: HttpConnection) -> None:
        if address := self._http_connections.pop(client, None):
            address.closed_http()

    async def answer(self, client: HttpConnection, request: BaseRequest, cost: int) -> Response:
        services, limit = self._services, self._services.limits.sockets
        self._requests.add(asyncio.current_task())
        try:
            hops = request.headers.getall("X-Forwarded-For", [])
            sender = self._proxies.client(client.peer, hops)
            address = AddressLimits(services[RateLimiter], sender)
            # Nothing that others at its address send may use up the back end's share.
            is_back_end = bears_key(request, services.site)
            share = TrafficShare.unlimited() if is_back_end else address.traffic()
            refusal = await self._wait_for_turn(share, cost)
            state = {"healthy": self._is_healthy(), "full": len(self.sessions) >= limit}
            response = refusal or await self._router.route(request, address, **state)
            return response or self._shake_hands(client, request, address)
        except Exception:
            log.exception("An HTTP request failed.")
            return plain(HTTPStatus.INTERNAL_SERVER_ERROR, "The server has a fault.")
        finally:
            self._requests.discard(asyncio.current_task())

    def _shake_hands(
        self, client: HttpConnection, request: BaseRequest, address: AddressLimits
    ) -> Response:
        if self._draining:
            return plain(HTTPStatus.SERVICE_UNAVAILABLE, "This server is stopping.")
        services = self._services
        websocket = WebSocket(self._sockets, address.frames(), services.limits.unsent_kib * 1024)
        answer = websocket.answer_handshake(request)
        if answer.status_code != HTTPStatus.SWITCHING_PROTOCOLS:
            response = plain(HTTPStatus(answer.status_code), answer.body.decode().strip())
            told = answer.headers
            response.headers.update(
                {name: told[name] for name in ("Allow", "Upgrade") if name in told}
            )
            return response
        if request.body_exists or not client.upgrade(answer.serialize(), websocket):
            client.close_when_answered()
            return plain(HTTPStatus.BAD_REQUEST, "Send nothing until the handshake is answered.")
        needs_lan = _is_local(client, request) and not services.site.public_url
        lan_address = self.lan_address if needs_lan else None
        websocket.serve(Session(websocket, services, address, lan_address, self.sessions))
        return Response()

    async def _wait_for_turn(self, share: TrafficShare, cost: int) -> Response | None:
        """Charges a request to its address's share, or gives a refusal if that takes too long."""
        if not await share.pay(cost):
            return plain(HTTPStatus.TOO_MANY_REQUESTS, "Too much traffic from your address.")
        await self._turns.turn()
        self._turns.credit -= cost
        return None


def _is_local(client: HttpConnection, request: BaseRequest) -> bool:
    """Says whether a client is on this machine.

    Behind a proxy every peer is local, so this goes by the name that the client used as well.
    """
    named = host_of(request).rpartition(":")[0].strip("[]")
    return addresses.is_loopback(client.peer) and addresses.is_loopback(named)
