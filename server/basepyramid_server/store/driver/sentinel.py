"""Sends commands to whichever server the sentinels say is the primary, and follows their word.

After a planned fail-over the old primary goes on taking writes for about 10 s, and all of them are
lost. So a node cannot wait for an error. It holds its calls back from the moment that a replica is
chosen, which is before that replica stops following, and sends them on once it is promoted.
"""

import asyncio
import logging
from contextlib import suppress
from typing import Any, NamedTuple

from redis.asyncio.connection import AbstractConnection
from redis.exceptions import ConnectionError as RedisConnectionError

from basepyramid_server.store.driver.load import LoadMeter
from basepyramid_server.store.driver.multiplexer import Commands, Multiplexer
from basepyramid_server.store.driver.resp import RespConnection, packed
from basepyramid_server.store.driver.single import SinglePrimary
from basepyramid_server.store.driver.topology import FAILURES, TIMEOUT_S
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


class SentinelPrimary(SinglePrimary):
    """Its one `owner` is the primary's address, or empty until a sentinel has given that."""

    def __init__(self, url: RedisUrl, load_meter: LoadMeter) -> None:
        super().__init__(url, load_meter)
        self._primary, self._epoch = "", 0
        self._opinions: dict[Address, _Opinion] = {}
        self._failures: dict[Address, BaseException] = {}
        self._followers: list[asyncio.Task[None]] = []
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
        if not self._followers:
            self._followers = [
                asyncio.create_task(self._follow(one)) for one in self._url.sentinels
            ]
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
        for follower in self._followers:
            follower.cancel()
        if self._followers:
            await asyncio.wait(self._followers)
        self._release()
        await super().close()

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
            await asyncio.sleep(RETRY_S)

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
        asking = [("SENTINEL", "MASTER", name), ("SENTINEL", "GET-MASTER-ADDR-BY-NAME", name)]
        try:
            while True:
                news.clear()
                about, address = await line.send(asking, urgent=True)
                if not (isinstance(about, list) and isinstance(address, list)):
                    raise RedisConnectionError(f"it does not watch {name}")
                epoch = dict(zip(about[::2], about[1::2], strict=True))[b"config-epoch"]
                self._opinions[sentinel] = _Opinion(int(epoch), b":".join(address).decode())
                self._decide()
                with suppress(TimeoutError):
                    async with asyncio.timeout(ASK_S):
                        await news.wait()
        finally:
            line.close()

    def _decide(self) -> None:
        """Takes the newest opinion of those sentinels that answer, once each has had its say."""
        if len(self._opinions.keys() | self._failures.keys()) < len(set(self._url.sentinels)):
            return
        self._all_heard.set()
        if not self._opinions:
            return
        newest = max(
            self._opinions.values(), key=lambda one: (one.epoch, one.primary == self._primary)
        )
        # An older word stands only if it is everyone's, as when the sentinels are set up afresh.
        if newest.epoch < self._epoch and len(self._opinions) < len(set(self._url.sentinels)):
            return
        self._epoch = newest.epoch
        if newest.primary != self._primary:
            if self._primary:
                log.warning("Redis has failed over.", extra={"primary": newest.primary})
            if line := self._lines.pop(self._primary, None):
                line.close()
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
