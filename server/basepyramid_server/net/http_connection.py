"""One TCP connection, until it closes or becomes a WebSocket.

aiohttp speaks the HTTP. This adds the limits on time, size and traffic. Every request gets a
response, however bad it is: a proxy takes a server that hangs up for dead.
"""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from email.utils import formatdate
from http import HTTPStatus
from itertools import chain
from typing import Any, Protocol, cast

from aiohttp import StreamReader, web
from aiohttp.http_exceptions import HttpProcessingError, LineTooLong
from aiohttp.http_parser import RawRequestMessage

from basepyramid_protocol import Code
from basepyramid_server.net.responses import HttpRefusal, plain
from basepyramid_server.net.traffic import TrafficShare

REQUEST_S = 10  # to take the last response, and send the next request's headers
BODY_S = 10
# Longer than proxies keep an idle connection, so none sends a request just as the node closes it.
PROXY_IDLE_S = 620
CLOSE_S = 2
MAX_HEAD_BYTES, MAX_BODY_BYTES = 32 * 1024, 64 * 1024
# aiohttp stops parsing a body once this much is unread, or a sixteenth as many chunks.
BODY_BUFFER_BYTES = 1024
# What these take from a share of traffic.
CONNECTION_COST, HTTP_REQUEST_COST, BAD_REQUEST_COST = 1, 2, 30
BYTES_A_UNIT, HEADERS_A_UNIT = 1024, 32
_TOO_LONG = HTTPStatus.REQUEST_HEADER_FIELDS_TOO_LARGE, "That request is too long."
_TOO_SLOW = HTTPStatus.REQUEST_TIMEOUT, "That request took too long to arrive."
_NOT_HTTP = HTTPStatus.BAD_REQUEST, "That is not HTTP."


class Owner(Protocol):
    def opened(self, client: "HttpConnection") -> TrafficShare | None:
        """Gives the share of the connection's peer, or None if it has too many connections."""

    async def answer(
        self, client: "HttpConnection", request: web.BaseRequest, cost: int
    ) -> web.Response:
        """Gives a request's response, which is not sent if it has called `upgrade`."""

    def closed(self, client: "HttpConnection") -> None:
        """Is called when the connection has closed or become a WebSocket."""


