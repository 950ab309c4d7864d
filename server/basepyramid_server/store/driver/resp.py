"""Reads Redis's protocol, RESP, from a socket and hands each reply straight to a function.

redis-py opens the socket, with the URL's TLS, password and Sentinels. Its own way of reading wakes
a task and passes through several coroutines for each reply, so the socket is then taken over.
"""

import asyncio
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import Any

import hiredis
from redis import exceptions
from redis.asyncio.connection import AbstractConnection, DefaultParser

_NO_MORE = object()
# After one of these the server may be the wrong one, and a new connection finds the right one.
_FATAL = (exceptions.ConnectionError, exceptions.ReadOnlyError)


def packed(commands: Iterable[Sequence[Any]]) -> bytes:
    return b"".join([hiredis.pack_command(tuple(command)) for command in commands])


class RespConnection(asyncio.Protocol):
    """Calls `hear` with each reply, or an exception for an error. It closes if `hear` raises."""

    def __init__(self, hear: Callable[[Any], None]) -> None:
        self._hear = hear
        self._reader = hiredis.Reader(
            protocolError=exceptions.InvalidResponse,
            replyError=DefaultParser.parse_error,
            notEnoughData=_NO_MORE,
        )
        self._transport: asyncio.WriteTransport | None = None
        self._unsent: list[bytes] = []
        self._lost = asyncio.Event()
        self._cause: Exception = ConnectionError()

    async def run(self, connection: AbstractConnection) -> None:
        """Opens the connection and serves it until it fails, which raises, or is cancelled."""
        try:
            await connection.connect()  # type: ignore[no-untyped-call]
            assert connection._writer
            self._transport = connection._writer.transport
            self._transport.set_protocol(self)
            if not self._transport.is_closing():
                self.write(b"".join(self._unsent))
                self._unsent.clear()
                await self._lost.wait()
            raise self._cause
        finally:
            if self._transport:
                self._transport.abort()  # whatever has not yet been written never will be
            with suppress(exceptions.RedisError, OSError):
                await connection.disconnect(nowait=True)

    def write(self, commands: bytes) -> None:
        if self._transport is None:
            self._unsent.append(commands)
        elif not self._transport.is_closing():
            self._transport.write(commands)

    def data_received(self, data: bytes) -> None:
        reader, hear = self._reader, self._hear
        try:
            reader.feed(data)
            while (reply := reader.gets()) is not _NO_MORE:
                if isinstance(reply, _FATAL):
                    raise reply
                hear(reply)
        except Exception as error:
            assert self._transport
            self._cause = error
            self._transport.abort()

    def connection_lost(self, error: Exception | None) -> None:
        self._lost.set()


def info_fields(info: bytes) -> dict[str, str]:
    lines = (line.partition(":") for line in info.decode(errors="replace").splitlines())
    return {name: held for name, colon, held in lines if colon}
