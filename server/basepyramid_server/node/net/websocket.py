"""Handles one client's TCP connection: an HTTP request, and then perhaps a WebSocket.

It drives `websockets`' sans-I/O layer from the loop's callbacks, so an open socket has no task.
"""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import Protocol, cast

from websockets.frames import CloseCode, Frame, Opcode
from websockets.http11 import Request, Response
from websockets.protocol import State
from websockets.server import ServerProtocol

from basepyramid_protocol.codec import MAX_REQUEST_BYTES
from basepyramid_server.node.net import framing

REQUEST_S = 10  # for an HTTP request and its response
CLOSE_S = 2
# A client that says nothing for a whole one of these is pinged, and after another is dropped.
QUIET_S = 15
_PROBE = b"there?"  # tells the answer to `until_answered` from that to any other ping


class MessageHandler(Protocol):
    def on_message(self, message: str | bytes) -> None: ...

    def lost(self) -> None:
        """Is called once, last of all, when the socket has closed."""


class WebSocket(asyncio.Protocol):
    """One TCP connection, which is in `everyone` while it is open.

    `on_request` is given its HTTP request, and must lead to a call of `respond` or `accept`.
    """

    def __init__(
        self,
        on_request: Callable[["WebSocket", Request], None],
        everyone: set["WebSocket"],
        max_unsent: int,
    ) -> None:
        self.is_open = False
        self.peer = ""
        self._on_request, self._everyone, self._max_unsent = on_request, everyone, max_unsent
        self._protocol = ServerProtocol(max_size=MAX_REQUEST_BYTES)
        self._handler: MessageHandler | None = None
        self._asked = False
        self._quiet = 0
        self._unparsed = 0  # bytes that `_protocol` has not yet given back as frames
        self._partial: Frame | None = None  # a message whose last fragment is yet to come
        self._timer: asyncio.TimerHandle | None = None
        self._probe_answered: asyncio.Event | None = None

    def respond(self, response: Response) -> None:
        if self._protocol.state is State.CONNECTING and not self._protocol.eof_sent:
            self._protocol.send_response(response)
            self._flush()

    def accept(self, request: Request, handler: Callable[[], MessageHandler]) -> None:
        """Answers a WebSocket handshake. `handler` is called only if that is a sound one."""
        self.respond(self._protocol.accept(request))
        if self._protocol.state is State.OPEN:
            self.is_open, self._handler = True, handler()
            self._after(QUIET_S, self._check_life)

    def write(self, frames: bytes) -> None:
        if self.is_open:
            self._write(frames)

    async def until_answered(self) -> None:
        """Pings the client and waits for its pong, for ever if none comes."""
        self._probe_answered = answered = asyncio.Event()
        if self.is_open:
            self._protocol.send_ping(_PROBE)
            self._flush()
        await answered.wait()

    def pause(self) -> None:
        if not self._transport.is_closing():
            self._transport.pause_reading()

    def resume(self) -> None:
        if not self._transport.is_closing():
            self._transport.resume_reading()

    def close(self, code: CloseCode, reason: str = "") -> None:
        """Closes the socket. An HTTP request that has arrived has a moment for its response."""
        if self.is_open:
            self._protocol.send_close(code, reason)
            self._flush()
        elif not self._asked:  # browsers open some ahead of need, and say nothing
            self._transport.abort()
        elif self._handler is None:
            self._after(CLOSE_S, self._transport.abort)

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self.peer = str((transport.get_extra_info("peername") or [""])[0])
        self._everyone.add(self)
        self._after(REQUEST_S, self._transport.abort)

    def data_received(self, data: bytes) -> None:
        self._quiet = 0
        handler = self._handler
        if handler is None:
            self._read_request(data)
            return
        between_messages = self.is_open and not (self._unparsed or self._partial)
        if between_messages and (message := framing.short_message(data)) is not None:
            handler.on_message(message)
            return
        self._unparsed += len(data)
        self._protocol.receive_data(data)
        frames = cast(list[Frame], self._protocol.events_received())
        self._flush()
        try:
            for frame in frames:
                self._unparsed -= framing.size_from_client(len(frame.data))
                if self._probe_answered and (frame.opcode, frame.data) == (Opcode.PONG, _PROBE):
                    self._probe_answered.set()
                if (message := self._assemble(frame)) is not None:
                    handler.on_message(message)
        except UnicodeDecodeError:
            self._protocol.fail(CloseCode.INVALID_DATA, "A text frame holds UTF-8.")
            self._flush()

    def connection_lost(self, error: Exception | None) -> None:
        self.is_open = False
        self._protocol.receive_eof()
        if self._timer:
            self._timer.cancel()
        self._everyone.discard(self)
        handler, self._handler = self._handler, None
        if handler:
            handler.lost()

    def _read_request(self, data: bytes) -> None:
        self._protocol.receive_data(data)
        events = self._protocol.events_received()
        if any(isinstance(event, Frame) for event in events):
            self._transport.abort()  # a client must wait for the handshake's answer
        elif events:
            self._asked = True
            self._on_request(self, cast(Request, events[0]))
        self._flush()

    def _assemble(self, frame: Frame) -> str | bytes | None:
        if frame.opcode is Opcode.CONT and self._partial:
            first = self._partial
            frame = Frame(first.opcode, b"".join((first.data, frame.data)), frame.fin)
        elif frame.opcode not in (Opcode.TEXT, Opcode.BINARY):
            return None
        self._partial = None if frame.fin else frame
        if not frame.fin:
            return None
        return str(frame.data, "utf-8") if frame.opcode is Opcode.TEXT else bytes(frame.data)

    def _flush(self) -> None:
        for data in self._protocol.data_to_send():
            if data:
                self._write(data)
            elif not self._transport.is_closing():
                with suppress(OSError):
                    self._transport.write_eof()
        if self.is_open and self._protocol.close_expected():
            self.is_open = False
            self._after(CLOSE_S, self._transport.abort)

    def _write(self, data: bytes) -> None:
        transport = self._transport
        if transport.get_write_buffer_size() > self._max_unsent:
            transport.abort()
        elif not transport.is_closing():
            transport.write(data)

    def _check_life(self) -> None:
        self._quiet += 1
        self._after(QUIET_S, self._check_life)
        if self._quiet == 2:
            self._protocol.send_ping(b"")
        elif self._quiet > 2:
            self._protocol.fail(CloseCode.INTERNAL_ERROR, "keepalive ping timeout")
        self._flush()

    def _after(self, seconds: float, then: Callable[[], None]) -> None:
        """Replace the socket's one timer."""
        if self._timer:
            self._timer.cancel()
        self._timer = asyncio.get_running_loop().call_later(seconds, then)
