"""The sending side of a client's socket. Sending never waits, so a slow reader slows nobody."""

import secrets
from collections.abc import Callable

import msgspec
from websockets.frames import CloseCode

from basepyramid_protocol import codec, events
from basepyramid_protocol.errors import Refusal
from basepyramid_protocol.fields import Message, RequestId
from basepyramid_server.node.courier import Courier
from basepyramid_server.node.framing import framed
from basepyramid_server.node.turn import Turn
from basepyramid_server.node.websocket import WebSocket
from basepyramid_server.store.pace import Pace


class Frame(msgspec.Struct, gc=False):
    """A message that is encoded once for each format, however many it goes to."""

    message: Message
    packed: bytes = b""
    json: bytes = b""

    def encoded(self, as_json: bool) -> bytes:
        if as_json:
            self.json = self.json or framed(codec.encode(self.message, as_json=True), True)
            return self.json
        self.packed = self.packed or framed(codec.encode(self.message), False)
        return self.packed


class Connection:
    """Requests are served one at a time, so at most one is waiting for its answer."""

    def __init__(self, socket: WebSocket, courier: Courier, pace: Pace) -> None:
        self.id = secrets.token_hex(4)  # `hello` makes it a holder
        self.as_json = False
        self.unanswered = False
        self.move_seq: int | None = None
        self.closing = False
        # Held while a request is served, or anything else moves this client between rooms.
        self.turn = Turn()
        self._socket, self._courier, self._pace = socket, courier, pace
        self._request_id: RequestId | None = None
        self._unsent = b""
        self._held = False

    def expect_answer(self, request_id: RequestId | None, move_seq: int | None) -> None:
        self.unanswered, self._request_id, self.move_seq = True, request_id, move_seq

    def hold(self) -> None:
        """Keep what is sent, in order, until `release`."""
        self._held = True

    def release(self) -> None:
        unsent, self._unsent, self._held = self._unsent, b"", False
        if unsent:
            self._socket.write(unsent)

    def send(self, frame: Frame) -> None:
        data = self._unsent + frame.encoded(self.as_json)
        if self._held:
            self._unsent = data
        else:
            self._unsent = b""
            self._socket.write(data)

    def send_unhurried(self, frame: Frame) -> None:
        """On a busy node, it waits a little to share a write with whatever is sent next."""
        if self._unsent:
            self._unsent += frame.encoded(self.as_json)
        elif self._pace.is_busy():
            self._unsent = frame.encoded(self.as_json)
            self._courier.later(self.release)
        else:
            self.send(frame)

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
            self.closing = True
            self.release()
            self._socket.close(code, reason)
