"""The node's own handling of WebSocket frames, held against the `websockets` library's."""

import asyncio
import json

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from websockets.client import ClientProtocol
from websockets.frames import Frame, Opcode
from websockets.uri import parse_uri

from basepyramid_server.net import framing, http_connection, websocket
from basepyramid_server.node.session import Session
from basepyramid_server.runtime.limits import MAX_QUEUED_FRAMES
from basepyramid_server.runtime.lock import CallbackLock
from tests.support.wire import PATIENCE_S, until

HELLO = b'{"type": "hello", "version": 1}'


def masked(body, opcode=Opcode.TEXT, fin=True):
    return Frame(opcode, body, fin).serialize(mask=True)


def ping(number):
    return json.dumps({"type": "ping", "id": number}).encode()


class Raw:
    """A client that chooses every byte, and where each write ends. It answers no ping."""

    async def open(self, port):
        self.reader, self.writer = await asyncio.open_connection("127.0.0.1", port)
        self._protocol = ClientProtocol(parse_uri(f"ws://127.0.0.1:{port}/ws"))
        self._protocol.send_request(self._protocol.connect())
        self.request, self._unread = b"".join(self._protocol.data_to_send()), []

    async def greet(self):
        await self.write(self.request)
        assert (await self.next()).status_code == 101
        await self.write(masked(HELLO))
        assert json.loads((await self.next()).data)["type"] == "welcome"

    async def write(self, *pieces):
        for piece in pieces:
            self.writer.write(piece)
            await asyncio.sleep(0.002)  # so that the node reads each by itself

    async def next(self):
        while not self._unread:
            data = await asyncio.wait_for(self.reader.read(65536), PATIENCE_S)
            assert data, "closed"
            self._protocol.receive_data(data)
            self._unread += self._protocol.events_received()
        return self._unread.pop(0)

    async def answered(self):
        return json.loads((await self.next()).data)["id"]

    async def close_code(self):
        frame = await self.next()
        assert frame.opcode is Opcode.CLOSE
        return int.from_bytes(frame.data[:2])

    async def rest(self):
        try:
            return await asyncio.wait_for(self.reader.read(), PATIENCE_S)
        except ConnectionResetError:
            return b""


@pytest.fixture
def new_raw(node, stack):
    async def connect():
        await (raw := Raw()).open(node.port)
        stack.callback(raw.writer.close)
        stack.callback(raw.writer.transport.abort)
        return raw

    return connect


@pytest.fixture
async def raw(new_raw):
    await (raw := await new_raw()).greet()
    return raw


@pytest.mark.parametrize("size", [0, 125, 126, 65535, 65536])
@pytest.mark.parametrize("opcode", [Opcode.TEXT, Opcode.BINARY])
def test_frames_are_written_as_the_library_writes_them(size, opcode):
    body = b"x" * size
    assert framing.framed(body, opcode is Opcode.TEXT) == Frame(opcode, body).serialize(mask=False)


@given(st.binary(max_size=200), st.sampled_from([Opcode.TEXT, Opcode.BINARY]), st.booleans())
@example(b"x" * 125, Opcode.TEXT, True)
@example(b"x" * 126, Opcode.TEXT, True)
@example(b"", Opcode.BINARY, True)
def test_short_cut_reads_exactly_one_whole_short_frame(body, opcode, fin):
    data, expected = masked(body, opcode, fin), None
    if fin and len(body) <= 125 and (opcode is Opcode.BINARY or body.isascii()):
        expected = body if opcode is Opcode.BINARY else body.decode()
    assert framing.short_message(data) == expected
    assert framing.size_from_client(len(body)) == len(data)
    for other in (data[:-1], data + data, Frame(opcode, body).serialize(mask=False)):
        assert framing.short_message(other) is None


async def test_frames_may_be_cut_anywhere(raw):
    for cut in range(1, len(masked(ping(0))) + 8):
        both = masked(ping(cut)) + masked(ping(-cut))
        await raw.write(both[:cut], both[cut:], masked(ping(0)))
        assert [await raw.answered() for _ in range(3)] == [cut, -cut, 0]


async def test_part_of_a_long_frame_is_not_taken_for_a_short_one(raw):
    inner = masked(ping(1))
    head = bytes([0x82, 0x80 + len(inner), 0, 0, 0, 0])  # with a mask that changes nothing
    await raw.write(head, inner, masked(ping(2)))
    assert json.loads((await raw.next()).data)["code"] == "bad_message"
    assert await raw.answered() == 2


