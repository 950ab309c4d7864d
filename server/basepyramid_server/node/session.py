"""Serves one socket's requests, one at a time and in order, from its opening to its close."""

import asyncio
import logging
from collections.abc import Coroutine
from functools import partial
from typing import Any

from websockets.frames import CloseCode

from basepyramid_protocol import codec, requests
from basepyramid_protocol.errors import Code, Refusal, bad_input
from basepyramid_protocol.sentences import t
from basepyramid_server.features.accounts.handlers import hello, without_hello
from basepyramid_server.features.accounts.members import check_may_compete
from basepyramid_server.features.accounts.newcomers import check_is_listing
from basepyramid_server.features.accounts.operators import check_is_operator
from basepyramid_server.net.connection import Connection, DelayedFlush, Outgoing
from basepyramid_server.net.dispatch import HANDLERS, Caller
from basepyramid_server.net.rate_limits import AddressLimits, RateLimiter, TokenBucket
from basepyramid_server.net.websocket import WebSocket
from basepyramid_server.rooms.membership import Membership
from basepyramid_server.rooms.move_store import MoveStore
from basepyramid_server.rooms.moves import MoveHandler
from basepyramid_server.rooms.renames import players_named_in
from basepyramid_server.rooms.start_costs import paid_by
from basepyramid_server.runtime.limits import LOOKUP_COST, MAX_QUEUED_FRAMES, REQUEST_COST
from basepyramid_server.runtime.services import Services

log = logging.getLogger(__name__)


