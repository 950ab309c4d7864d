"""One connection to a server, from the handshake to the close."""

import asyncio
import socket
import ssl
import time
from collections import deque
from collections.abc import AsyncIterator
from contextlib import suppress
from math import inf

from websockets.asyncio.client import ClientConnection, connect
from websockets.asyncio.server import broadcast
from websockets.exceptions import ConnectionClosed, InvalidStatus, WebSocketException

from basepyramid_client.address import Address
from basepyramid_protocol import Code, Refusal, codec, events, requests

OPEN_TIMEOUT_S = 8
# A connection that has died without a word is noticed within twice this.
PING_S = 5
# Of the server's rate. The rest is for messages that the network bunches together.
SHARE_OF_RATE = 0.95


class Unreachable(Refusal):
    """No basepyramid server answered at an address."""

    def __init__(self, address: Address, cause: BaseException | None = None) -> None:
        super().__init__(Code.UNAVAILABLE, f"Cannot reach the server at {address}: {_why(cause)}.")
        self.nothing_listens = isinstance(cause, ConnectionRefusedError)


class Connection:
    def __init__(self, websocket: ClientConnection, welcome: events.Welcome) -> None:
        self._socket = websocket
        self.welcome = welcome
        rate = (welcome.message_rate or inf) * SHARE_OF_RATE
        self._gap_s = 1 / max(rate - 1 / PING_S, rate / 2)  # pings count too
        ahead = (welcome.message_burst or 0) * SHARE_OF_RATE - 2  # beyond the message being sent
        self._burst_s = max(0, ahead) * self._gap_s
        self._rested_at = time.monotonic() + self._gap_s  # when the burst will be whole again
        self._unsent: deque[bytes] = deque()

    @classmethod
    async def open(cls, address: Address, hello: requests.Hello) -> "Connection":
        return cls(*await open_with(address, hello, events.Welcome))

    def send(self, request: requests.Request) -> None:
        """Sends in order, within the server's rate. What is unsent as the socket dies is lost."""
        self._unsent.append(codec.encode(request))
        if len(self._unsent) == 1:
            self._send_due()

    def _send_due(self) -> None:
        while self._unsent:
            now = time.monotonic()
            if (wait_s := self._rested_at - self._burst_s - now) > 0:
                asyncio.get_running_loop().call_later(wait_s, self._send_due)
                return
            self._rested_at = max(self._rested_at, now) + self._gap_s
            broadcast([self._socket], self._unsent.popleft())

    async def events(self) -> AsyncIterator[events.Event]:
        """Yields what the server sends until the connection closes, less what cannot be read."""
        with suppress(ConnectionClosed):
            async for frame in self._socket:
                try:
                    event = codec.decode_event(frame)
                except Refusal:
                    continue
                if event:
                    yield event

    async def close(self) -> None:
        """Closes the socket, once all that waits for its turn has been sent."""
        while self._unsent and self._socket.close_code is None:
            await asyncio.sleep(self._gap_s)
        self._unsent.clear()
        await self._socket.close()


def refusal_in(error: events.Error) -> Refusal:
    return Refusal(error.code, error.message, error.reason, error.retry_ms)


async def open_with(
    address: Address, first: requests.Request, kind: type[codec.M]
) -> tuple[ClientConnection, codec.M]:
    """Opens a socket and sends its first request. Gives the socket and the answer."""
    websocket = None
    try:
        async with asyncio.timeout(OPEN_TIMEOUT_S):
            websocket = await connect(
                address.url,
                compression=None,
                proxy=None if address.is_loopback else True,
                ping_interval=PING_S,
                ping_timeout=PING_S,
                close_timeout=1,
            )
            await websocket.send(codec.encode(first))
            answer = None
            while answer is None:
                answer = codec.decode_event(await websocket.recv())
    except BaseException as error:
        if websocket:
            websocket.transport.abort()
        if isinstance(error, OSError | WebSocketException | Refusal | ValueError | ImportError):
            raise Unreachable(address, error) from None
        raise
    if isinstance(answer, kind):
        return websocket, answer
    await websocket.close()
    if isinstance(answer, events.Error):
        raise refusal_in(answer)
    raise Unreachable(address)


def _why(cause: BaseException | None) -> str:
    match cause:
        case ConnectionRefusedError():
            return "nothing is listening there"
        case socket.gaierror():
            return "no machine has that name"
        case TimeoutError():
            return "it did not answer"
        case ssl.SSLCertVerificationError():
            return "its certificate cannot be trusted"
        case ssl.SSLError():
            return "it does not speak TLS"
        case InvalidStatus():
            return f"it answered HTTP {cause.response.status_code}"
        case ImportError():
            return "the SOCKS proxy that is set needs the python-socks package"
        case OSError():
            return (cause.strerror or "the connection failed").lower()
    return "what answered is not a basepyramid server"
