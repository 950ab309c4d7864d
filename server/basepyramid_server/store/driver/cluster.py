"""Sends each command to the primary of a Redis Cluster that holds its key.

redis-py keeps the map of slots. Redirections are followed here, as its client cannot follow one to
a primary that has no slot yet.
"""

import asyncio
import random
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from itertools import count
from typing import Any

from redis.asyncio import RedisCluster
from redis.asyncio.connection import AbstractConnection
from redis.crc import REDIS_CLUSTER_HASH_SLOTS, key_slot
from redis.exceptions import AskError, ClusterDownError, MovedError, TryAgainError

from basepyramid_server.store.driver.load import LoadMeter
from basepyramid_server.store.driver.multiplexer import Commands
from basepyramid_server.store.driver.replicated import marker
from basepyramid_server.store.driver.topology import FAILURES, TIMEOUT_S, Topology
from basepyramid_server.store.driver.urls import Address, RedisUrl

LOOK_GAP_S = 0.1
# A script whose keys are on both sides of a slot's move is tried this often, for this long.
AGAIN_S, MOVING_S = 0.02, 1
# A command with one of these answers has not run, so sending it again is no retry.
_ASTRAY = (AskError, TryAgainError)
_ASKING = ("ASKING",)


class Cluster(Topology):
    sharded = True
    timeout_s = 2  # shorter than a look at the slots, so that a look can pass a silent server

    def __init__(self, url: RedisUrl, load_meter: LoadMeter) -> None:
        super().__init__(url.where, load_meter)
        self._url = url
        self._looking: asyncio.Task[None] | None = None
        self._last_slots: dict[str, int] = {}  # by owner: one that it was last redirected to for
        timeouts: dict[str, Any] = {
            "socket_timeout": self.timeout_s,
            "socket_connect_timeout": self.timeout_s,
        }
        self._client = RedisCluster(
            **url.options | timeouts,
            ssl=url.has_tls,
            require_full_coverage=False,
            dynamic_startup_nodes=False,  # the URL may be the only address that still works
        )

    def owner(self, key: str | bytes) -> str:
        return self._owner_of(_slot_of(key))

    def owners(self) -> Sequence[str]:
        return [node.name for node in self._client.get_primaries()]

    def connection_to(self, owner: str) -> AbstractConnection:
        if not owner:
            raise ClusterDownError("a slot has no primary")
        return self._url.connection(Address.parse(owner))

    async def send(self, commands: Commands, urgent: bool) -> list[Any]:
        by_owner: dict[str, list[int]] = {}
        for at, command in enumerate(commands):
            by_owner.setdefault(self.owner(_key_of(command)), []).append(at)
        if len(by_owner) == 1:  # which needs no task
            return await self._send_to(next(iter(by_owner)), commands, urgent)
        sending = (
            self._send_to(one, [commands[at] for at in by_owner[one]], urgent) for one in by_owner
        )
        answers: list[Any] = [None] * len(commands)
        for places, some in zip(by_owner.values(), await asyncio.gather(*sending), strict=True):
            for at, answer in zip(places, some, strict=True):
                answers[at] = answer
        return answers

    async def locate(self) -> None:
        await self._client.nodes_manager.initialize()

    async def close(self) -> None:
        if self._looking:
            self._looking.cancel()
            await asyncio.wait([self._looking])
        await super().close()
        await self._client.nodes_manager.aclose()
        await self._client.nodes_manager.aclose("startup_nodes")

    async def _send_to(self, owner: str, commands: Commands, urgent: bool) -> list[Any]:
        answers = await self._send_once(owner, commands, urgent)
        for at, answer in enumerate(answers):
            if isinstance(answer, _ASTRAY):
                answers[at] = await self._follow(owner, commands[at], answer)
        return answers

    async def _send_once(self, owner: str, commands: Commands, urgent: bool) -> list[Any]:
        try:
            answers = await self.line_to(owner).send(commands, urgent)
        except FAILURES:
            self._look_soon()
            raise
        if any(isinstance(answer, MovedError | ClusterDownError) for answer in answers):
            self._look_soon()
        return answers

    async def _follow(self, owner: str, command: Sequence[Any], answer: Any) -> Any:
        """Goes where each redirection says, until the command has run or its time is up."""
        give_up = time.monotonic() + MOVING_S
        while isinstance(answer, _ASTRAY) and time.monotonic() < give_up:
            commands = [command]
            if isinstance(answer, AskError):
                target = f"{answer.host or Address.parse(owner).host}:{answer.port}"
                self._last_slots[target] = answer.slot_id
                if not isinstance(answer, MovedError):
                    commands = [_ASKING, command]
            else:
                await asyncio.sleep(AGAIN_S)
                target = self.owner(_key_of(command))
            answer = (await self._send_once(target, commands, urgent=True))[-1]
        return answer

    def _owner_of(self, slot: int) -> str:
        nodes = self._client.nodes_manager.slots_cache.get(slot)
        return nodes[0].name if nodes else ""

    def _marker_on(self, owner: str) -> Commands:
        # Any of its slots will do, and one at random is very unlikely to be moving away.
        start = random.randrange(REDIS_CLUSTER_HASH_SLOTS)
        slots = (
            (start + n * 1237) % REDIS_CLUSTER_HASH_SLOTS for n in range(REDIS_CLUSTER_HASH_SLOTS)
        )
        arriving = self._last_slots.get(owner, 0)
        slot = next((slot for slot in slots if self._owner_of(slot) == owner), arriving)
        return [_ASKING, marker(_tags()[slot])]

    def _look_soon(self) -> None:
        async def look() -> None:
            with suppress(*FAILURES):
                async with asyncio.timeout(TIMEOUT_S):
                    await self.locate()
            await asyncio.sleep(LOOK_GAP_S)

        if self._looking is None or self._looking.done():
            self._looking = asyncio.create_task(look())


def _key_of(command: Sequence[Any]) -> str | bytes:
    key: str | bytes = command[3] if command[0] in ("EVAL", "EVALSHA") else command[1]
    return key


def _slot_of(key: str | bytes) -> int:
    return key_slot(key.encode() if isinstance(key, str) else key)


@cache
def _tags() -> dict[int, str]:
    """Gives a hash tag for every slot."""
    tags: dict[int, str] = {}
    numbers = map(str, count())
    while len(tags) < REDIS_CLUSTER_HASH_SLOTS:
        tags.setdefault(_slot_of(tag := next(numbers)), tag)
    return tags
