"""A table of the load on a basepyramid server."""

import asyncio
from functools import partial
from typing import Any

import msgspec

from basepyramid_cli.load.generator import Table
from basepyramid_cli.load.socket import Socket
from basepyramid_protocol import Code, Move, Refusal

PATIENCE_S = 30


class Races(Table):
    """Races on seeds that the load chooses, in MessagePack or in JSON as browsers do."""

    def __init__(self, url: str, as_json: bool = False) -> None:
        super().__init__()
        self.code = ""
        self._commit = ""
        self._url, self._as_json = url, as_json
        self._codec = msgspec.json if as_json else msgspec.msgpack
        self._sockets: list[Socket] = []
        self._players = ["", ""]
        self._wanted: list[tuple[str, asyncio.Future[dict[str, Any]]] | None] = [None, None]
        self._refusal: Refusal | None = None

    async def begin(self, seed: str) -> None:
        await self._begin(seed=seed)

    async def _begin(self, **options: object) -> None:
        if not self._sockets:
            self._sockets = [Socket(self._url, partial(self._hear, side)) for side in (0, 1)]
            for side, socket in enumerate(self._sockets):
                await socket.open()
                self._players[side] = (
                    await self._ask(side, "welcome", "hello", version=1, bot=True)
                )["player"]
        self.code = (
            await self._ask(0, "room", "create", countdown_s=0, time_limit_s=3600, **options)
        )["room"]
        await self._ask(1, "room", "join", room=self.code)
        await asyncio.gather(*(self._ask(side, "board", "ready") for side in (0, 1)))

    def send(self, side: int, seq: int, move: Move) -> None:
        if self._refusal:
            raise self._refusal
        self._say(side, {"type": "move", "seq": seq, **move._asdict()})

    def close(self) -> None:
        for socket in self._sockets:
            socket.close()

    def _say(self, side: int, message: dict[str, object]) -> None:
        self._sockets[side].send(self._codec.encode(message), text=self._as_json)

    async def _ask(self, side: int, answer: str, kind: str, **fields: object) -> dict[str, Any]:
        future = asyncio.get_running_loop().create_future()
        self._wanted[side] = answer, future
        self._say(side, {"type": kind, "id": 1, **fields})
        try:
            async with asyncio.timeout(PATIENCE_S):
                found: dict[str, Any] = await future
        except TimeoutError:
            raise Refusal(Code.UNAVAILABLE, "The server stopped answering.") from None
        return found

    def _hear(self, side: int, frame: bytes) -> None:
        event = self._codec.decode(frame)
        kind, wanted = event["type"], self._wanted[side]
        if kind == "room":
            self._commit = event["commit"] or ""
        if kind == "diff":
            if event["player"] == self._players[side]:
                self.seats[side].answered()
        elif kind == "error":
            self._refusal = Refusal(event["code"], event["message"])
            if wanted and not wanted[1].done():
                wanted[1].set_exception(self._refusal)
        elif wanted and kind == wanted[0] and (kind == "board" or "id" in event):
            self._wanted[side] = None
            if not wanted[1].done():
                wanted[1].set_result(event)
