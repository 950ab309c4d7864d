"""The sending side of a client's socket. Sending never waits, so a slow reader slows nobody."""

import asyncio
import secrets
from collections import deque
from collections.abc import Callable

import msgspec
from websockets import frames
from websockets.asyncio.server import ServerConnection
from websockets.frames import CloseCode, Opcode
from websockets.protocol import State

from basepyramid_protocol import codec, events
from basepyramid_protocol.errors import Refusal
from basepyramid_protocol.fields import Message, RequestId

WRITES_A_TURN = 8


class Frame:
    """A message that is encoded once for each format, however many it goes to."""

    __slots__ = ("_encoded", "message")

    def __init__(self, message: Message) -> None:
        self.message = message
        self._encoded: dict[bool, bytes] = {}

    def encoded(self, as_json: bool) -> bytes:
        """A whole WebSocket frame. With no mask and no compression, it is the same for everyone."""
        if as_json not in self._encoded:
            opcode = Opcode.TEXT if as_json else Opcode.BINARY
            body = codec.encode(self.message, as_json=as_json)
            self._encoded[as_json] = frames.Frame(opcode, body).serialize(mask=False)
        return self._encoded[as_json]


class Courier:
    """Writes to a crowd a few sockets at a time, so that players' moves are served in between."""

    def __init__(self) -> None:
        self._waiting: deque[Connection] = deque()

    def add(self, connection: "Connection") -> None:
        if not self._waiting:
            asyncio.get_running_loop().call_soon(self._deliver)
        self._waiting.append(connection)

    def _deliver(self) -> None:
        for _ in range(min(WRITES_A_TURN, len(self._waiting))):
            self._waiting.popleft().release()
        if self._waiting:
            asyncio.get_running_loop().call_soon(self._deliver)


class Connection:
    """Requests are served one at a time, so at most one is waiting for its answer."""

    def __init__(self, socket: ServerConnection, max_unsent: int) -> None:
        self.id = secrets.token_hex(4)  # `hello` makes it a holder
        self.as_json = False
        self.unanswered = False
        self.move_seq: int | None = None
        self.closing: asyncio.Task[None] | None = None
        # Held while a request is served, or anything else moves this client between rooms.
        self.turn = asyncio.Lock()
        self._socket, self._max_unsent = socket, max_unsent
        self._request_id: RequestId | None = None
        self._held: list[bytes] | None = None

    def expect_answer(self, request_id: RequestId | None, move_seq: int | None) -> None:
        self.unanswered, self._request_id, self.move_seq = True, request_id, move_seq

    def hold(self, courier: Courier) -> None:
        """Keep what is sent, in order, until the courier's one round reaches this connection."""
        if self._held is None:
            self._held = []
            courier.add(self)

    def release(self) -> None:
        held, self._held = self._held, None
        if held:
            self._write(b"".join(held))

    def send(self, frame: Frame) -> None:
        if self._held is None:
            self._write(frame.encoded(self.as_json))
        else:
            self._held.append(frame.encoded(self.as_json))

    def _write(self, data: bytes) -> None:
        transport = self._socket.transport
        if self.closing or self._socket.protocol.state is not State.OPEN or transport.is_closing():
            return
        if transport.get_write_buffer_size() > self._max_unsent:
            transport.abort()
        else:
            transport.write(data)

    def answer(self, frame: Frame) -> None:
        """Send the direct answer to the request being served."""
        if self._request_id is not None:
            frame = Frame(msgspec.structs.replace(frame.message, id=self._request_id))
        self.unanswered, self._request_id, self.move_seq = False, None, None
        self.send(frame)

    def answer_later(self) -> Callable[[Message], None]:
        """Set the request being served aside. Gives the function that will answer it."""
        request_id, self._request_id, self.unanswered = self._request_id, None, False
        return lambda message: self.send(Frame(msgspec.structs.replace(message, id=request_id)))

    def refuse(self, refusal: Refusal) -> None:
        self.answer(Frame(events.Error(refusal.code, refusal.message, self.move_seq)))

    def close(self, reason: str, code: CloseCode = CloseCode.POLICY_VIOLATION) -> None:
        if not self.closing:
            self.release()
            self.closing = asyncio.create_task(self._socket.close(code, reason))
