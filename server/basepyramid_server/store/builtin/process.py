"""Runs the built-in Redis: a child on a private Unix socket, with its files in a data folder."""

import asyncio
import logging
import os
import stat
import subprocess
import tempfile
from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack, aclosing, asynccontextmanager, contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from urllib.parse import quote

import psutil
from filelock import FileLock, Timeout

from basepyramid_server.failure import CannotStart
from basepyramid_server.store.builtin import files, rewrite
from basepyramid_server.store.builtin.install import NotFetched, redis_programs

MAX_SOCKET_PATH_BYTES = 100
STOP_TIMEOUT_S = 15
WATCH_S, RETRY_S = 0.25, 5
PROGRAM = "program"  # a file with the path of the program that last ran on the folder
# Where Linux gives a container's limit on memory, under each version of control groups.
MEMORY_LIMITS = (
    Path("/sys/fs/cgroup/memory.max"),
    Path("/sys/fs/cgroup/memory/memory.limit_in_bytes"),
)

log = logging.getLogger(__name__)


class FolderInUse(CannotStart):
    pass


@asynccontextmanager
async def builtin_redis(data_dir: Path) -> AsyncIterator[str]:
    """Runs Redis for as long as the block lasts, restarting it if it dies. Gives its URL."""
    with _locked(data_dir) as folder:
        redis = _Redis(folder)
        await asyncio.to_thread(redis.stop_orphans)
        try:
            await redis.start()
            url = _url(redis.socket)
            duties = redis.keep_running(), rewrite.keep_rewriting(url, folder)
            tasks = [asyncio.create_task(duty) for duty in duties]
            try:
                yield url
            finally:
                for task in tasks:
                    task.cancel()
                # It may not run again for days, and deleted names must not wait for that.
                await rewrite.rewrite(url, STOP_TIMEOUT_S)
        finally:
            redis.stop()


async def repair(data_dir: Path) -> tuple[int, Path] | None:
    """Repairs the folder's files, as `files.repair` does, unless Redis can open them."""
    with _locked(data_dir) as folder:
        redis = _Redis(folder)
        await asyncio.to_thread(redis.stop_orphans)
        if await redis.can_open():
            return None
        repaired = await asyncio.to_thread(files.repair, redis.program, folder)
        if not await redis.can_open():
            raise CannotStart(
                f"{folder / files.DATA} is damaged beyond repair: move it away, and use "
                "`basepyramid admin restore`."
            )
        return repaired


@contextmanager
def _locked(data_dir: Path) -> Iterator[Path]:
    """Gives the folder of Redis's files, which no other server can use until the block ends."""
    if os.name != "posix":
        raise CannotStart("The built-in Redis needs Linux or macOS: give --redis-url or --server.")
    folder = data_dir.expanduser().resolve() / "redis"
    lock = FileLock(folder / "lock", timeout=0)
    try:
        folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        lock.acquire()
    except Timeout:
        raise FolderInUse(
            f"Another server is using {folder.parent}: stop it, or give another --data-dir."
        ) from None
    except OSError as error:
        raise CannotStart(f"Cannot use {folder.parent} for data: {error.strerror}.") from None
    try:
        yield folder
    finally:
        lock.release()


@asynccontextmanager
async def borrowed_redis(data_dir: Path) -> AsyncIterator[str]:
    """The URL of this folder's Redis: the one that a server is running, or else a new one."""
    async with AsyncExitStack() as stack:
        try:
            url = await stack.enter_async_context(builtin_redis(data_dir))
        except FolderInUse:
            url = _url(_socket_of(data_dir.expanduser().resolve() / "redis"))
        yield url


def _socket_of(folder: Path) -> Path:
    fits = len(os.fsencode(folder / "redis.sock")) <= MAX_SOCKET_PATH_BYTES
    return (folder if fits else _short_private_folder(folder)) / "redis.sock"


def _url(socket: Path) -> str:
    return f"unix://{quote(str(socket))}"


