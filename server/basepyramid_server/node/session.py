"""One socket from open to close: reads its requests in turn, and hands each to what serves it."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import assert_never

from websockets.asyncio.server import ServerConnection
from websockets.exceptions import ConnectionClosed

from basepyramid_protocol import codec, events, requests
from basepyramid_protocol.errors import Code, Refusal, bad_input
from basepyramid_server.node import limits, views
from basepyramid_server.node.connection import Connection, Frame
from basepyramid_server.node.feeds import Feeds
from basepyramid_server.node.referee import NoSuchRoom, Referee, new_race_id
from basepyramid_server.node.visit import Visit
from basepyramid_server.race import seating
from basepyramid_server.race.room import Guest
from basepyramid_server.store.database import Database
from basepyramid_server.store.players import PlayerStore


@dataclass(frozen=True)
class Services:
    """What all of a node's sessions share."""

    database: Database
    players: PlayerStore
    referee: Referee
    feeds: Feeds
    rates: limits.RateLimits


class Session:
    def __init__(self, socket: ServerConnection, services: Services, lan_address: str | None):
        self._socket, self._services, self._lan_address = socket, services, lan_address
        self._connection = Connection(socket)
        self._address = str((socket.remote_address or [""])[0])
        self._messages = services.rates.fresh(limits.MESSAGES)
        self._flooding = services.rates.fresh(limits.FLOODING)
        self._visit: Visit | None = None

    @property
    def player(self) -> str | None:
        return self._visit.guest.player if self._visit else None

    async def run(self) -> None:
        connection = self._connection
        loop = asyncio.get_running_loop()
        hello_timer = loop.call_later(limits.HELLO_TIMEOUT_S, self._close_if_silent)
        try:
            frame = await self._socket.recv()
            connection.as_json = isinstance(frame, str)
            while True:
                # While closing, frames are still read, or the client's close could not be.
                if not connection.closing:
                    await self._serve_frame(frame)
                frame = await self._socket.recv()
        except ConnectionClosed:
            pass
        finally:
            hello_timer.cancel()
            if self._visit:
                self._visit.disconnect()

    def _close_if_silent(self) -> None:
        if self._visit is None:
            self._connection.close("no hello")

    async def _serve_frame(self, frame: str | bytes) -> None:
        connection = self._connection
        connection.expect_answer(None, None)
        try:
            try:
                fields = codec.unpack(frame)
                connection.expect_answer(*codec.echoes(fields))
            finally:
                self._messages.spend()  # junk counts too
            await self._serve(codec.to_request(fields))
        except Refusal as refusal:
            connection.refuse(refusal)
            if refusal.code == Code.UNSUPPORTED_VERSION or self._is_flooding(refusal):
                connection.close(refusal.code)

    def _is_flooding(self, refusal: Refusal) -> bool:
        try:
            if refusal.code == Code.RATE_LIMITED:
                self._flooding.spend()
        except Refusal:
            return True
        return False

    async def _serve(self, asked: requests.Request) -> None:
        visit = self._visit
        if isinstance(asked, requests.Hello):
            if visit:
                raise bad_input("This connection has already said hello.")
            return await self._hello(asked)
        if visit is None:
            raise bad_input("Say hello first.")
        match asked:
            case requests.Move():
                await visit.move(asked)
            case requests.Create():
                self._allowance(limits.NEW_ROOMS).spend()
                await visit.create(asked)
            case requests.Join():
                await self._try_code(visit.join, asked.room)
            case requests.Watch():
                await self._try_code(visit.watch, asked.room)
            case requests.Leave():
                await visit.leave()
            case requests.Ready():
                await visit.act(seating.set_ready, asked.ready)
            case requests.Resign():
                await visit.act(seating.resign)
            case requests.Rematch():
                await visit.act(seating.rematch, new_race_id())
            case requests.Start():
                await visit.act(seating.start)
            case requests.Kick():
                await visit.act(seating.kick, asked.player)
            case requests.Lock():
                await visit.act(seating.lock, asked.locked)
            case requests.HandOver():
                await visit.act(seating.hand_over, asked.player)
            case requests.Rooms():
                rooms = await self._services.referee.rooms.newest_public(limits.MAX_LISTED_ROOMS)
                self._connection.answer(Frame(events.Rooms(list(map(views.listing, rooms)))))
            case _:
                assert_never(asked)
        return None

    async def _hello(self, asked: requests.Hello) -> None:
        services = self._services
        if asked.token is None:
            self._allowance(limits.NEW_PLAYERS).spend()
            player, name, token = await services.players.create(asked.name)
        else:
            token = asked.token
            player, name = await services.players.recognise(token, asked.name)
        guest = Guest(player, name, asked.bot)
        self._visit = Visit(self._connection, guest, services.referee, services.feeds)
        welcome = events.Welcome(player, name, token, services.database.now(), self._lan_address)
        self._connection.answer(Frame(welcome))

    async def _try_code(self, enter: Callable[[str], Awaitable[None]], code: str) -> None:
        guesses = self._allowance(limits.WRONG_CODES)
        guesses.check()
        try:
            await enter(code)
        except NoSuchRoom:
            guesses.spend()
            raise

    def _allowance(self, rate: limits.Rate) -> limits.Allowance:
        return self._services.rates.of(self._address, rate)
