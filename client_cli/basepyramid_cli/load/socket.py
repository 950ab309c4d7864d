"""A WebSocket client with no task and no queue, so that one core can drive thousands."""

import asyncio
from collections.abc import Callable
from typing import cast

from websockets.client import ClientProtocol
from websockets.frames import Frame, Opcode
from websockets.uri import parse_uri


class Socket(asyncio.Protocol):
    def __init__(self, url: str, hear: Callable[[bytes], None]) -> None:
        self._protocol = ClientProtocol(parse_uri(url), max_size=None)
        self._hear = hear
        self._opened: asyncio.Future[None] = asyncio.get_running_loop().create_future()

    async def open(self, source: str | None = None) -> None:
        """Connects, from this one of the machine's own addresses if any is given."""
        uri, loop = self._protocol.uri, asyncio.get_running_loop()
        local = (source, 0) if source else None
        await loop.create_connection(
            lambda: self, uri.host, uri.port, ssl=uri.secure or None, local_addr=local
        )
        await self._opened

    def send(self, data: bytes, *, text: bool = False) -> None:
        if not self._transport.is_closing():
            (self._protocol.send_text if text else self._protocol.send_binary)(data)
            self._flush()

    def close(self) -> None:
        if hasattr(self, "_transport"):
            self._transport.close()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._protocol.send_request(self._protocol.connect())
        self._flush()

    def data_received(self, data: bytes) -> None:
        self._protocol.receive_data(data)
        for event in self._protocol.events_received():
            if not isinstance(event, Frame):
                if self._protocol.handshake_exc:
                    self._transport.abort()
                elif not self._opened.done():
                    self._opened.set_result(None)
            elif event.opcode in (Opcode.BINARY, Opcode.TEXT):
                self._hear(bytes(event.data))
        self._flush()

    def connection_lost(self, error: Exception | None) -> None:
        if not self._opened.done():
            self._opened.set_exception(ConnectionError(self._protocol.handshake_exc or error))

    def _flush(self) -> None:
        for data in self._protocol.data_to_send():
            if data:
                self._transport.write(data)
            else:
                self._transport.close()
