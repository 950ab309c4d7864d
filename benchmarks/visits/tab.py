"""A browser tab with no browser: it makes the same requests, so that one core can run thousands."""

import asyncio
import re
import time
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from msgspec import json

from basepyramid_cli.load.socket import Socket
from basepyramid_protocol.cards import Move

PATIENCE_S, SOLVER_PATIENCE_S = 10, 30  # as in web/net/client.js
IDLE_S = 10  # as in web/net/connection.js
_HEADERS = (
    "Connection: keep-alive\r\nAccept-Encoding: gzip, deflate\r\nAccept-Language: en-US,en\r\n"
    "User-Agent: Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 Chrome/156.0 Safari/537.36\r\n"
    "Accept: text/html,application/xhtml+xml,application/xml;q=0.9,image/webp,*/*;q=0.8\r\n"
)

Line = tuple[asyncio.StreamReader, asyncio.StreamWriter]


class Failed(Exception):
    """The person would have seen an error."""


class Tab:
    def __init__(self, port: int, source: str = "127.0.0.1") -> None:
        self.sent: Counter[str] = Counter()  # by path, or by type of message
        self.move_s: list[float] = []  # from when each was due until its answer
        self.page_s: float | None = None
        self._port, self._source = port, source
        self._socket = Socket(f"ws://127.0.0.1:{port}/ws", self._hear)
        self._lines: list[Line] = []
        self._spare_lines: list[Line] = []
        self._answers: dict[int, asyncio.Future[Any]] = {}
        self._firsts: dict[str, asyncio.Future[Any]] = defaultdict(asyncio.Future)
        self._heard_at = 0.0

    async def fetch(self, path: str, method: str = "GET", header: str = "") -> None:
        self.sent[kind_of(path)] += 1
        host = f"127.0.0.1:{self._port}"
        asking = f"{method} {path} HTTP/1.1\r\nHost: {host}\r\nOrigin: http://{host}\r\n"
        async with asyncio.timeout(PATIENCE_S):
            reader, writer = line = await self._line()
            writer.write(f"{asking}{_HEADERS}{header}\r\n".encode())
            head = await reader.readuntil(b"\r\n\r\n")
            length = re.search(rb"(?i)content-length: (\d+)", head)
            await reader.readexactly(int(length[1]) if length else 0)
        if head[9:12] != b"200":
            raise Failed(f"{kind_of(path)}: {head[9:12].decode()}")
        self._spare_lines.append(line)

    async def connect(self, **fields: object) -> Any:
        self.sent["/ws"] += 1
        await asyncio.wait_for(self._socket.open(self._source), PATIENCE_S)
        device = "Chrome on Linux"
        return await self.ask("hello", version=1, wait=True, guide=True, device=device, **fields)

    def ask(self, kind: str, **fields: object) -> "asyncio.Future[Any]":
        """Sends a request at once. Its answer raises Failed if it is an error, or is too late."""
        self.sent[kind] += 1
        loop, number = asyncio.get_running_loop(), self.sent.total()
        self._socket.send(json.encode({"type": kind, "id": number, **fields}), text=True)
        self._answers[number] = answer = loop.create_future()
        patience = SOLVER_PATIENCE_S if kind in ("review", "trap") else PATIENCE_S
        timer = loop.call_later(patience, self._hear_late, number, kind)
        answer.add_done_callback(lambda _: timer.cancel())
        return answer

    async def first(self, kind: str, patience_s: float = PATIENCE_S) -> Any:
        """Waits for the first event of this type, and pings meanwhile as a browser does."""
        event = self._firsts[kind]
        async with asyncio.timeout(patience_s):
            while not event.done():
                await asyncio.wait([event], timeout=self._heard_at + IDLE_S - time.monotonic())
                await self.ping_if_quiet()
        return event.result()

    def forget_events(self) -> None:
        self._firsts.clear()

    async def ping_if_quiet(self) -> None:
        if time.monotonic() >= self._heard_at + IDLE_S:
            await self.ask("ping")

    async def play(self, moves: Sequence[Move], gap_s: float) -> None:
        due = time.monotonic()
        for seq, move in enumerate(moves, start=1):
            await asyncio.sleep((due := due + gap_s) - time.monotonic())
            await self.ask("move", seq=seq, action=move.action, cards=move.cards or None)
            self.move_s.append(time.monotonic() - due)

    def close(self) -> None:
        self._socket.close()
        for _, writer in self._lines:
            writer.close()

    async def _line(self) -> Line:
        if self._spare_lines:
            return self._spare_lines.pop()
        local = self._source, 0
        line = await asyncio.open_connection("127.0.0.1", self._port, local_addr=local)
        self._lines.append(line)
        return line

    def _hear(self, frame: bytes) -> None:
        event, self._heard_at = json.decode(frame), time.monotonic()
        if not (first := self._firsts[event["type"]]).done():
            first.set_result(event)
        if (answer := self._answers.pop(event.get("id"), None)) and not answer.done():
            if event["type"] == "error":
                answer.set_exception(Failed(event["message"]))
            else:
                answer.set_result(event)

    def _hear_late(self, number: int, kind: str) -> None:
        self._hear(json.encode({"type": "error", "id": number, "message": f"{kind}: no answer"}))


def kind_of(path: str) -> str:
    """Gives a path without the parts that differ from run to run."""
    return re.sub(r"\?.*|(?<=^/t/).*|(?<=/app)-\w+", "", path)
