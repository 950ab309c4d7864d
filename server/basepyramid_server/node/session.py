"""One socket from open to close: reads its requests in turn, and greets its guest."""

import asyncio
import logging

from websockets.asyncio.server import ServerConnection
from websockets.exceptions import ConnectionClosed

from basepyramid_protocol import codec, events, requests
from basepyramid_protocol.errors import Code, Refusal, bad_input
from basepyramid_server.node.allowances import Address, Allowance
from basepyramid_server.node.connection import Connection, Frame
from basepyramid_server.node.desk import Desk
from basepyramid_server.node.services import Services
from basepyramid_server.race.holders import holder_of
from basepyramid_server.race.room import Guest
from basepyramid_server.store.players import Banned

log = logging.getLogger(__name__)


class Session:
    def __init__(
        self,
        socket: ServerConnection,
        services: Services,
        address: Address,
        lan_address: str | None,
    ):
        self._socket, self._services, self._lan_address = socket, services, lan_address
        self._connection = Connection(socket, int(services.limits.unsent_kib * 1024))
        self._address = address
        self._messages = (
            Allowance(services.limits.messages) if services.allowances.enforced else None
        )
        self._flooding = Allowance(services.limits.flooding)
        self._desk: Desk | None = None

    @property
    def player(self) -> str | None:
        return self._desk.player if self._desk else None

    async def run(self) -> None:
        connection = self._connection
        loop = asyncio.get_running_loop()
        hello_timer = loop.call_later(self._services.limits.hello_s, self._close_if_silent)
        self._address.opened()
        try:
            frame = await self._socket.recv()
            connection.as_json = isinstance(frame, str)
            while True:
                # While closing, frames are still read, or the client's close could not be.
                if not connection.closing:
                    async with connection.turn:
                        await self._serve_frame(frame)
                frame = await self._socket.recv()
        except ConnectionClosed:
            pass
        finally:
            hello_timer.cancel()
            if self._desk:
                async with connection.turn:
                    await self._desk.close()
            await self._address.closed()

    def oust(self) -> None:
        self._connection.send(Frame(events.Error(Code.BANNED, Banned().message)))
        self._connection.close(Code.BANNED)

    def _close_if_silent(self) -> None:
        if self._desk is None:
            self._connection.close("no hello")

    async def _serve_frame(self, frame: str | bytes) -> None:
        connection = self._connection
        connection.expect_answer(None, None)
        try:
            if self._desk and (move := codec.plain_move(frame)):
                connection.expect_answer(move.id, move.seq)
                self._spend()
                await self._desk.move(move)
                return
            try:
                fields = codec.unpack(frame)
                connection.expect_answer(*codec.echoes(fields))
            finally:
                self._spend()  # junk counts too
            await self._serve(codec.to_request(fields))
        except Refusal as refusal:
            connection.refuse(refusal)
            self._services.metrics.refusals.labels(refusal.code).inc()
            if refusal.code in (Code.UNSUPPORTED_VERSION, Code.BANNED, Code.REPLACED):
                connection.close(refusal.code)
            elif refusal.code == Code.RATE_LIMITED and not self._flooding.spend():
                log.warning("Closed a connection for flooding.", extra={"player": self.player})
                self._address.flooded()
                connection.close(refusal.code)

    def _spend(self) -> None:
        if self._messages and not self._messages.spend():
            raise Refusal(Code.RATE_LIMITED, "Too many messages: slow down.")

    async def _serve(self, asked: requests.Request) -> None:
        if isinstance(asked, requests.Hello):
            if self._desk:
                raise bad_input("This connection has already said hello.")
            await self._hello(asked)
        elif self._desk:
            await self._desk.serve(asked)
        else:
            raise bad_input("Say hello first.")

    async def _hello(self, asked: requests.Hello) -> None:
        services, players = self._services, self._services.store.players
        await self._address.check_everywhere(services.referee.live_nodes)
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
        self._connection.id = holder_of(player, asked.window, asked.attempt, self._connection.id)
        self._desk = Desk(self._connection, Guest(player, name, asked.bot), services, self._address)
        welcome = events.Welcome(player, name, token, services.database.now(), self._lan_address)
        self._connection.answer(Frame(welcome))
