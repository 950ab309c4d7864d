"""A stand-in for a browser's push service, and a visit that leads to a push."""

import os
from base64 import urlsafe_b64encode
from collections.abc import Sequence
from typing import Self

from aiohttp import web
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from basepyramid_protocol.cards import Move
from benchmarks.shared.servers import free_port
from benchmarks.visits.tab import Tab


class PushService:
    def __init__(self) -> None:
        self.pushes, self._port = 0, free_port()
        self.origin = f"http://127.0.0.1:{self._port}"
        public = ec.generate_private_key(ec.SECP256R1()).public_key()
        point = public.public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
        keys = {"p256dh": point, "auth": os.urandom(16)}
        self._keys = {name: urlsafe_b64encode(key).decode() for name, key in keys.items()}

    async def __aenter__(self) -> Self:
        self._runner = web.ServerRunner(web.Server(self._take, access_log=None))
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", self._port).start()
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self._runner.cleanup()

    async def subscribe(self, tab: Tab) -> None:
        await tab.ask("subscribe_push", endpoint=f"{self.origin}/{id(tab)}", **self._keys)

    async def _take(self, request: web.BaseRequest) -> web.Response:
        self.pushes += 1
        return web.Response(status=201)


async def invite(host: Tab) -> str:
    """Makes an invitation, and puts the phone away. Gives the room's code."""
    room = await host.ask("create", open=True)
    host.close()
    return str(room["room"])


async def play_first(friend: Tab, code: str, moves: Sequence[Move], gap_s: float) -> None:
    """Opens an invitation and runs alone, so that its host is told that it is their turn."""
    await friend.ask("join", room=code)
    friend.forget_events()
    await friend.ask("race_later")
    await friend.first("board")
    await friend.play(moves, gap_s)
    await friend.ask("resign")