class _Redis:
    def __init__(self, folder: Path) -> None:
        self.program, self._folder = Path(), folder
        self._process: subprocess.Popen[bytes] | None = None
        self.socket = _socket_of(folder)

    def stop_orphans(self) -> None:
        """Stops any Redis that a killed node left here, as two must never write the same files."""
        # Found by its folder, as it may have been too young to have written a pid file.
        for process in psutil.process_iter(["name", "cwd"]):
            is_redis = process.info["name"] in ("redis-server", "valkey-server")
            if is_redis and process.info["cwd"] == str(self._folder):
                _end(process)

    async def start(self) -> None:
        """Starts the program that last ran here, or else the first that can read the files.

        Redis and Valkey cannot read each other's newer files, nor an old version a new one's. So
        a program that has appeared on PATH must not simply take over.
        """
        note, last = self._folder / PROGRAM, None
        with suppress(OSError):
            last = Path(os.fsdecode(note.read_bytes()))
        unreadable: CannotStart | None = None
        async with aclosing(redis_programs(last)) as programs:
            try:
                async for self.program in programs:
                    try:
                        await self._run()
                    except files.OtherFormat as failure:
                        unreadable = failure
                        continue
                    if self.program != last:
                        with suppress(OSError):
                            note.write_bytes(os.fsencode(self.program))
                    return
            except NotFetched:
                if unreadable is None:
                    raise
        assert unreadable
        raise unreadable

    async def can_open(self) -> bool:
        """Says whether the files are free of damage, by starting and stopping."""
        try:
            await self.start()
        except files.Damaged:
            return False
        finally:
            self.stop()
        return True

    async def _run(self) -> None:
        self.socket = _socket_of(self._folder)  # which makes its folder again, after a stop
        settings = {
            "port": 0,
            "unixsocket": self.socket,
            "unixsocketperm": 600,
            "appendonly": "yes",
            "appendfsync": "always",
            "maxmemory": _container_memory() // 2,  # the rest is for the nodes, and for rewrites
            "maxmemory-policy": "noeviction",
            "save": "",
            "loglevel": "warning",
        }
        flags = [part for name, held in settings.items() for part in (f"--{name}", str(held))]
        rewrite.remove_leftovers(self._folder)
        if zeros := files.drop_trailing_zeros(self._folder):
            log.warning("Dropped a write that a power cut left unfinished.", extra={"bytes": zeros})
        report = self._folder / files.LOG
        try:
            with report.open("wb") as output:
                # Ctrl-C reaches only the node, which stops Redis last. In a session of its own,
                # Redis would wait behind the solver: see solving/process.py.
                self._process = subprocess.Popen(
                    [self.program, *flags],
                    cwd=self._folder,
                    env={**os.environ, "LC_ALL": "C"},  # Redis exits on a locale it cannot load
                    stdin=subprocess.DEVNULL,
                    stdout=output,
                    stderr=output,
                    process_group=0,
                )
        except OSError as error:
            raise files.disk_is_full(self._folder) or CannotStart(
                f"Cannot run {self.program}: {error.strerror}."
            ) from None
        while not await self._answers():
            if self._process.poll() is not None:
                raise files.why_it_stopped(self._folder) or CannotStart(
                    f"The built-in Redis stopped as it started: see {report}."
                )
            await asyncio.sleep(0.02)

    async def keep_running(self) -> None:
        while self._process:
            await asyncio.sleep(WATCH_S)
            if self._process.poll() is not None:
                cause = files.why_it_stopped(self._folder)
                facts = {"status": self._process.returncode, "cause": cause and cause.message}
                log.warning("The built-in Redis stopped; starting it again.", extra=facts)
                if cause:  # it would only stop again at its first write
                    await asyncio.sleep(RETRY_S)
                try:
                    await self.start()
                except CannotStart as failure:
                    log.error("%s", failure)
                    await asyncio.sleep(RETRY_S)

    def stop(self) -> None:
        if self._process and self._process.poll() is None:
            self._process.terminate()
            try:
                self._process.wait(STOP_TIMEOUT_S)
            except subprocess.TimeoutExpired:
                self._process.kill()
                self._process.wait()
        if self.socket.parent != self._folder:
            with suppress(OSError):
                self.socket.parent.rmdir()

    async def _answers(self) -> bool:
        try:
            reader, writer = await asyncio.open_unix_connection(self.socket)
        except OSError:
            return False
        try:
            writer.write(b"PING\r\n")
            return await reader.readline() == b"+PONG\r\n"
        except OSError:
            return False
        finally:
            writer.close()


def _container_memory() -> int:
    """Gives the bytes that this container may use, which Redis cannot see, or 0 for no limit."""
    for file in MEMORY_LIMITS:
        with suppress(OSError, ValueError):  # no limit is `max`, or else a huge number
            if (limit := int(file.read_text())) < psutil.virtual_memory().total:
                return limit
    return 0


def _end(process: psutil.Process) -> None:
    with suppress(psutil.NoSuchProcess):
        process.terminate()
        for _ in range(STOP_TIMEOUT_S * 20):
            # An orphan that nobody reaps stays a zombie, which holds no files.
            if process.status() == psutil.STATUS_ZOMBIE:
                return
            with suppress(psutil.TimeoutExpired):
                process.wait(0.05)
                return
        process.kill()


def _short_private_folder(folder: Path) -> Path:
    name = f"basepyramid-{sha256(os.fsencode(folder)).hexdigest()[:12]}"
    parent = tempfile.gettempdir()
    short = Path(parent if len(parent) < MAX_SOCKET_PATH_BYTES // 2 else "/tmp") / name
    short.mkdir(mode=0o700, exist_ok=True)
    found = short.lstat()
    if found.st_uid != os.getuid() or stat.S_IMODE(found.st_mode) & 0o077:
        raise CannotStart(f"{short} is not private: remove it, or give a shorter --data-dir.")
    return short
