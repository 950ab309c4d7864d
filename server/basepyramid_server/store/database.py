"""The connection to Redis, its scripts, and its clock."""

import asyncio
import time
from collections.abc import Awaitable, Sequence
from functools import cache
from importlib.resources import files
from typing import Any, TypeVar
from urllib.parse import urlsplit

from redis.asyncio import BlockingConnectionPool, Redis
from redis.commands.core import AsyncScript
from redis.exceptions import RedisError

from basepyramid_protocol.errors import Code, Refusal
from basepyramid_server.failure import CannotStart
from basepyramid_server.store import keys
from basepyramid_server.store.records import FORMAT_VERSION

MAX_CONNECTIONS = 32
TIMEOUT_S = 3
OLDEST_REDIS = 7

Argument = str | bytes | int | float
T = TypeVar("T")


class Unavailable(Refusal):
    """Redis did not answer, so a write may or may not have happened."""

    def __init__(self) -> None:
        super().__init__(Code.UNAVAILABLE, "The server cannot reach its store. Try again shortly.")


class Database:
    """Every call is made once: a retry after a time-out could run a script twice."""

    def __init__(self, url: str) -> None:
        try:
            pool = BlockingConnectionPool.from_url(
                url,
                max_connections=MAX_CONNECTIONS,
                # Time-outs are `_answer`'s. With its own, redis-py sends through asyncio.wait_for,
                # which in Python 3.11 can swallow a cancellation and leave a loop unstoppable.
                timeout=None,
                socket_timeout=None,
                socket_connect_timeout=TIMEOUT_S,
                protocol=2,
            )
        except ValueError:
            raise CannotStart("A Redis URL looks like redis://localhost:6379/0.") from None
        self.redis = Redis.from_pool(pool)
        # Added to Redis's time. It is how tests reach a deadline without waiting for it.
        self.offset_ms = 0
        parts = urlsplit(url)
        self._where = parts.netloc.rpartition("@")[2] or parts.path  # never the password
        self._scripts: dict[str, AsyncScript] = {}
        self._ahead_ms = 0.0

    async def check(self) -> None:
        """Make sure that this Redis answers, and that its data is ours to read."""
        try:
            async with asyncio.timeout(TIMEOUT_S):
                version = str((await self.redis.info("server"))["redis_version"])
                if int(version.split(".")[0]) < OLDEST_REDIS:
                    raise CannotStart(f"Redis at {self._where} is {version}; 7 or later is needed.")
                stored = await self.redis.set(keys.FORMAT, FORMAT_VERSION, nx=True, get=True)
        except (RedisError, OSError, TypeError) as error:
            cause = error.__context__ if isinstance(error.__context__, OSError) else error
            reason = " ".join(str(cause).split()).rstrip(".") or "no answer"
            raise CannotStart(f"Cannot use Redis at {self._where}: {reason}.") from None
        if int(stored or 0) > FORMAT_VERSION:
            raise CannotStart(
                f"The data in Redis at {self._where} is from a newer basepyramid: upgrade this one."
            )
        self.set_clock(await self.time())

    def set_clock(self, now: int) -> None:
        self._ahead_ms = now - time.monotonic() * 1000

    def now(self) -> int:
        """An estimate of Redis's time, for display. Whatever decides a race asks Redis."""
        return round(time.monotonic() * 1000 + self._ahead_ms)

    async def time(self) -> int:
        seconds, micros = await _answer(self.redis.time())
        return int(seconds * 1000 + micros // 1000 + self.offset_ms)

    async def call(self, *command: Argument) -> Any:
        return await _answer(self.redis.execute_command(*command))  # type: ignore[no-untyped-call]

    async def call_all(self, commands: Sequence[Sequence[Argument]]) -> list[Any]:
        """Several commands in one round trip, in order but not atomically."""
        pipeline = self.redis.pipeline(transaction=False)
        for command in commands:
            pipeline.execute_command(*command)
        return await _answer(pipeline.execute())

    async def run(self, script: str, names: Sequence[str], *arguments: Argument) -> Any:
        if script not in self._scripts:
            self._scripts[script] = self.redis.register_script(_lua("prelude") + _lua(script))
        return await _answer(self._scripts[script](names, (self.offset_ms, *arguments)))

    async def close(self) -> None:
        await self.redis.aclose()


async def _answer(call: Awaitable[T]) -> T:
    try:
        async with asyncio.timeout(TIMEOUT_S):
            return await call
    except (RedisError, OSError) as error:
        raise Unavailable from error


@cache
def _lua(name: str) -> str:
    return (files(__package__) / "lua" / f"{name}.lua").read_text(encoding="utf-8")
