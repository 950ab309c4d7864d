"""Redis servers on loopback ports, to kill and restart."""

import os
import subprocess
from contextlib import AsyncExitStack, suppress

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from basepyramid_server.store.builtin.install import redis_program
from tests.support.processes import free_port
from tests.support.wire import until


class RedisServer:
    def __init__(self, parent, *flags, password=None, config=""):
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}"
        self.folder = parent / f"redis-{self.port}"
        self.folder.mkdir()
        (self.folder / "redis.conf").write_text(config)
        self._flags = ["--port", self.port, "--bind", "127.0.0.1", *flags]
        self._flags += ["--requirepass", password] if password else []
        self.client = redis.Redis(
            "127.0.0.1", self.port, password=password, protocol=2, retry=Retry(NoBackoff(), 1)
        )

    async def __aenter__(self):
        self.process = subprocess.Popen(
            [await redis_program(), "redis.conf", *map(str, self._flags)],
            cwd=self.folder,
            stdout=subprocess.DEVNULL,
            env=os.environ | {"LC_ALL": "C"},
        )
        await until(self._answers)
        return self

    async def __aexit__(self, *exception):
        self.kill()

    start = __aenter__

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.client.close()

    def ask(self, *command):
        """With the answer as Redis gave it."""
        return self.client.execute_command(*command, NEVER_DECODE=True)

    def is_followed_by(self, replicas):
        """Says whether this many replicas take writes, which is a while after they are listed."""
        with suppress(redis.ConnectionError):  # a sentinel drops a new primary's clients
            # Twice, as the first write may have reached a replica only in its first snapshot.
            writes = (self.client.set("followed", "", px=1) for _ in range(2))
            return all(self.client.wait(replicas, 10) >= replicas for _ in writes)

    def _answers(self):
        assert self.process.poll() is None
        with suppress(redis.ConnectionError):
            return self.client.ping()


class SentinelGroup:
    """A primary, its replicas and sentinels. The last of those leads a planned fail-over."""

    NAME = "cards"

    def __init__(self, folder, *flags, replicas=1, sentinels=1):
        self._sentinel_count = sentinels
        self._folder, self._count = folder, 1 + replicas
        self._flags = (*flags, "--repl-diskless-sync-delay", 0, "--save", "")
        self._stack = AsyncExitStack()

    async def __aenter__(self):
        enter = self._stack.enter_async_context
        self.servers = [
            await enter(RedisServer(self._folder, *self._flags)) for _ in range(self._count)
        ]
        for replica in self.servers[1:]:
            replica.client.replicaof("127.0.0.1", self.servers[0].port)
        await until(lambda: self.servers[0].is_followed_by(self._count - 1))
        config = f"""
            sentinel monitor {self.NAME} 127.0.0.1 {self.servers[0].port} 1
            sentinel down-after-milliseconds {self.NAME} 1000
            sentinel failover-timeout {self.NAME} 3000
        """
        self.sentinels = [
            await enter(RedisServer(self._folder, "--sentinel", config=config))
            for _ in range(self._sentinel_count)
        ]
        self.sentinel = self.sentinels[-1]
        self.url = f"redis+sentinel://127.0.0.1:{self.sentinels[0].port}/{self.NAME}"
        await until(self._is_watched)
        return self

    async def __aexit__(self, *exception):
        await self._stack.aclose()

    @property
    def primary(self):
        _, port = self.sentinel.client.sentinel_get_master_addr_by_name(self.NAME)
        return next(server for server in self.servers if server.port == port)

    async def fail_over(self, *, planned):
        """Returns once another server is the primary. Gives the old one, dead unless planned."""
        old = self.primary
        if not planned:
            old.kill()

        def has_begun():
            with suppress(redis.ResponseError):  # it has yet to see a replica in good health
                return self.sentinel.client.execute_command("SENTINEL", "FAILOVER", self.NAME)

        if planned:
            await until(has_begun)
        await until(lambda: self.primary is not old)
        return old

    async def rejoin(self, old):
        """Makes the old primary a replica, which the sentinel would do only after about 10 s."""
        if old.process.poll() is not None:
            await old.start()
        old.client.replicaof("127.0.0.1", self.primary.port)
        await until(lambda: self.primary.is_followed_by(self._count - 1))

    def _is_watched(self):
        known = [len(one.client.sentinel_sentinels(self.NAME)) for one in self.sentinels]
        if min(known) < len(self.sentinels) - 1:
            return False
        replicas = self.sentinel.client.sentinel_slaves(self.NAME)
        return [one["master-link-status"] for one in replicas] == ["ok"] * (self._count - 1)


def take_away(store, *patterns):
    """Removes keys, and gives the function that puts them back."""
    held = {key: store.dump(key) for pattern in patterns for key in store.keys(pattern)}
    store.delete(*held)
    return lambda: [store.restore(key, 0, dump) for key, dump in held.items()]