async def test_fragments_make_one_message_with_a_ping_between_them(raw):
    text = json.dumps({"type": "ping", "id": "é"}, ensure_ascii=False).encode()
    middle = text.index("é".encode()) + 1
    await raw.write(
        masked(text[:middle], fin=False),
        masked(b"there?", Opcode.PING),
        masked(text[middle:], Opcode.CONT),
    )
    pong = await raw.next()
    assert (pong.opcode, pong.data) == (Opcode.PONG, b"there?")
    assert await raw.answered() == "é"


@pytest.mark.parametrize(
    ("pieces", "code"),
    [
        ([masked(b"\xff")], 1007),
        ([Frame(Opcode.TEXT, ping(1)).serialize(mask=False)], 1002),
        ([masked(b"{", fin=False), masked(ping(1))], 1002),
        ([masked(b"x" * 4000, fin=False), masked(b"x" * 100, Opcode.CONT)], 1009),
    ],
    ids=["not UTF-8", "unmasked", "a message inside another", "too big in all"],
)
async def test_broken_frames_close_the_socket_with_their_code(raw, pieces, code):
    await raw.write(*pieces)
    assert await raw.close_code() == code


async def test_more_requests_than_the_queue_holds_are_all_answered_in_order(raw):
    numbers = range(5 * MAX_QUEUED_FRAMES)
    await raw.write(b"".join(masked(ping(number)) for number in numbers), masked(ping(-1)))
    assert [await raw.answered() for _ in range(len(numbers) + 1)] == [*numbers, -1]


@pytest.mark.parametrize(
    "frame",
    [masked(b"", Opcode.PONG), masked(b"", Opcode.PING), masked(b"", Opcode.CONT, fin=False)],
    ids=["pong", "ping", "empty fragment"],
)
async def test_flood_of_frames_that_are_no_message_closes_the_socket(raw, frame):
    await raw.write(masked(b"", fin=False) + frame * 400)
    while (answer := await raw.next()).opcode is Opcode.PONG:
        pass
    assert (answer.opcode, answer.data[2:]) == (Opcode.CLOSE, b"rate_limited")


async def test_one_turn_of_the_loop_parses_only_a_slice_of_a_long_read(raw, node, monkeypatch):
    [socket], seen = node._listener._sockets, []
    monkeypatch.setattr(Session, "on_other_frame", lambda session: seen.append(1))
    pong, socket.share.credit = masked(b"", Opcode.PONG), 10_000
    socket.data_received(pong * 1000 + masked(ping(7)))
    assert len(seen) == websocket.SLICE_BYTES // len(pong)
    assert await raw.answered() == 7
    assert len(seen) == 1000


async def test_frame_before_the_handshakes_answer_is_not_served(new_raw):
    raw = await new_raw()
    await raw.write(raw.request + masked(HELLO))
    assert (await raw.rest()).startswith(b"HTTP/1.1 400 ")


async def test_request_that_never_ends_is_dropped(new_raw, monkeypatch):
    monkeypatch.setattr(http_connection, "REQUEST_S", 0.05)
    raw = await new_raw()
    await raw.write(raw.request[:-2])
    assert (await raw.rest()).startswith(b"HTTP/1.1 408 ")


async def test_silent_client_is_pinged_and_then_dropped(new_raw, monkeypatch):
    monkeypatch.setattr(websocket, "QUIET_S", 0.02)
    raw = await new_raw()
    await raw.write(raw.request)
    await raw.next()
    assert (await raw.next()).opcode is Opcode.PING
    assert await raw.close_code() == 1011


async def test_client_that_answers_pings_stays(raw, node):
    [socket] = node._listener._sockets
    for _ in range(3):
        socket._check_life()
        socket._check_life()
        assert (await raw.next()).opcode is Opcode.PING
        await raw.write(masked(b"", Opcode.PONG))
        await until(lambda: socket._quiet == 0)
    await raw.write(masked(ping(1)))
    assert await raw.answered() == 1


@pytest.mark.parametrize("turns_before_cancelling", [0, 1, 2])
async def test_turn_passes_on_from_a_waiter_that_is_cancelled(turns_before_cancelling):
    async def wait_for_it(hold):
        async with lock:
            await hold.wait()

    lock, never, at_once = CallbackLock(), asyncio.Event(), asyncio.Event()
    at_once.set()
    assert lock.take()
    first, second = (asyncio.create_task(wait_for_it(hold)) for hold in (never, at_once))
    await asyncio.sleep(0)
    lock.release()
    for _ in range(turns_before_cancelling):
        await asyncio.sleep(0)
    first.cancel()
    await asyncio.wait_for(second, PATIENCE_S)
    assert lock.take()
    assert not lock.take()
