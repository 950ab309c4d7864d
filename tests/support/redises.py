"""Redis servers on loopback ports, to kill and restart."""

import os
import subprocess
from contextlib import suppress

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

    def _answers(self):
        assert self.process.poll() is None
        with suppress(redis.ConnectionError):
            return self.client.ping()
