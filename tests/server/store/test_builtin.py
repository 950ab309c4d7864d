"""The built-in Redis's files: another program, a full disk, a power cut, and deleted names."""

import asyncio
import os
import resource
import shutil
import time
from contextlib import suppress
from types import SimpleNamespace

import psutil
import pytest
from redis import Redis

from basepyramid_server.failure import CannotStart
from basepyramid_server.store.builtin import install, process, rewrite
from basepyramid_server.store.builtin.install import redis_program
from basepyramid_server.store.builtin.process import builtin_redis
from tests.support.decks import WON
from tests.support.processes import end_with_children, one_sentence, run, serving
from tests.support.wire import start_race, until


async def visits(folder):
    """Opens the store, and gives how many times it has been opened."""
    async with builtin_redis(folder) as url:
        with Redis.from_url(url) as client:
            return client.incr("visits")


@pytest.mark.parametrize("remembers", [True, False], ids=["this release's", "an older release's"])
async def test_folder_opens_though_a_program_that_cannot_read_it_appears(
    tmp_path, monkeypatch, remembers
):
    assert await visits(tmp_path) == 1
    if not remembers:
        (tmp_path / "redis" / process.PROGRAM).unlink()
    (newcomer := tmp_path / "redis-server").write_text(
        '#!/bin/sh\n[ "$1" = --version ] && echo "Redis server v=7.0.15" && exit\n'
        f'touch {tmp_path}/tried; echo "# Can\'t handle RDB format version 12"; exit 1\n'
    )
    newcomer.chmod(0o700)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    assert await redis_program() == newcomer
    assert await visits(tmp_path) == 2
    assert (tmp_path / "tried").exists() != remembers


async def test_folder_that_no_program_can_read_says_what_wrote_it(tmp_path, monkeypatch):
    async def only_this(first):
        yield program

    program = await redis_program()
    monkeypatch.setattr(process, "redis_programs", only_this)
    await visits(tmp_path)
    [snapshot] = tmp_path.rglob("*.base.rdb")
    snapshot.write_bytes(b"REDIS0079" + snapshot.read_bytes()[9:])
    with pytest.raises(CannotStart, match=r"written by (Redis|Valkey) \d"):
        await visits(tmp_path)


async def test_zeros_that_a_power_cut_leaves_are_dropped_as_it_starts(tmp_path, caplog):
    assert await visits(tmp_path) == 1
    [log] = tmp_path.rglob("*.incr.aof")
    answered, unfinished = b"*2\r\n$4\r\nINCR\r\n$6\r\nvisits\r\n", b"*2\r\n$4\r\nIN"
    log.write_bytes(answered + unfinished + bytes(4096))
    assert await visits(tmp_path) == 3
    assert [one.bytes for one in caplog.records if "power cut" in one.message] == [4096]


@pytest.mark.parametrize(("limit", "most"), [("max", 0), (2**63 - 4096, 0), (2**30, 2**29)])
async def test_redis_in_a_container_has_half_of_its_memory(tmp_path, monkeypatch, limit, most):
    (file := tmp_path / "memory.max").write_text(f"{limit}\n")
    monkeypatch.setattr(process, "MEMORY_LIMITS", (tmp_path / "missing", file))
    async with builtin_redis(tmp_path) as url:
        with Redis.from_url(url) as client:
            assert client.info()["maxmemory"] == most


async def test_other_damage_is_named_and_repaired(tmp_path):
    assert [await visits(tmp_path) for _ in range(2)] == [1, 2]
    [log] = tmp_path.rglob("*.incr.aof")
    log.write_bytes(damaged := log.read_bytes() + bytes(4095) + b"\n")
    with pytest.raises(CannotStart, match="power cut") as raised:
        await visits(tmp_path)
    _, *advised = raised.value.message.split("`")[1].split()
    assert "last 4096 bytes" in (await asyncio.to_thread(run, *advised)).stdout
    async with builtin_redis(tmp_path):
        assert "Another server" in one_sentence(await asyncio.to_thread(run, *advised))
    assert await visits(tmp_path) == 3
    assert [copy.read_bytes() for copy in tmp_path.rglob("*before-repair*/*.incr.aof")] == [damaged]
    assert await process.repair(tmp_path) is None