class HttpConnection(web.RequestHandler):
    """It reads some of aiohttp's private attributes, so that library's major version is capped."""

    def __init__(self, owner: Owner) -> None:
        super().__init__(
            web.Server(self._serve, request_factory=self._begin),
            loop=asyncio.get_running_loop(),
            access_log=None,  # type: ignore[arg-type]  # as its docs allow
            auto_decompress=False,
            tcp_keepalive=False,
            max_line_size=MAX_HEAD_BYTES,
            max_field_size=MAX_HEAD_BYTES,
            read_bufsize=BODY_BUFFER_BYTES,
        )
        self.peer = ""
        self.is_proxy = False  # the owner sets it
        self.share = TrafficShare.unlimited()
        self._owner = owner
        self._head_bytes = 0  # of a request that has not all come
        self._body: StreamReader | None = None  # of the latest request to be begun
        self._is_answering = self._is_last = False
        self._has_ended = False  # the client will send no more
        self._timer: asyncio.TimerHandle | None = None

    def upgrade(self, answer: bytes, successor: asyncio.Protocol) -> bool:
        """Sends a 101 and hands the socket over. Gives False if the client has spoilt that."""
        if self._socket.is_closing() or self._has_ended or self._message_tail:
            return False
        self._socket.write(answer)
        self.transport = None  # or aiohttp would close it
        self.connection_lost(None)
        self._socket.set_protocol(successor)
        successor.connection_made(self._socket)
        self._socket.resume_reading()
        return True

    def close_when_answered(self) -> None:
        self._is_last = True
        if self._is_idle():
            self._after(CLOSE_S, self._socket.abort)
            self._socket.close()
        elif self._body and not self._body.is_eof():  # or it could hold up a node that is stopping
            self._loop.call_later(CLOSE_S, self._body.set_exception, TimeoutError())

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        self._socket = cast(asyncio.Transport, transport)
        self.peer = str((transport.get_extra_info("peername") or [""])[0])
        if share := self._owner.opened(self):
            self.share = share
            share.credit -= CONNECTION_COST
            self._after(REQUEST_S, self._time_out)
        else:
            self._has_ended = True  # so that it holds no file while it lingers
            self._refuse(HTTPStatus.TOO_MANY_REQUESTS, "Too many connections from your address.")

    def data_received(self, data: bytes) -> None:
        """aiohttp also calls this, with no data, to parse more of what it holds."""
        super().data_received(data)
        self._check_body()
        self.share.credit -= len(data) // BYTES_A_UNIT
        if data and not self._messages:  # it completed no request, and so no request pays for it
            self.share.credit -= 1
        if data and self._is_idle():
            if not self._head_bytes:
                self._after(REQUEST_S, self._time_out)
            self._head_bytes += len(data)
            if self._head_bytes > MAX_HEAD_BYTES:
                self._refuse(*_TOO_LONG)
        if self._socket.is_reading() and self.share.is_spent():
            self._socket.pause_reading()
            self.share.wait(self._read_on)

    def eof_received(self) -> bool:  # type: ignore[override]  # asyncio reads the result
        """Stays open while there is something to answer, as the client may still be listening."""
        self._has_ended = True
        self._check_body()
        if self._is_idle() and self._head_bytes:
            self._refuse(*_NOT_HTTP)
        return self.connected and not self._is_idle()

    def connection_lost(self, exc: BaseException | None) -> None:
        super().connection_lost(exc)
        self._body = None  # which refers back to this
        if self._timer:
            self._timer.cancel()
        self._owner.closed(self)

    def handle_error(
        self,
        request: web.BaseRequest,
        status: int = 500,
        exc: BaseException | None = None,
        message: str | None = None,
    ) -> web.Response:
        """Answers what aiohttp could not parse. Its own answer would log the client's address."""
        self.share.credit -= BAD_REQUEST_COST
        return plain(*_TOO_LONG) if isinstance(exc, LineTooLong) else plain(*_NOT_HTTP)

    async def finish_response(
        self, request: web.BaseRequest, resp: web.StreamResponse, start_time: float | None
    ) -> tuple[web.StreamResponse, bool]:
        """Sends a response. A body that is still arriving unread ends the connection."""
        if not self.connected:
            return resp, True
        self._is_last = self._is_last or not (request.keep_alive and request.content.is_eof())
        if self._is_last:
            resp.force_close()
        self._after(REQUEST_S, self._time_out)
        sent = await super().finish_response(request, resp, start_time)
        self._is_answering = False
        if self._is_last or (self._has_ended and not self._messages):
            self._linger()
        return sent

    def _begin(self, head: RawRequestMessage, body: StreamReader, *parts: Any) -> web.BaseRequest:
        """Is called as a request leaves aiohttp's queue, a turn of the loop before `_serve`."""
        self._is_answering, self._head_bytes, self._body = True, 0, body
        if self._timer:
            self._timer.cancel()
        self._check_body()
        if head.url.absolute:  # a host that cannot be decoded would end aiohttp's task, unanswered
            head = head._replace(url=head.url.relative())
        return web.BaseRequest(head, body, *parts, loop=self._loop)  # type: ignore[misc]

    def _check_body(self) -> None:
        """Fails a body that can never end. What is queued behind one is its own parsing error."""
        if self._body and not self._body.is_eof() and (self._has_ended or self._messages):
            self._body.set_exception(web.RequestPayloadError())

    async def _serve(self, request: web.BaseRequest) -> web.Response:
        if not request.raw_path.isascii():
            return self.handle_error(request)
        if len(request.raw_path) + sum(map(len, chain(*request.raw_headers))) > MAX_HEAD_BYTES:
            return plain(*_TOO_LONG)  # aiohttp measures each line, and not their sum
        cost = HTTP_REQUEST_COST + len(request.headers) // HEADERS_A_UNIT
        return await self._owner.answer(self, request, cost)

    def _is_idle(self) -> bool:
        return self.connected and not (self._is_answering or self._messages)

    def _read_on(self) -> None:
        is_full = self.connected and (self._reading_paused or self._buffer_paused)
        if not (is_full or self._socket.is_closing()) and self._socket.get_protocol() is self:
            self._socket.resume_reading()

    def _refuse(self, status: HTTPStatus, words: str) -> None:
        """Answers something that aiohttp has not seen as a request, and closes."""
        response = plain(status, words)
        headers = {**response.headers, "Date": formatdate(usegmt=True), "Connection": "close"}
        lines = [f"HTTP/1.1 {status:d} {status.phrase}", *map(": ".join, headers.items())]
        self._socket.write("\r\n".join([*lines, "", str(response.text)]).encode())
        self._linger()

    def _time_out(self) -> None:
        if self.writing_paused:
            self._socket.abort()
        elif self._head_bytes:
            self._refuse(*_TOO_SLOW)
        elif self.is_proxy:
            self._after(PROXY_IDLE_S, self.close_when_answered)
        else:
            self.close_when_answered()

    def _linger(self) -> None:
        """Ends the connection gently. Closing it with input unread could destroy the response."""
        self.transport = None  # or aiohttp would close it now
        self.force_close()
        if not self._socket.is_closing():
            self._after(REQUEST_S if self.writing_paused else CLOSE_S, self._socket.abort)
            if self._has_ended:
                self._socket.close()
            else:
                with suppress(OSError):
                    self._socket.write_eof()
                self._socket.resume_reading()

    def _after(self, seconds: float, then: Callable[[], None]) -> None:
        """Replaces the connection's one timer."""
        if self._timer:
            self._timer.cancel()
        self._timer = asyncio.get_running_loop().call_later(seconds, then)


async def read_body(request: web.BaseRequest) -> bytes:
    """Reads a request's body, within the limits on its size and time."""
    body, share = b"", cast(HttpConnection, request.protocol).share
    try:
        if request.headers.get("Expect", "").lower() == "100-continue" and request.transport:
            request.transport.write(b"HTTP/1.1 100 Continue\r\n\r\n")
        async with asyncio.timeout(BODY_S):
            async for piece in request.content.iter_any():
                if len(body := body + piece) > MAX_BODY_BYTES:
                    why = f"A body is at most {MAX_BODY_BYTES // 1024} KiB."
                    raise HttpRefusal(HTTPStatus(413), Code.BAD_MESSAGE, why)
                share.credit -= 1
                await asyncio.sleep(0)  # or a body of tiny chunks would hold up every race
    except (OSError, HttpProcessingError, web.RequestPayloadError) as error:
        status, why = _TOO_SLOW if isinstance(error, TimeoutError) else _NOT_HTTP
        raise HttpRefusal(status, Code.BAD_MESSAGE, why) from None
    return body
