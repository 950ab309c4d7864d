"""Sends messages to one client. Sending never waits, so a slow reader slows nobody."""

import asyncio
import secrets
import time
from collections.abc import Callable, Iterable

import msgspec
from websockets.frames import CloseCode

from basepyramid_protocol import Refusal, codec, events
from basepyramid_protocol.codes import GHOST_PREFIX
from basepyramid_protocol.fields import Message, RequestId
from basepyramid_server.languages.language import ENGLISH, Language
from basepyramid_server.net.framing import framed
from basepyramid_server.net.websocket import WebSocket
from basepyramid_server.runtime.lock import CallbackLock
from basepyramid_server.runtime.services import Services
from basepyramid_server.store.driver.load import LoadMeter

# The protocol lets `progress` be 250 ms late. Those put off within one round share a timer.
LATE_S, ROUND_S = 0.2, 0.02
MAX_NAMED = 400


class DelayedFlush:
    """Puts writes off for a moment, in the hope that each can share another's system call."""

    def __init__(self, services: Services) -> None:
        self._this_turn: list[Callable[[], None]] = []
        self._round: list[Callable[[], None]] = []
        self._round_ends = 0.0

    def soon(self, write: Callable[[], None]) -> None:
        """Calls `write` once this turn of the loop is over.

        A system call clears much of the CPU's caches, so the work between two writes costs more
        than the same work done before both.
        """
        if not self._this_turn:
            asyncio.get_running_loop().call_soon(self._end_turn)
        self._this_turn.append(write)

    def later(self, write: Callable[[], None]) -> None:
        """Calls `write` within LATE_S. It must do no harm if it has nothing left to send."""
        if (now := time.monotonic()) >= self._round_ends:
            self._round, self._round_ends = [], now + ROUND_S
            asyncio.get_running_loop().call_later(LATE_S, _call_all, self._round)
        self._round.append(write)

    def _end_turn(self) -> None:
        writes, self._this_turn = self._this_turn, []
        _call_all(writes)


def _call_all(writes: list[Callable[[], None]]) -> None:
    for write in writes:
        write()


class Outgoing(msgspec.Struct, gc=False):
    """A message that is encoded once for each format and language, however many it goes to."""

    message: Message
    packed: bytes = b""
    json: bytes = b""
    translated: dict[tuple[bool, str], bytes] | None = None

    def encoded(self, as_json: bool, language: Language = ENGLISH) -> bytes:
        if language is not ENGLISH:
            known = self.translated = self.translated or {}
            if (key := (as_json, language.tag)) not in known:
                data = codec.encode(self.message, as_json=as_json, write=language.write)
                known[key] = framed(data, as_json)
            return known[key]
        if as_json:
            self.json = self.json or framed(codec.encode(self.message, as_json=True), True)
            return self.json
        self.packed = self.packed or framed(codec.encode(self.message), False)
        return self.packed


class Connection:
    """One client's outgoing messages, and the one request that is waiting for its answer."""

    def __init__(
        self, socket: WebSocket, delayed_flush: DelayedFlush, load_meter: LoadMeter
    ) -> None:
        self.id = secrets.token_hex(4)  # `hello` makes it a holder
        self.as_json = False
        self.language = ENGLISH
        self.unanswered = False
        self.move_seq: int | None = None
        self.closing = False
        self.away = False  # the client says that its player has switched to another app
        # The players whose names it has lately been sent, the latest last. Each has the last race
        # or tournament that showed it to them, in which it may yet be hidden.
        self.named: dict[str, str] = {}
        # Held while a request is served, or anything else moves this client between rooms.
        self.lock = CallbackLock()
        self._socket, self._delayed_flush, self._load_meter = socket, delayed_flush, load_meter
        self._request_id: RequestId | None = None
        self._unsent = b""
        self._is_write_due = False

    def expect_answer(self, request_id: RequestId | None, move_seq: int | None) -> None:
        self.unanswered, self._request_id, self.move_seq = True, request_id, move_seq

    def note_named(self, players: Iterable[str], place: str = "") -> None:
        """Remembers that the client has these players' names, so that it can hear of changes."""
        for player in players:
            player = player.removeprefix(GHOST_PREFIX)
            earlier = self.named.pop(player, "")
            self.named[player] = place or earlier
        if len(self.named) > MAX_NAMED:
            self.named = dict(list(self.named.items())[-MAX_NAMED:])

    def send(self, frame: Outgoing) -> None:
        """Sends a message, in one write with any others of this turn of the loop."""
        self._unsent += frame.encoded(self.as_json, self.language)
        if not self._is_write_due:
            self._is_write_due = True
            self._delayed_flush.soon(self._write)

    def send_unhurried(self, frame: Outgoing) -> None:
        """Sends a message, which on a busy node waits a little to share the next one's write."""
        if self._unsent:
            self._unsent += frame.encoded(self.as_json, self.language)
        elif self._load_meter.is_busy():
            self._unsent = frame.encoded(self.as_json, self.language)
            self._delayed_flush.later(self._write)
        else:
            self.send(frame)

    def answer(self, frame: Outgoing) -> None:
        """Send the direct answer to the request being served."""
        if self._request_id is not None:
            frame = Outgoing(msgspec.structs.replace(frame.message, id=self._request_id))
        self.unanswered, self._request_id, self.move_seq = False, None, None
        self.send(frame)

    def answer_later(self) -> Callable[[Message], None]:
        """Set the request being served aside. Gives the function that will answer it."""
        request_id, self._request_id, self.unanswered = self._request_id, None, False
        return lambda message: self.send(Outgoing(msgspec.structs.replace(message, id=request_id)))

    async def until_answered(self) -> None:
        """Waits until the client shows that it is still there."""
        self._write()
        await self._socket.until_answered()

    def refuse(self, refusal: Refusal) -> None:
        error = events.Error(
            refusal.code, refusal.message, self.move_seq, refusal.reason, refusal.retry_ms
        )
        self.answer(Outgoing(error))

    def close(self, reason: str, code: CloseCode = CloseCode.POLICY_VIOLATION) -> None:
        if not self.closing:
            self.closing = True
            self._write()
            self._socket.close(code, reason)

    def _write(self) -> None:
        unsent, self._unsent, self._is_write_due = self._unsent, b"", False
        if unsent:
            self._socket.write(unsent)
