"""Handles one client's WebSocket, from the answer to its handshake until it closes.

It drives `websockets`' sans-I/O layer from the loop's callbacks, so an open socket has no task.
"""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import Protocol, cast

from aiohttp.web import BaseRequest
from websockets.datastructures import Headers
from websockets.frames import CloseCode, Frame, Opcode
from websockets.http11 import Request, Response
from websockets.protocol import State
from websockets.server import ServerProtocol

from basepyramid_protocol.codec import MAX_REQUEST_BYTES
from basepyramid_server.net import framing
from basepyramid_server.net.http_connection import CLOSE_S
from basepyramid_server.net.traffic import TrafficShare

# The most that is parsed from one socket in one turn of the loop: 42 of the smallest frames.
SLICE_BYTES = 256
# A client that says nothing for a whole one of these is pinged, and after another is dropped.
QUIET_S = 15
_PROBE = b"there?"  # tells the answer to `until_answered` from that to any other ping


class MessageHandler(Protocol):
    def on_message(self, message: str | bytes) -> None: ...

    def on_other_frame(self) -> None:
        """Is called for each frame that completes no message, such as a pong or a fragment."""

    def lost(self) -> None:
        """Is called once, last of all, when the socket has closed."""


class WebSocket(asyncio.Protocol):
    """One WebSocket, which is in `everyone` while it is connected.

    Each read and each frame is charged to `share`, and nothing is read while that is spent.
    """

    def __init__(self, everyone: set["WebSocket"], share: TrafficShare, max_unsent: float) -> None:
        self.is_open = False
        self.share = share
        self._everyone, self._max_unsent = everyone, max_unsent
        self._protocol = ServerProtocol(state=State.OPEN, max_size=MAX_REQUEST_BYTES)
        self._handler: MessageHandler | None = None
        self._quiet = 0
        self._unread = b""  # bytes that wait for a later turn of the loop
        self._unparsed = 0  # bytes that `_protocol` has not yet given back as frames
        self._partial: Frame | None = None  # a message whose last fragment is yet to come
        self._is_between_messages = True
        self._is_paused = self._awaits_turn = False
        self._timer: asyncio.TimerHandle | None = None
        self._probe_answered: asyncio.Event | None = None

    def answer_handshake(self, request: BaseRequest) -> Response:
        headers = Headers(
            (name, held)
            for name, held in request.headers.items()
            if name.lower().startswith(("connection", "upgrade", "sec-websocket-"))
            and held.isascii()
        )
        version = "HTTP/{}.{}".format(*request.version)
        return self._protocol.accept(Request(request.raw_path, headers, request.method, version))

    def serve(self, handler: MessageHandler) -> None:
        self.is_open, self._handler = True, handler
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
        self._is_paused = True
        if not self._transport.is_closing():
            self._transport.pause_reading()

    def resume(self) -> None:
        self._is_paused = False
        self._read_later()

    def close(self, code: CloseCode, reason: str = "") -> None:
        if self.is_open:
            self._protocol.send_close(code, reason)
            self._flush()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._everyone.add(self)

    def data_received(self, data: bytes) -> None:
        self._quiet = 0
        handler, share = self._handler, self.share
        if (
            self._is_between_messages
            and (share.credit > 0 or not share.is_spent())
            and handler
            and (message := framing.short_message(data)) is not None
        ):
            share.credit -= 1
            handler.on_message(message)
            return
        self._unread += data
        if share.is_spent():
            self._read_later()
        else:
            self._read_slice()

    def connection_lost(self, error: Exception | None) -> None:
        self.is_open = False
        # Both refer back to the protocol: see node/garbage.py.
        self._protocol.parser.close()
        self._protocol.parser_exc = None
        if self._timer:
            self._timer.cancel()
        self._everyone.discard(self)
        handler, self._handler = self._handler, None
        if handler:
            handler.lost()

    def _read_later(self) -> None:
        """Stops reading until a later turn of the loop, or until the address has credit again."""
        if self._awaits_turn or self._transport.is_closing():
            return
        self._awaits_turn = True
        self._transport.pause_reading()
        if self.share.is_spent():
            self.share.wait(self._take_turn)
        else:
            asyncio.get_running_loop().call_soon(self._take_turn)

    def _take_turn(self) -> None:
        self._awaits_turn = False
        if self._is_paused or self._transport.is_closing():
            return
        self._quiet = 0
        if self._unread:
            self._read_slice()
        if not (self._is_paused or self._awaits_turn or self._transport.is_closing()):
            self._transport.resume_reading()

    def _read_slice(self) -> None:
        data, self._unread = self._unread[:SLICE_BYTES], self._unread[SLICE_BYTES:]
        self._unparsed += len(data)
        self._protocol.receive_data(data)
        frames = cast(list[Frame], self._protocol.events_received())
        self.share.credit -= len(frames) or 1
        self._flush()
        try:
            for frame in frames:
                self._take_frame(frame)
        except UnicodeDecodeError:
            self._protocol.fail(CloseCode.INVALID_DATA, "A text frame holds UTF-8.")
            self._flush()
        is_in_message = self._unread or self._unparsed or self._partial
        self._is_between_messages = self.is_open and not is_in_message
        if self._unread:
            self._read_later()

    def _take_frame(self, frame: Frame) -> None:
        assert self._handler
        self._unparsed -= framing.size_from_client(len(frame.data))
        if self._probe_answered and (frame.opcode, frame.data) == (Opcode.PONG, _PROBE):
            self._probe_answered.set()
        if (message := self._assemble(frame)) is not None:
            self._handler.on_message(message)
        else:
            self._handler.on_other_frame()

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
            self.is_open = self._is_between_messages = False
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
        """Replaces the socket's one timer."""
        if self._timer:
            self._timer.cancel()
        self._timer = asyncio.get_running_loop().call_later(seconds, then)
