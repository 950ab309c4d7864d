"""One socket from open to close: reads its requests in turn, and greets its guest."""

import asyncio
import logging
from collections.abc import Coroutine
from functools import partial
from typing import Any

from websockets.frames import CloseCode

from basepyramid_protocol import codec, events, requests
from basepyramid_protocol.errors import Code, Refusal, bad_input
from basepyramid_server.node.api.dispatch import Desk
from basepyramid_server.node.net.connection import Connection, Outgoing
from basepyramid_server.node.net.rate_limits import AddressLimits, TokenBucket
from basepyramid_server.node.net.websocket import WebSocket
from basepyramid_server.node.runtime.limits import MAX_QUEUED_FRAMES
from basepyramid_server.node.services import Services
from basepyramid_server.race.connection_ids import connection_id
from basepyramid_server.race.room import Guest
from basepyramid_server.store.players import Banned

log = logging.getLogger(__name__)


class Session:
    """It is in `everyone` until its socket has closed and its last request has been served."""

    def __init__(
        self,
        socket: WebSocket,
        services: Services,
        address: AddressLimits,
        lan_address: str | None,
        everyone: set["Session"],
    ):
        self._socket, self._services, self._lan_address = socket, services, lan_address
        self._connection = Connection(socket, services.delayed_flush, services.database.load_meter)
        self._address, self._everyone = address, everyone
        self._messages = (
            TokenBucket(services.limits.messages) if services.rate_limiter.enforced else None
        )
        self._flooding = TokenBucket(services.limits.flooding)
        self._desk: Desk | None = None
        self._has_spoken = self._paused = False
        self._serving: asyncio.Task[None] | None = None
        self._ending: asyncio.Task[None] | None = None
        self._hello_timer = asyncio.get_running_loop().call_later(
            services.limits.hello_s, self._connection.close, "no hello"
        )
        everyone.add(self)
        address.opened()

    @property
    def player(self) -> str | None:
        return self._desk.player if self._desk else None

    def on_message(self, frame: str | bytes) -> None:
        connection = self._connection
        if not self._has_spoken:
            self._has_spoken, connection.as_json = True, isinstance(frame, str)
        if connection.lock.take():
            self._begin(frame)
            return
        connection.lock.waiting.append(partial(self._begin_queued, frame))
        if len(connection.lock.waiting) >= MAX_QUEUED_FRAMES and not self._paused:
            self._paused = True
            self._socket.pause()

    def lost(self) -> None:
        self._ending = asyncio.create_task(self._end())

    def oust(self) -> None:
        self._connection.send(Outgoing(events.Error(Code.BANNED, Banned().message)))
        self._connection.close(Code.BANNED)

    async def _end(self) -> None:
        try:
            async with self._connection.lock:
                self._hello_timer.cancel()
                if self._desk:
                    await self._desk.close()
            await self._address.closed()
        finally:
            self._everyone.discard(self)

    def _begin_queued(self, frame: str | bytes) -> None:
        if self._paused and len(self._connection.lock.waiting) < MAX_QUEUED_FRAMES // 2:
            self._paused = False
            self._socket.resume()
        self._begin(frame)

    def _begin(self, frame: str | bytes) -> None:
        """With the turn held. Every way on from here ends in `_finish`."""
        if self._connection.closing:
            self._finish(None)
            return
        try:
            asked = self._read(frame)
            if self._desk and isinstance(asked, requests.Move):
                self._desk.move(asked, self._finish)
            else:
                self._finish(self._serve(asked))
        except Exception as error:
            self._fail(error)
            self._finish(None)

    def _finish(self, rest: Coroutine[Any, Any, None] | None) -> None:
        if rest is None:
            self._connection.lock.release()
        else:
            self._serving = asyncio.create_task(self._await(rest))

    async def _await(self, rest: Coroutine[Any, Any, None]) -> None:
        try:
            await rest
        except Exception as error:
            self._fail(error)
        finally:
            self._serving = None
            self._finish(None)

    def _read(self, frame: str | bytes) -> requests.Request:
        connection = self._connection
        if move := codec.plain_move(frame):
            connection.expect_answer(move.id, move.seq)
            self._spend()
            return move
        connection.expect_answer(None, None)
        try:
            fields = codec.unpack(frame)
            connection.expect_answer(*codec.echoes(fields))
        finally:
            self._spend()  # junk counts too
        return codec.to_request(fields)

    def _spend(self) -> None:
        if self._messages and not self._messages.spend():
            raise Refusal(Code.RATE_LIMITED, "Too many messages: slow down.")

    def _fail(self, error: Exception) -> None:
        connection = self._connection
        if not isinstance(error, Refusal):
            log.error("A request failed.", exc_info=error)
            connection.close("", CloseCode.INTERNAL_ERROR)
            return
        connection.refuse(error)
        self._services.metrics.refusals.labels(error.code).inc()
        if error.code in (Code.UNSUPPORTED_VERSION, Code.BANNED, Code.REPLACED):
            connection.close(error.code)
        elif error.code == Code.RATE_LIMITED and not self._flooding.spend():
            log.warning("Closed a connection for flooding.", extra={"player": self.player})
            self._address.flooded()
            connection.close(error.code)

    async def _serve(self, asked: requests.Request) -> None:
        if isinstance(asked, requests.Hello):
            if self._desk:
                raise bad_input("This connection has already said hello.")
            await self._hello(asked)
        elif self._desk and not isinstance(asked, requests.Move):
            await self._desk.serve(asked)
        else:
            raise bad_input("Say hello first.")

    async def _hello(self, asked: requests.Hello) -> None:
        services, players = self._services, self._services.store.players
        await self._address.check_everywhere(services.updater.live_nodes)
        if asked.token is not None:
            player, name = await players.recognise(asked.token)
        elif asked.link is not None:
            async with self._address.guessing():
                player, name = await players.follow_link(asked.link)
        else:
            await self._address.spend("new_players")
            player, name = await players.create(asked.name)
        if asked.name not in (None, name):
            await players.rename(player, name := str(asked.name))
        token = asked.token or await players.issue_token(player)
        self._connection.id = connection_id(
            player, asked.window, asked.attempt, self._connection.id
        )
        self._desk = Desk(self._connection, Guest(player, name, asked.bot), services, self._address)
        self._hello_timer.cancel()
        welcome = events.Welcome(player, name, token, services.database.now(), self._lan_address)
        self._connection.answer(Outgoing(welcome))
