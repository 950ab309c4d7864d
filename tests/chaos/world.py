"""Three nodes, their Redis, and a balancer that sends each connection to any node."""

import asyncio
import signal
import socket
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass, field
from pathlib import Path

from basepyramid_server.node.features import services_with_features
from basepyramid_server.runtime.settings import Settings
from basepyramid_server.store.database import Database
from tests.support.processes import serving
from tests.support.redises import RedisServer, SentinelGroup

NODES = 3


@dataclass(eq=False)
class Pipe:
    node: asyncio.subprocess.Process
    near: asyncio.StreamWriter
    far: asyncio.StreamWriter
    flowing: asyncio.Event = field(default_factory=asyncio.Event)

    def cut(self):
        self.near.transport.abort()
        self.far.transport.abort()
        self.flowing.set()

    def half_close(self, toward_node):
        with suppress(OSError):
            (self.far if toward_node else self.near).get_extra_info("socket").shutdown(
                socket.SHUT_WR
            )


class World:
    def __init__(self, folder, chance, replicated):
        """If `replicated`, Redis has a replica and a sentinel, and nodes wait for the replica."""
        self.folder, self.nodes, self.replicated = folder, [], replicated
        self.pipes = {}  # by the client's port
        self._chance, self._stack, self._pumps = chance, AsyncExitStack(), set()

    async def __aenter__(self):
        enter = self._stack.enter_async_context
        durable = ("--appendonly", "yes", "--appendfsync", "always", "--save", "")
        if self.replicated:
            self.group = await enter(SentinelGroup(self.folder, *durable))
            self.redis, self._url = self.group.primary, self.group.url
        else:
            self.redis = await enter(RedisServer(self.folder, *durable))
            self._url = self.redis.url
        self.log = self.folder / "nodes.log"
        self._output = self._stack.enter_context(self.log.open("ab"))
        await asyncio.gather(*(self.start_node() for _ in range(NODES)))
        balancer = await asyncio.start_server(self._accept, "127.0.0.1", 0)
        self._stack.callback(balancer.close)
        self.port = balancer.sockets[0].getsockname()[1]
        self.services = services_with_features(Settings("", 0, Path()), Database(self._url))
        self._stack.push_async_callback(self.services.database.close)
        return self

    async def __aexit__(self, *exception):
        for node in self.nodes:
            node.send_signal(signal.SIGCONT)
        for pipe in list(self.pipes.values()):
            pipe.cut()
        await asyncio.gather(*self._pumps, return_exceptions=True)
        await self._stack.aclose()

    async def start_node(self):
        flags = ("--port", 0, "--redis-url", self._url, "--no-rate-limits", "--deal-pool", 0)
        self.nodes.append(
            await self._stack.enter_async_context(serving(*flags, stderr=self._output))
        )

    def node_of(self, client):
        port = client._connection and client._connection._socket.local_address
        pipe = port and self.pipes.get(port[1])
        return pipe.node if pipe else None

    async def _accept(self, reader, writer):
        self._pumps.add(task := asyncio.current_task())
        task.add_done_callback(self._pumps.discard)
        node, port = self._chance.choice(self.nodes), writer.get_extra_info("peername")[1]
        try:
            far_reader, far_writer = await asyncio.open_connection("127.0.0.1", node.port)
        except OSError:
            writer.transport.abort()
            return
        self.pipes[port] = pipe = Pipe(node, writer, far_writer)
        pipe.flowing.set()
        await asyncio.gather(_pump(reader, far_writer, pipe), _pump(far_reader, writer, pipe))
        self.pipes.pop(port, None)


async def _pump(reader, writer, pipe):
    with suppress(OSError, RuntimeError):
        while data := await reader.read(65536):
            await pipe.flowing.wait()
            writer.write(data)
    pipe.near.close()
    pipe.far.close()
