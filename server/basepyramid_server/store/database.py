"""Runs commands and Lua scripts on Redis, guards the stored format, and keeps Redis's time."""

import asyncio
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import suppress
from functools import cache
from hashlib import sha1
from pathlib import Path
from typing import Any

from redis.exceptions import NoScriptError

from basepyramid_protocol import Code, Refusal, t
from basepyramid_server.failure import CannotStart
from basepyramid_server.store import encoding, keys
from basepyramid_server.store.driver.cluster import Cluster
from basepyramid_server.store.driver.errors import ErrorLog, described
from basepyramid_server.store.driver.load import LoadMeter
from basepyramid_server.store.driver.pause import Pause
from basepyramid_server.store.driver.resp import info_fields
from basepyramid_server.store.driver.sentinel import SentinelPrimary
from basepyramid_server.store.driver.topology import FAILURES, TIMEOUT_S, SinglePrimary, Topology
from basepyramid_server.store.driver.urls import RedisUrl

OLDEST_REDIS = 7
# A node reads the format with each heartbeat. One that has not for this long may have been frozen
# or cut off, and taken for dead, so it reads it again before any other call.
FORMAT_TRUSTED_S = 5

Key = str | bytes
Argument = Key | int | float


class Unavailable(Refusal):
    """Redis did not answer, so a write may or may not have happened."""

    def __init__(self, message: str | None = None):
        usual = t("The server cannot reach its store. Try again shortly.")
        super().__init__(Code.UNAVAILABLE, message or usual)


class NewerFormat(Unavailable):
    """The store is in a format that this release cannot read, so it must not be touched."""

    def __init__(self) -> None:
        super().__init__("The data in Redis is from a newer basepyramid: upgrade this node.")


