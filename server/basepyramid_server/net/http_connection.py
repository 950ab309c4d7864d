"""Speaks HTTP/1.1 on one TCP connection, until it closes or becomes a WebSocket. h11 reads it.

Every request gets a response, however bad it is: a proxy takes a server that hangs up for dead.
"""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from email.utils import formatdate
from http import HTTPStatus
from typing import Protocol, cast
from urllib.parse import urlsplit

import h11
from websockets.datastructures import Headers
from websockets.exceptions import InvalidHeader
from websockets.http11 import Request, Response

from basepyramid_server.net.traffic import TrafficShare

REQUEST_S = 10  # to take the last response, and send the whole of the next request
# Longer than proxies keep an idle connection, so none sends a request just as the node closes it.
PROXY_IDLE_S = 620
CLOSE_S = 2
MAX_HEAD_BYTES = 32 * 1024
# A longer body than these ends the connection.
MAX_BODY_BYTES, MAX_BODY_PIECES = 64 * 1024, 64
PATHS_WITH_BODIES = ("/api/", "/identity/")  # any other's body is skipped
# What these take from a share of traffic.
CONNECTION_COST, HTTP_REQUEST_COST, BAD_REQUEST_COST = 1, 2, 30
BYTES_A_UNIT, HEADERS_A_UNIT = 1024, 32
_ASKS_TO_UPGRADE = h11.MIGHT_SWITCH_PROTOCOL  # type: ignore[attr-defined]  # it is documented


class HttpRequest(Request):
    body: bytes | None = b""  # None if it was over the limit


class RequestHandler(Protocol):
    def opened(self, client: "HttpConnection") -> TrafficShare | None:
        """Gives the share of the connection's peer, or None if it has too many connections."""

    def on_request(self, client: "HttpConnection", request: HttpRequest, cost: int) -> None:
        """Must lead to one call of `respond` or `upgrade`."""

    def error_response(self, status: HTTPStatus, words: str) -> Response: ...

    def closed(self, client: "HttpConnection") -> None:
        """Is called once, when the connection has closed or become a WebSocket."""


