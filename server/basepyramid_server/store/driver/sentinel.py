"""Sends commands to whichever server the sentinels say is the primary, and follows their word.

After a planned fail-over the old primary goes on taking writes for about 10 s, and all of them are
lost. So a node cannot wait for an error. It holds its calls back from the moment that a replica is
chosen, which is before that replica stops following, and sends them on once it is promoted.

Only the sentinel that leads a fail-over announces that choice, and any of them can lead. So a node
follows every sentinel that those in its URL know of.
"""

import asyncio
import logging
from collections.abc import Iterable
from contextlib import suppress
from typing import Any, NamedTuple

from redis.asyncio.connection import AbstractConnection
from redis.exceptions import ConnectionError as RedisConnectionError

from basepyramid_server.store.driver.errors import described
from basepyramid_server.store.driver.load import LoadMeter
from basepyramid_server.store.driver.multiplexer import Commands, Multiplexer
from basepyramid_server.store.driver.resp import RespConnection, packed
from basepyramid_server.store.driver.topology import FAILURES, TIMEOUT_S, SinglePrimary
from basepyramid_server.store.driver.urls import Address, RedisUrl

SENTINEL_TIMEOUT_S = 0.5
ASK_S = 1  # in case an announcement is missed
RETRY_S = 0.2
LONGEST_HOLD_S = 10  # in case the sentinel that leads a fail-over dies during it

_CHOSEN = b"+selected-slave"
_ABANDONED = (b"-failover-abort-slave-timeout", b"-failover-abort-no-good-slave")
_NEWS = (_CHOSEN, *_ABANDONED, b"+promoted-slave", b"+switch-master", b"+config-update-from")

log = logging.getLogger(__name__)


class _Opinion(NamedTuple):
    epoch: int  # which each fail-over raises, so that a sentinel that is behind can be told
    primary: str
    peers: frozenset[Address]  # the other sentinels that it knows of