class Database:
    """A node's way to Redis. It never retries a call, as that could run a script twice."""

    def __init__(self, url: str) -> None:
        self.load_meter = LoadMeter()
        self.errors = ErrorLog()
        self.pause = Pause()
        self._url = RedisUrl(url)
        shape = SentinelPrimary if self._url.sentinels else SinglePrimary
        self.servers: Topology = shape(self._url, self.load_meter)
        # Added to Redis's time. It is how tests reach a deadline without waiting for it.
        self.offset_ms = 0
        self.stored_format = 1
        self._format_trusted_until = 0.0
        self._ahead_ms = 0.0

    async def check(self) -> None:
        """Makes sure that this Redis answers, and that its data is ours to read."""
        where = self.servers.where
        try:
            async with asyncio.timeout(TIMEOUT_S):
                about = info_fields(await self._ask_at_start("INFO", "server"))
                version = about["redis_version"]
                if int(version.split(".")[0]) < OLDEST_REDIS:
                    raise CannotStart(f"Redis at {where} is {version}; 7 or later is needed.")
                if "cluster" in (about.get("redis_mode"), about.get("server_mode")):
                    await self.servers.close()
                    self.servers = Cluster(self._url, self.load_meter)
                    await self.servers.locate()
                # Read first, so that a node can start while Redis is full.
                if not await self._ask_at_start("GET", keys.FORMAT):
                    await self._ask_at_start("SET", keys.FORMAT, encoding.FORMAT_VERSION, "NX")
                await self._ask_at_start("EVAL", "return redis.call('TIME')", 1, keys.NODES)
                await self._ask_at_start("EVALSHA", "0" * 40, 1, keys.NODES)
        except (*FAILURES, TypeError) as error:
            cause = error.__context__ if isinstance(error.__context__, OSError) else error
            raise CannotStart(f"Cannot use Redis at {where}: {described(cause)}.") from None
        try:
            await self.read_format()
        except NewerFormat:
            raise CannotStart(
                f"The data in Redis at {where} is from a newer basepyramid: upgrade this one."
            ) from None
        self.set_clock(await self.time())

    @property
    def has_newer_format(self) -> bool:
        return self.stored_format > encoding.FORMAT_VERSION

    async def read_format(self) -> None:
        """Reads the store's format. If it is too new, this and all other calls raise."""
        trusted_until = time.monotonic() + FORMAT_TRUSTED_S
        try:
            [stored] = await self.servers.send([("GET", keys.FORMAT)], False)
        except FAILURES as error:
            stored = error
        if isinstance(stored, Exception):
            # In a cluster, the other primaries' rooms go on while the one with this key is down.
            if self.servers.sharded and not self.has_newer_format:
                self._format_trusted_until = trusted_until
            self.errors.note(stored)
            raise Unavailable from stored
        stored = stored or b"1"
        self.stored_format = int(stored) if stored.isdigit() else encoding.FORMAT_VERSION + 1
        self._format_trusted_until = 0 if self.has_newer_format else trusted_until
        if self.has_newer_format:
            raise NewerFormat

    def set_clock(self, now: int) -> None:
        self._ahead_ms = now - time.monotonic() * 1000

    def now(self) -> int:
        """Estimates Redis's time, for display. Whatever decides a race asks Redis."""
        return int(time.monotonic() * 1000 + self._ahead_ms)

    async def time(self, at: str = keys.NODES) -> int:
        """Asks for the time, from the server that holds this key."""
        return int(await self.run("time", [at]))

    async def call(self, *command: Argument) -> Any:
        return (await self.call_all([command]))[0]

    async def text(self, *command: Argument) -> str | None:
        """Runs a command whose answer is one string, or nothing."""
        return held.decode() if (held := await self.call(*command)) else None

    async def texts(self, *command: Argument) -> list[str]:
        return [item.decode() for item in await self.call(*command)]

    async def fields(self, *command: Argument) -> dict[str, bytes]:
        """Runs a command whose answer is names and values in turn, such as HGETALL."""
        flat = await self.call(*command)
        return dict(zip(map(bytes.decode, flat[::2]), flat[1::2], strict=True))

    async def call_all(self, commands: Sequence[Sequence[Argument]]) -> list[Any]:
        """Runs commands in one round trip: not atomically, and in order only within a slot."""
        return list(map(self._unless_error, await self._send(commands))) if commands else []

    async def call_through_pause(self, commands: Sequence[Sequence[Argument]]) -> list[Any]:
        """Is `call_all` for the backup that a pause is for, and so does not wait for its end."""
        return list(map(self._unless_error, await self._send(commands, may_pause=False)))

    async def run(
        self, script: str, names: Sequence[Key], *arguments: Argument, urgent: bool = False
    ) -> Any:
        source, digest = _script(script)
        rest = (len(names), *names, self.offset_ms, *arguments)
        [answer] = await self._send([("EVALSHA", digest, *rest)], urgent)
        if isinstance(answer, NoScriptError):  # it has not run, so this is no retry
            [answer] = await self._send([("EVAL", source, *rest)])
        return self._unless_error(answer)

    async def run_each(
        self,
        script: str,
        calls: Sequence[tuple[Sequence[Key], Sequence[Argument]]],
        urgent: bool = False,
    ) -> list[Any | None]:
        """Runs a script once for each set of keys and arguments. A failed call gives None."""
        source, digest = _script(script)
        rests = [(len(names), *names, self.offset_ms, *arguments) for names, arguments in calls]
        results: list[Any] = [None] * len(calls)

        async def send(numbers: list[int], *start: str) -> None:
            commands = [(*start, *rests[number]) for number in numbers]
            answers = await self._send(commands, urgent)
            for number, answer in zip(numbers, answers, strict=True):
                results[number] = answer

        async def send_to_one_server(numbers: list[int]) -> None:
            await send(numbers, "EVALSHA", digest)
            if unknown := [n for n in numbers if isinstance(results[n], NoScriptError)]:
                await send(unknown, "EVAL", source)

        async def unless_it_is_down(numbers: list[int]) -> None:
            with suppress(Unavailable):
                await send_to_one_server(numbers)

        by_server: dict[str, list[int]] = {}
        for number, (names, _) in enumerate(calls):
            by_server.setdefault(self.servers.owner(names[0]), []).append(number)
        await asyncio.gather(*map(unless_it_is_down, by_server.values()))
        for result in results:
            if isinstance(result, Exception):
                self.errors.note(result)
        return [None if isinstance(result, Exception) else result for result in results]

    async def swap(self, key: str, old: str, new: str, keep_ms: int = 0) -> str:
        """Replaces a string if it is still `old`, and gives what it then holds. Empty is absent."""
        return str((await self.run("swap", [key], old, new, keep_ms)).decode())

    async def scan(self, pattern: str) -> list[str]:
        """Lists the keys that match, in no order."""
        return list({key: None async for page in self.scan_pages(pattern) for key in page})

    async def scan_pages(self, pattern: str) -> AsyncIterator[list[str]]:
        """Gives the keys that match, a few at a time. One may come twice.

        It reads the whole key space, so no player may cause it.
        """
        await self.read_format()  # which finds the primary, if that has yet to be done
        for owner in self.servers.owners():
            cursor = None
            while cursor != b"0":
                asking = "SCAN", cursor or 0, "MATCH", pattern, "COUNT", 1000
                cursor, some = await self._call_on(owner, asking)
                yield [key.decode() for key in some]

    async def info(self) -> list[dict[str, str]]:
        """Gives what each primary says of itself."""
        return [info_fields(await self._call_on(one, ["INFO"])) for one in self.servers.owners()]

    async def close(self) -> None:
        await self.servers.close()

    async def _send(
        self, commands: Sequence[Sequence[Argument]], urgent: bool = False, may_pause: bool = True
    ) -> list[Any]:
        if may_pause and not self.pause.is_over.is_set():
            await self.pause.is_over.wait()
        if time.monotonic() > self._format_trusted_until:
            await self.read_format()
        try:
            return await self.servers.send(commands, urgent)
        except FAILURES as error:
            self.errors.note(error)
            raise Unavailable from error

    async def _call_on(self, owner: str, command: Sequence[Argument]) -> Any:
        try:
            [answer] = await self.servers.line_to(owner).send([command], False)
        except FAILURES as error:
            answer = error
        return self._unless_error(answer)

    async def _ask_at_start(self, *command: Argument) -> Any:
        [answer] = await self.servers.send([command], False)
        if isinstance(answer, Exception) and not isinstance(answer, NoScriptError):
            raise answer
        return answer

    def _unless_error(self, answer: Any) -> Any:
        if isinstance(answer, Exception):
            self.errors.note(answer)
            raise Unavailable from answer
        return answer


class Store:
    """The base of a class that reads and writes one subject's keys."""

    def __init__(self, database: Database) -> None:
        self._database = database


@cache
def _script_files() -> dict[str, Path]:
    """Finds the scripts in every folder of the server, which is too slow to do for each."""
    return {file.stem: file for file in Path(__file__).parent.parent.rglob("lua/*.lua")}


@cache
def _script(name: str) -> tuple[str, str]:
    """Gives a script's source and digest."""
    source = "".join(_script_files()[part].read_text("utf-8") for part in ("prelude", name))
    return source, sha1(source.encode(), usedforsecurity=False).hexdigest()
