"""A bare client that shares no code with the product, and remembers every frame."""

import asyncio
import itertools
import json

import msgpack
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed

PATIENCE_S = 20


class Wire:
    def __init__(self, socket, as_json):
        self.socket, self.as_json = socket, as_json
        self.frames = []
        self.unread = []
        self.player = self.token = None
        self._ids = itertools.count(1000)
        self._arrived = asyncio.Event()
        self._reader = asyncio.create_task(self._read())

    @classmethod
    async def open(cls, port, as_json=False):
        return cls(await connect(f"ws://127.0.0.1:{port}/ws", proxy=None), as_json)

    async def hello(self, **fields):
        welcome = await self.ask("hello", version=1, **fields)
        assert welcome["type"] == "welcome", welcome
        self.player, self.token = welcome["player"], welcome["token"]
        return self

    async def send(self, kind, /, **fields):
        message = {"type": kind, **fields}
        await self.socket.send(json.dumps(message) if self.as_json else msgpack.packb(message))

    async def ask(self, kind, /, **fields):
        request_id = next(self._ids)
        await self.send(kind, id=request_id, **fields)
        return await self.expect(None, id=request_id)

    async def refused(self, kind, /, **fields):
        answer = await self.ask(kind, **fields)
        assert answer["type"] == "error", answer
        return answer["code"]

    async def expect(self, kind, where=lambda message: True, **fields):
        """The first unread message that matches."""
        async with asyncio.timeout(PATIENCE_S):
            while True:
                for at, message in enumerate(self.unread):
                    same = all(message.get(name) == held for name, held in fields.items())
                    if kind in (None, message["type"]) and same and where(message):
                        return self.unread.pop(at)
                assert not self._reader.done(), f"closed while waiting for {kind} {fields}"
                self._arrived.clear()
                await self._arrived.wait()

    async def seen(self, kind, **fields):
        """All such messages that the server has sent up to now."""
        await self.ask("ping")
        return [
            message
            for message in self.frames
            if message["type"] == kind and all(message[k] == v for k, v in fields.items())
        ]

    async def move(self, seq, step):
        return await self.ask("move", seq=seq, action=step["action"], cards=step.get("cards"))

    async def play(self, game, start=0, stop=None):
        for seq, step in list(enumerate(game["moves"], start=1))[start:stop]:
            answer = await self.move(seq, step)
            assert (answer["type"], answer["seq"]) == ("diff", seq), answer

    async def closed(self):
        await asyncio.wait_for(asyncio.shield(self._reader), PATIENCE_S)
        return self.socket.close_code

    async def close(self):
        await self.socket.close()
        await self._reader

    async def _read(self):
        try:
            async for frame in self.socket:
                assert isinstance(frame, str) == self.as_json
                message = json.loads(frame) if self.as_json else msgpack.unpackb(frame)
                self.frames.append(message)
                self.unread.append(message)
                self._arrived.set()
        except ConnectionClosed:
            pass
        finally:
            self._arrived.set()


async def start_race(host, *rivals, **options):
    """Seat them all, start, and give the room's code. Seed 1 unless the options say otherwise."""
    options = {"seats": 1 + len(rivals), "seed": "1", "countdown_s": 0} | options
    code = (await host.ask("create", **options))["room"]
    for rival in rivals:
        assert (await rival.ask("join", room=code))["type"] == "room"
    for wire in (host, *rivals):
        await wire.ask("ready")
    for wire in (host, *rivals):
        await wire.expect("board", player=wire.player, seq=0)
    return code


async def room_with_a_seat_left(wires):
    """Seats and readies them all, and gives the room's code."""
    code = (await wires[0].ask("create", seats=len(wires) + 1, countdown_s=0))["room"]
    for wire in wires:
        await wire.ask("join", room=code)
        await wire.ask("ready")
    return code


def latest(wire, kind):
    return next((frame for frame in reversed(wire.frames) if frame["type"] == kind), {})


async def view(wire):
    """The room as this connection knows it once all that has been stored has reached it."""
    await wire.ask("history")
    return latest(wire, "room")


async def until(condition):
    """For what no event announces: keys in Redis, files, other processes."""
    async with asyncio.timeout(PATIENCE_S):
        while True:
            found = condition()
            if found := (await found if asyncio.iscoroutine(found) else found):
                return found
            await asyncio.sleep(0.01)
