"""The sending side of a client's socket. Sending never waits, so a slow reader slows nobody."""

import asyncio
import secrets
from collections.abc import Callable

import msgspec
from websockets.asyncio.server import ServerConnection, broadcast
from websockets.frames import CloseCode

from basepyramid_protocol import codec, events
from basepyramid_protocol.errors import Refusal
from basepyramid_protocol.fields import Message, RequestId


class Frame:
    """A message that is encoded once for each format, however many it goes to."""

    __slots__ = ("_encoded", "message")

    def __init__(self, message: Message) -> None:
        self.message = message
        self._encoded: dict[bool, bytes] = {}

    def encoded(self, as_json: bool) -> bytes:
        if as_json not in self._encoded:
            self._encoded[as_json] = codec.encode(self.message, as_json=as_json)
        return self._encoded[as_json]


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

    def expect_answer(self, request_id: RequestId | None, move_seq: int | None) -> None:
        self.unanswered, self._request_id, self.move_seq = True, request_id, move_seq

    def send(self, frame: Frame) -> None:
        transport = self._socket.transport
        if self.closing or transport.is_closing():
            return
        if transport.get_write_buffer_size() > self._max_unsent:
            transport.abort()
        else:
            broadcast([self._socket], frame.encoded(self.as_json), text=self.as_json)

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
            self.closing = asyncio.create_task(self._socket.close(code, reason))