class HttpConnection(asyncio.Protocol):
    """Serves requests in order. It reads no further while one is unanswered or unsent."""

    def __init__(self, handler: RequestHandler) -> None:
        self.peer = ""
        self.is_proxy = False  # the handler sets it
        self._is_resting = False  # a proxy's, between requests
        self._handler = handler
        self._http = h11.Connection(h11.SERVER, MAX_HEAD_BYTES)
        self._request: HttpRequest | None = None
        self._body_bytes = self._body_pieces = 0
        self._is_answering = self._is_last = self._is_lingering = self._is_backed_up = False
        self._has_ended = False  # the client will send no more
        self._timer: asyncio.TimerHandle | None = None

    def respond(self, response: Response) -> None:
        if self._transport.is_closing():
            return
        http, request = self._http, self._request
        self._is_answering, self._request = False, None
        goes_on = not self._is_last and (
            http.their_state is h11.DONE
            or (http.their_state is _ASKS_TO_UPGRADE and _wants_more(request))
        )
        status = HTTPStatus(response.status_code)
        # `Headers` has checked each value, so h11 need not write them, which is slow.
        lines = [f"HTTP/1.1 {status:d} {status.phrase}", f"Date: {formatdate(usegmt=True)}"]
        lines += [f"{name}: {held}" for name, held in response.headers.raw_items()]
        lines.append("\r\n" if goes_on else "Connection: close\r\n\r\n")
        has_body = status != HTTPStatus.NOT_MODIFIED and not (request and request.method == "HEAD")
        head = "\r\n".join(lines).encode("latin-1")
        self._transport.write(head + response.body if has_body else head)
        if goes_on:
            self._http = h11.Connection(h11.SERVER, MAX_HEAD_BYTES)
            unread, has_ended = http.trailing_data
            if unread:
                self._http.receive_data(unread)
            if has_ended:
                self._http.receive_data(b"")
            self._after(REQUEST_S, self._time_out)
            asyncio.get_running_loop().call_soon(self._read_in_turn)
        else:
            self._linger()

    def upgrade(self, response: Response, successor: asyncio.Protocol) -> bool:
        """Sends a 101 and hands the socket over. Gives False if the client has spoilt that."""
        transport = self._transport
        if transport.is_closing():
            return False
        if self._http.their_state in (h11.SEND_BODY, h11.MUST_CLOSE) or any(
            self._http.trailing_data
        ):
            self._refuse(HTTPStatus.BAD_REQUEST, "Send nothing until the handshake is answered.")
            return False
        transport.write(response.serialize())
        self.connection_lost(None)
        transport.set_protocol(successor)
        successor.connection_made(transport)
        transport.resume_reading()
        return True

    def close(self) -> None:
        """Closes the connection, after the response to any request that has arrived."""
        self._is_last = True
        if not (self._is_answering or self._is_lingering):
            self._after(CLOSE_S, self._transport.abort)
            self._transport.close()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self.peer = str((transport.get_extra_info("peername") or [""])[0])
        if (share := self._handler.opened(self)) is None:
            self._has_ended = True  # so that it holds no file while it lingers
            self._refuse(HTTPStatus.TOO_MANY_REQUESTS, "Too many connections from your address.")
            return
        self._share = share
        share.credit -= CONNECTION_COST
        self._after(REQUEST_S, self._time_out)

    def data_received(self, data: bytes) -> None:
        self._share.credit -= len(data) // BYTES_A_UNIT
        if self._is_resting:
            self._after(REQUEST_S, self._time_out)
        if not self._is_lingering:
            self._http.receive_data(data)
        self._transport.pause_reading()
        self._read_in_turn()

    def eof_received(self) -> bool:
        """Keeps the connection open, as a client that has sent all may still be listening."""
        self._has_ended = True
        if self._is_lingering:
            return False
        self._http.receive_data(b"")
        self._read()
        return True

    def pause_writing(self) -> None:
        self._is_backed_up = True

    def resume_writing(self) -> None:
        self._is_backed_up = False
        asyncio.get_running_loop().call_soon(self._read_in_turn)

    def connection_lost(self, error: Exception | None) -> None:
        if self._timer:
            self._timer.cancel()
        self._handler.closed(self)

    def _read_in_turn(self) -> None:
        if self._share.is_spent():
            self._share.wait(self._read)
        else:
            self._read()

    def _read(self) -> None:
        transport = self._transport
        if self._is_answering or transport.is_closing() or transport.get_protocol() is not self:
            return
        if self._is_lingering:
            self._share.credit -= 1
            transport.resume_reading()
        elif not self._is_backed_up:
            try:
                self._read_events()
            except (h11.RemoteProtocolError, InvalidHeader, ValueError) as error:
                self._share.credit -= BAD_REQUEST_COST
                is_long = getattr(error, "error_status_hint", 0) == 431
                status = HTTPStatus(431) if is_long else HTTPStatus.BAD_REQUEST
                self._refuse(
                    status, "That request is too long." if is_long else "That is not HTTP."
                )

    def _read_events(self) -> None:
        while True:
            event = self._http.next_event()
            if isinstance(event, h11.Request):
                self._body_bytes = self._body_pieces = 0
                # The method first, as it shapes the response even if the rest is unreadable.
                self._request = request = HttpRequest("", Headers(), event.method.decode())
                request.path = _origin_form(event.target.decode())
                request.protocol = f"HTTP/{event.http_version.decode()}"
                for name, held in event.headers:
                    request.headers[name.decode()] = held.decode("latin-1")
                if self._http.they_are_waiting_for_100_continue:
                    if not request.path.startswith(PATHS_WITH_BODIES):
                        break
                    go_on = h11.InformationalResponse(status_code=100, headers=[])
                    self._transport.write(self._http.send(go_on))
            elif isinstance(event, h11.Data):
                reading = cast(HttpRequest, self._request)
                self._body_bytes += len(event.data)
                self._body_pieces += 1
                if self._body_bytes > MAX_BODY_BYTES or self._body_pieces > MAX_BODY_PIECES:
                    reading.body = None
                    break
                if reading.path.startswith(PATHS_WITH_BODIES):
                    reading.body = (reading.body or b"") + event.data
            elif isinstance(event, h11.EndOfMessage):
                break
            elif isinstance(event, h11.ConnectionClosed):
                self.close()
                return
            else:
                if self._request or self._http.trailing_data[0]:
                    self._share.credit -= 1  # for a read that brought only part of a request
                self._transport.resume_reading()
                return
        assert self._request and self._timer
        self._timer.cancel()
        self._is_answering = True
        headers = len(list(self._request.headers.raw_items()))
        cost = HTTP_REQUEST_COST + self._body_pieces + headers // HEADERS_A_UNIT
        self._handler.on_request(self, self._request, cost)

    def _refuse(self, status: HTTPStatus, words: str) -> None:
        self._is_last = True
        self.respond(self._handler.error_response(status, words))

    def _time_out(self) -> None:
        if self._is_backed_up:
            self._transport.abort()
        elif self._request or self._http.trailing_data[0]:
            self._refuse(HTTPStatus.REQUEST_TIMEOUT, "That request took too long to arrive.")
        elif self.is_proxy:
            self._after(PROXY_IDLE_S, self.close)
            self._is_resting = True
        else:
            self.close()

    def _linger(self) -> None:
        """Ends the connection gently. Closing it with input unread could destroy the response."""
        self._is_lingering = True
        self._after(REQUEST_S if self._is_backed_up else CLOSE_S, self._transport.abort)
        if self._has_ended:
            self._transport.close()
        elif not self._transport.is_closing():
            with suppress(OSError):
                self._transport.write_eof()
            self._transport.resume_reading()

    def _after(self, seconds: float, then: Callable[[], None]) -> None:
        """Replaces the connection's one timer."""
        self._is_resting = False
        if self._timer:
            self._timer.cancel()
        self._timer = asyncio.get_running_loop().call_later(seconds, then)


def _wants_more(request: Request | None) -> bool:
    """Says whether a client whose upgrade has been passed over will send more requests."""
    if request is None or request.protocol != "HTTP/1.1":
        return False
    return "close" not in ",".join(request.headers.get_all("Connection")).lower()


def _origin_form(target: str) -> str:
    """Gives the path and query of a target, which a client may have written as a whole URL."""
    if not target.lower().startswith(("http://", "https://")):
        return target
    parts = urlsplit(target)
    return f"{parts.path or '/'}?{parts.query}".removesuffix("?")