class Session:
    """One socket's requests. It is in `everyone` until it has closed and served its last."""

    def __init__(
        self,
        socket: WebSocket,
        services: Services,
        address: AddressLimits,
        lan_address: str | None,
        everyone: set["Session"],
    ):
        self._socket, self._services, self._lan_address = socket, services, lan_address
        self._connection = Connection(socket, services[DelayedFlush], services.database.load_meter)
        self._connection.language = services.languages.default
        self._moves = services[MoveHandler]
        self._address, self._everyone = address, everyone
        self._messages = (
            TokenBucket(services.limits.messages) if services[RateLimiter].enforced else None
        )
        self._flooding = TokenBucket(services.limits.flooding)
        self._caller: Caller | None = None
        self._has_spoken = self._paused = self._last_was_move = False
        self._serving: asyncio.Task[None] | None = None
        self._ending: asyncio.Task[None] | None = None
        self._hello_timer = asyncio.get_running_loop().call_later(
            services.limits.hello_s, self._connection.close, "no hello"
        )
        everyone.add(self)
        address.opened()

    @property
    def player(self) -> str | None:
        return (self._caller and self._caller.player) or None

    @property
    def connection(self) -> Connection:
        return self._connection

    def on_message(self, frame: str | bytes) -> None:
        connection = self._connection
        if not self._has_spoken:
            self._has_spoken, connection.as_json = True, isinstance(frame, str)
        if connection.lock.take():
            if self._last_was_move:
                self._services[MoveStore].before_next_write(partial(self._begin, frame))
            else:
                self._begin(frame)
            return
        connection.lock.waiting.append(partial(self._begin_queued, frame))
        if len(connection.lock.waiting) >= MAX_QUEUED_FRAMES and not self._paused:
            self._paused = True
            self._socket.pause()

    def on_other_frame(self) -> None:
        if self._messages and not self._messages.spend():
            self._note_flooding()

    def lost(self) -> None:
        self._ending = asyncio.create_task(self._end())

    async def _end(self) -> None:
        try:
            async with self._connection.lock:
                self._hello_timer.cancel()
                if self._caller:
                    await self._caller.close()
            await self._address.closed()
        finally:
            self._everyone.discard(self)

    def _begin_queued(self, frame: str | bytes) -> None:
        if self._paused and len(self._connection.lock.waiting) < MAX_QUEUED_FRAMES // 2:
            self._paused = False
            self._socket.resume()
        self._begin(frame)

    def _begin(self, frame: str | bytes) -> None:
        """Starts to serve a frame, with the lock held. Every way on from here ends in `_finish`."""
        if self._connection.closing:
            self._finish(None)
            return
        try:
            asked = self._read(frame)
            if self._caller and isinstance(asked, requests.Move):
                self._last_was_move = True
                viewer, feed = self._caller[Membership].here()
                self._moves.submit(asked, viewer, feed, self._finish)
            else:
                self._last_was_move = False
                self._finish(self._serve(asked))
        except Exception as error:
            self._fail(error)
            self._finish(None)

    def _finish(self, rest: Coroutine[Any, Any, None] | None) -> None:
        """Releases the lock for the next request, after awaiting `rest` if there is any."""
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
            # Read early, so that even the refusal of a `hello` is in its language.
            if not self._caller and isinstance(tag := fields.get("language"), str):
                connection.language = self._services.languages.choose(tag)
        finally:
            self._spend()  # junk counts too
        return codec.to_request(fields)

    def _spend(self) -> None:
        if self._messages and not self._messages.spend():
            why, wait_ms = t("Too many messages: slow down."), self._services.limits.messages.gap_ms
            raise Refusal(Code.RATE_LIMITED, why, retry_ms=wait_ms)

    def _fail(self, error: Exception) -> None:
        """Answers a refusal, or closes the socket on a fault of the server's own."""
        connection = self._connection
        if not isinstance(error, Refusal):
            log.error("A request failed.", exc_info=error)
            connection.close("", CloseCode.INTERNAL_ERROR)
            return
        connection.refuse(error)
        self._services.metrics.refusals.labels(error.code).inc()
        if error.code in (Code.UNSUPPORTED_VERSION, Code.BANNED, Code.REPLACED):
            connection.close(error.code)
        elif error.code == Code.RATE_LIMITED:
            self._note_flooding()

    def _note_flooding(self) -> None:
        if not (self._connection.closing or self._flooding.spend()):
            log.warning("Closed a connection for flooding.", extra={"player": self.player})
            self._address.flooded()
            self._connection.close(Code.RATE_LIMITED)

    async def _take_turn(self, asked: requests.Request) -> None:
        """Waits for the address's `traffic` to cover a request. Only this connection waits."""
        if isinstance(asked, requests.Ping | requests.History):
            self._socket.share.credit -= 1  # a racer's moves would wait behind these
            return
        share = self._address.traffic()
        if not self._socket.is_open and share.is_empty():  # or a stopping node would wait too
            raise self._address.refusal("traffic")
        declared = HANDLERS.get(type(asked))  # one that `lookups` holds back as well costs less
        cost = LOOKUP_COST if declared and "lookups" in declared.limits else REQUEST_COST
        if not await share.pay(cost):
            raise self._address.refusal("traffic")

    async def _serve(self, asked: requests.Request) -> None:
        await self._take_turn(asked)
        if not isinstance(asked, requests.Hello):
            if self._caller:
                await _dispatch(self._caller, asked)
            else:
                await without_hello(asked, self._connection, self._services, self._address)
        elif self._caller:
            raise bad_input(t("This connection has already said hello."))
        else:
            self._caller = await hello(
                asked, self._connection, self._services, self._address, self._lan_address
            )
            self._hello_timer.cancel()


async def _dispatch(caller: Caller, asked: requests.Request) -> None:
    declared = HANDLERS[type(asked)]
    if not caller.player:
        check_is_listing(asked)
    if declared.for_members:
        check_may_compete(caller.services.site, caller.player)
    for limit in declared.limits:
        await caller.address.charge(limit)
    if declared.for_operators:
        await check_is_operator(caller.services, caller.player)
    with paid_by(caller.address):
        if declared.after_last_race:
            await caller[Membership].count_last_race()
        answer = await declared.answer(caller, asked)
    if answer is not None:
        caller.connection.answer(Outgoing(answer))
        caller.connection.note_named(players_named_in(answer))
