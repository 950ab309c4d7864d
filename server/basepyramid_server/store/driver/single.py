"""Sends commands to one Redis server, which holds every key."""

from collections.abc import Awaitable, Sequence
from typing import Any

from redis.asyncio.connection import AbstractConnection

from basepyramid_server.store.driver.load import LoadMeter
from basepyramid_server.store.driver.multiplexer import Commands
from basepyramid_server.store.driver.replicated import marker
from basepyramid_server.store.driver.topology import Topology
from basepyramid_server.store.driver.urls import RedisUrl


class SinglePrimary(Topology):
    def __init__(self, url: RedisUrl, load_meter: LoadMeter) -> None:
        super().__init__(url.where, load_meter)
        self._url = url

    def owner(self, key: str | bytes) -> str:
        return ""

    def owners(self) -> Sequence[str]:
        return [self.owner("")]

    def connection_to(self, owner: str) -> AbstractConnection:
        return self._url.connection()

    def send(self, commands: Commands, urgent: bool) -> Awaitable[list[Any]]:
        return self.line_to("").send(commands, urgent)

    async def locate(self) -> None:
        """Does nothing, as the URL says where the server is."""

    def _marker_on(self, owner: str) -> Commands:
        return [marker("0")]