@pytest.mark.skipif(not hasattr(psutil.Process, "rlimit"), reason="It limits another process.")
async def test_full_disk_is_named_and_play_goes_on_when_there_is_room(
    new_node, dial, tmp_path, monkeypatch, caplog
):
    monkeypatch.setattr(process, "RETRY_S", 0.05)
    await start_race(ann := await dial(await new_node(redis_url=None)))
    await ann.play(WON, stop=3)
    [own] = [
        one for one in psutil.Process().children() if one.cwd() == str(tmp_path / "data/redis")
    ]
    with monkeypatch.context() as full:
        full.setattr(shutil, "disk_usage", lambda folder: SimpleNamespace(free=0))
        own.rlimit(resource.RLIMIT_CORE, (0, 0))
        own.rlimit(resource.RLIMIT_FSIZE, (0, 0))  # so it can neither store anything nor log why
        await until(lambda: any("is full: free" in str(vars(one)) for one in caplog.records))
    assert await ann.expect("board", seq=3)
    await ann.play(WON, start=3)


@pytest.mark.parametrize("ran_here", [True, False])
async def test_fetched_redis_that_no_longer_runs_is_named(tmp_path, monkeypatch, ran_here):
    program = tmp_path / "redis/prefix/bin/redis-server"
    program.parent.mkdir(parents=True)
    program.write_text("#!/bin/sh\nexit 1\n")
    program.chmod(0o700)
    (tmp_path / "redis/complete").touch()
    (tmp_path / "data/redis").mkdir(parents=True)
    if ran_here:
        (tmp_path / "data/redis" / process.PROGRAM).write_text(str(program))
    monkeypatch.setenv("PATH", "")
    monkeypatch.setattr(install, "user_cache_path", lambda _: tmp_path)
    with pytest.raises(CannotStart, match=f"delete {tmp_path / 'redis'} to fetch it again"):
        await visits(tmp_path / "data")


def is_in_files(folder, name):
    with suppress(FileNotFoundError):  # a rewrite is replacing them
        return any(name.encode() in one.read_bytes() for one in folder.rglob("*") if one.is_file())
    return True


async def test_deleted_name_leaves_the_files_of_a_running_server_within_a_day(
    new_node, dial, tmp_path, monkeypatch
):
    assert rewrite.EVERY_S + 2 * rewrite.CHECK_S < 86_400
    monkeypatch.setattr(rewrite, "CHECK_S", 0.05)
    await (await dial(await new_node(redis_url=None), name="Quite Unique")).ask("forget")
    assert is_in_files(tmp_path, "Quite Unique")
    [snapshot] = tmp_path.rglob("*.base.rdb")
    os.utime(snapshot, (0, time.time() - rewrite.EVERY_S))
    await until(lambda: not is_in_files(tmp_path, "Quite Unique"))


async def test_deleted_name_leaves_the_files_as_the_server_stops(tmp_path):
    async with builtin_redis(tmp_path) as url:
        with Redis.from_url(url) as client:
            client.mset({"deleted": "Quite Unique", "kept": "Still Here"})
            client.delete("deleted")
        assert is_in_files(tmp_path, "Quite Unique")
    assert is_in_files(tmp_path, "Still Here") and not is_in_files(tmp_path, "Quite Unique")


async def test_deleted_name_that_a_killed_server_left_goes_at_the_next_start(tmp_path, dial):
    async with serving("--port", 0, "--deal-pool", 0) as server:
        await (await dial(server, name="Quite Unique")).ask("forget")
        end_with_children(server.pid)
    [snapshot] = tmp_path.rglob("*.base.rdb")
    os.utime(snapshot, (0, time.time() - rewrite.EVERY_S))
    assert is_in_files(tmp_path, "Quite Unique")
    (tmp_path / "data/redis/temp-rewriteaof-1.aof").write_text("Quite Unique")
    async with builtin_redis(tmp_path / "data"):
        await until(lambda: not is_in_files(tmp_path, "Quite Unique"))