class SentinelPrimary(SinglePrimary):
    """Its one `owner` is the primary's address, or empty until a sentinel has given that."""

    def __init__(self, url: RedisUrl, load_meter: LoadMeter) -> None:
        super().__init__(url, load_meter)
        self._primary, self._epoch = "", 0
        self._opinions: dict[Address, _Opinion] = {}
        self._failures: dict[Address, BaseException] = {}
        self._followers: dict[Address, asyncio.Task[None]] = {}
        self._warned_of: set[Address] = set()
        self._all_heard, self._replaced, self._may_send = (asyncio.Event() for _ in range(3))
        self._hold: asyncio.TimerHandle | None = None

    def owner(self, key: str | bytes) -> str:
        return self._primary

    def connection_to(self, owner: str) -> AbstractConnection:
        if not owner or owner != self._primary:
            raise RedisConnectionError("that server is not the primary")
        return self._url.connection(Address.parse(owner))

    async def send(self, commands: Commands, urgent: bool) -> list[Any]:
        if not self._may_send.is_set():
            await self.locate()
            async with asyncio.timeout(TIMEOUT_S):
                await self._may_send.wait()
        return await self.line_to(self._primary).send(commands, urgent)

    async def locate(self) -> None:
        self._start_following(self._url.sentinels)
        await self._all_heard.wait()
        if not self._primary:
            reasons = "; ".join(
                f"{one}: {why or 'no answer'}" for one, why in self._failures.items()
            )
            raise RedisConnectionError(f"no sentinel names a primary ({reasons})")

    async def until_replaced(self, owner: str) -> None:
        while owner == self._primary:
            await self._replaced.wait()

    async def close(self) -> None:
        while running := [one for one in self._followers.values() if one.cancel()]:
            await asyncio.wait(running)
        self._release()
        await super().close()

    def _start_following(self, sentinels: Iterable[Address]) -> None:
        for one in sentinels:
            if one not in self._followers:
                self._followers[one] = asyncio.create_task(self._follow(one))

    def _is_retired(self, sentinel: Address) -> bool:
        """Says whether a sentinel that was discovered has been forgotten by all that answer."""
        if sentinel in self._url.sentinels or not self._opinions:
            return False
        return not any(sentinel in opinion.peers for opinion in self._opinions.values())

    async def _follow(self, sentinel: Address) -> None:
        while True:
            news = asyncio.Event()
            try:
                async with asyncio.TaskGroup() as tasks:
                    tasks.create_task(self._listen(sentinel, news))
                    tasks.create_task(self._keep_asking(sentinel, news))
            except* FAILURES as failures:
                self._opinions.pop(sentinel, None)
                self._failures[sentinel] = failures.exceptions[0]
                self._decide()
            if self._is_retired(sentinel):
                del self._followers[sentinel], self._failures[sentinel]
                self._warned_of.discard(sentinel)
                return
            if self._primary:  # or else the start fails, and says why
                self._warn(sentinel, "Cannot follow a sentinel", self._failures[sentinel])
            await asyncio.sleep(RETRY_S)

    def _warn(self, sentinel: Address, what: str, error: BaseException) -> None:
        if sentinel not in self._warned_of:
            self._warned_of.add(sentinel)
            facts = {"sentinel": str(sentinel), "error": described(error)}
            log.warning("%s, so a planned fail-over may lose moves.", what, extra=facts)

    async def _listen(self, sentinel: Address, news: asyncio.Event) -> None:
        def hear(reply: Any) -> None:
            if isinstance(reply, list) and reply[0] == b"message":
                if f" @ {self._url.service} ".encode() in reply[2] and reply[1] == _CHOSEN:
                    self._hold_calls()
                elif self._url.service.encode() in reply[2].split() and reply[1] in _ABANDONED:
                    self._release()
                news.set()

        line = RespConnection(hear)
        line.write(packed([("SUBSCRIBE", *_NEWS)]))
        await line.run(self._url.sentinel_connection(sentinel))

    async def _keep_asking(self, sentinel: Address, news: asyncio.Event) -> None:
        name = self._url.service
        line = Multiplexer(self._url.sentinel_connection(sentinel), LoadMeter(), SENTINEL_TIMEOUT_S)
        asking = [
            ("SENTINEL", what, name) for what in ("MASTER", "GET-MASTER-ADDR-BY-NAME", "SENTINELS")
        ]
        try:
            while True:
                news.clear()
                about, address, others = await line.send(asking, urgent=True)
                if not (isinstance(about, list) and isinstance(address, list)):
                    raise RedisConnectionError(f"it does not watch {name}")
                if isinstance(others, Exception):
                    self._warn(sentinel, "A sentinel will not list the others", others)
                    others = []
                else:
                    self._warned_of.discard(sentinel)
                peers = frozenset(
                    Address(one[b"ip"].decode(), int(one[b"port"])) for one in map(_fields, others)
                )
                epoch = int(_fields(about)[b"config-epoch"])
                self._opinions[sentinel] = _Opinion(epoch, b":".join(address).decode(), peers)
                self._start_following(peers)
                self._decide()
                with suppress(TimeoutError):
                    async with asyncio.timeout(ASK_S):
                        await news.wait()
        finally:
            line.close()

    def _decide(self) -> None:
        """Takes the newest opinion of those sentinels that answer, once each has had its say."""
        unheard = self._followers.keys() - self._opinions.keys() - self._failures.keys()
        if unheard and not self._all_heard.is_set():
            return
        self._all_heard.set()
        if not self._opinions:
            return
        newest = max(
            self._opinions.values(), key=lambda one: (one.epoch, one.primary == self._primary)
        )
        # An older word stands only if it is everyone's, as when the sentinels are set up afresh.
        if newest.epoch < self._epoch and len(self._opinions) < len(self._followers):
            return
        self._epoch = newest.epoch
        if newest.primary != self._primary:
            if self._primary:
                log.warning("Redis has failed over.", extra={"primary": newest.primary})
            self._forget(self._primary)
            self._primary = newest.primary
            self._replaced.set()
            self._replaced = asyncio.Event()
            self._release()

    def _hold_calls(self) -> None:
        self._release()
        self._may_send.clear()
        self._hold = asyncio.get_running_loop().call_later(LONGEST_HOLD_S, self._release)

    def _release(self) -> None:
        if self._hold:
            self._hold.cancel()
        if self._primary:
            self._may_send.set()


def _fields(flat: list[bytes]) -> dict[bytes, bytes]:
    return dict(zip(flat[::2], flat[1::2], strict=True))
