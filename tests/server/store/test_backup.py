"""A backup is of one moment, on every shape of Redis, and play goes on from it."""

import asyncio
import itertools
from contextlib import suppress

import pytest

from basepyramid_protocol import Refusal
from basepyramid_server.failure import CannotStart
from basepyramid_server.rooms.counting import COUNTED
from basepyramid_server.store import backup, keys, snapshot
from basepyramid_server.store.builtin.process import builtin_redis
from basepyramid_server.store.database import Database, Unavailable
from basepyramid_server.store.driver import pause
from tests.support.backups import check_backups_are_of_one_moment, lines_of
from tests.support.challenges import places, run, send
from tests.support.decks import DATA, WON
from tests.support.league import Dying, beat, begin_daily, play_daily, table
from tests.support.redises import RedisServer, SentinelGroup
from tests.support.wire import start_race, until


@pytest.fixture
async def node(node_at):
    return await node_at("2030-01-16 12:00")


@pytest.fixture
def restored_from(new_node, tmp_path):
    """Backs a node's store up, and gives a node on another store that is filled from that."""

    async def restore(node):
        lines, offset = await lines_of(node.services.database), node.services.database.offset_ms
        async with builtin_redis(folder := tmp_path / "restored") as url:
            await backup.restore(database := Database(url), backup.parse(lines), 60_000)
            await database.close()
        return await new_node(redis_url=None, data_dir=folder, offset_ms=offset, max_pace=0)

    return restore


async def test_backup_of_one_server_is_of_one_moment(node, new_node, shared_redis):
    await check_backups_are_of_one_moment(shared_redis, node, await new_node())


async def test_backup_through_sentinel_starts_again_after_a_fail_over(
    stack, tmp_path, new_node, monkeypatch
):
    group = await stack.enter_async_context(SentinelGroup(tmp_path))
    await check_backups_are_of_one_moment(group.url, await new_node(redis_url=group.url))
    database, catch_up, first = Database(group.url), snapshot.Snapshot._catch_up, group.primary
    stack.push_async_callback(database.close)

    async def fail_over_first(self):
        if group.primary is first:
            await group.fail_over(planned=True)
            await until(lambda: str(group.primary.port) in database.servers.owner(""))
            group.primary.client.set("bp:late", "")
        await catch_up(self)

    monkeypatch.setattr(snapshot.Snapshot, "_catch_up", fail_over_first)
    monkeypatch.setattr(backup, "BETWEEN_TRIES_S", 0.1)
    assert "bp:late" in {part.key for part in backup.parse(await lines_of(database))}


async def test_user_who_may_not_track_is_warned_and_still_gets_one_moment(
    stack, tmp_path, new_node, caplog
):
    redis = await stack.enter_async_context(RedisServer(tmp_path))
    redis.ask("ACL", "SETUSER", "cards", "on", ">secret", "~bp:*", "&bp:*", "+@all", "-client")
    node = await new_node(redis_url=(url := redis.url.replace("//", "//cards:secret@")))
    assert "allow CLIENT TRACKING" in caplog.text
    await check_backups_are_of_one_moment(url, node)


async def test_store_that_will_not_keep_still_gives_no_backup(store, shared_redis, monkeypatch):
    read = snapshot.Snapshot._read

    def read_and_change(self, names):
        store.incr("bp:restless")
        return read(self, names)

    monkeypatch.setattr(snapshot.Snapshot, "_read", read_and_change)
    monkeypatch.setattr(snapshot, "BETWEEN_PAUSES_S", 0)
    monkeypatch.setattr(pause, "LONGEST_PAUSE_S", 0.05)
    with pytest.raises(Refusal, match="never stopped changing"):
        await lines_of(database := Database(shared_redis))
    await database.close()


async def test_pause_ends_by_itself_if_its_backup_dies(ann, node, store):
    await start_race(ann)
    store.spublish(keys.PAUSE, pause.BEGIN)
    await until(lambda: not node.services.database.pause.is_over.is_set())
    await ann.play(WON, stop=1)
    assert node.services.database.pause.is_over.is_set()


async def test_pause_that_is_announced_again_lets_no_call_through():
    (held := pause.Pause()).on_event(pause.BEGIN)
    call = asyncio.create_task(held.is_over.wait())
    await asyncio.sleep(0)  # one turn of the loop, in which the call begins to wait
    held.on_event(pause.BEGIN)
    await asyncio.sleep(0)
    assert not call.done()
    held.on_event(pause.END)
    await asyncio.sleep(0)
    assert call.done()


async def test_attempts_that_were_running_go_on_and_are_the_only_ones(
    ann, bob, cat, node, dial, restored_from
):
    code = (await send(ann, moves=1))["challenge"]
    daily, taken = await begin_daily(bob, node), await cat.ask("accept_challenge", challenge=code)
    await bob.play(WON, stop=3)
    restored = await restored_from(node)
    bob, cat = [await dial(restored, token=wire.token) for wire in (bob, cat)]
    assert (await bob.ask("daily"))["race"] == daily["race"]
    await bob.expect("board", seq=3)
    await bob.play(WON, start=3)
    await bob.expect("result")
    assert await bob.refused("daily") == "already_played"
    again = await cat.ask("accept_challenge", challenge=code)
    assert again["race"] == taken["race"]
    await run(cat, again, restored)
    assert await places(cat, code) == [(1, "Cat", 0), (2, "Ann", 47)]


async def test_races_that_were_being_counted_are_counted_once(
    ann, bob, node, dial, restored_from, monkeypatch
):
    async def fail(*_):
        raise Unavailable

    # So each race is in its first player's career, and nowhere else.
    monkeypatch.setattr(COUNTED, "functions", [fail])
    await beat(ann, bob, node)
    await play_daily(ann, node)
    restored = await restored_from(node)
    monkeypatch.undo()
    ann, bob = [await dial(restored, token=wire.token) for wire in (ann, bob)]

    async def is_counted():
        return (await ann.ask("ladder"))["total"] == 2 and await table(ann) == [(1, "Ann", 0)]

    await until(is_counted)
    profiles = [await wire.ask("profile") for wire in (ann, bob)]
    assert [(one["rating"], len(one["recent"])) for one in profiles] == [(1605, 2), (1395, 1)]
    assert [rung["rating"] for rung in (await ann.ask("ladder"))["entries"]] == [1605, 1395]
    assert await ann.refused("daily") == "already_played"


async def test_restore_that_stops_after_any_step_keeps_nodes_out(store, shared_redis, new_node):
    lines = (DATA / "format-1.jsonl").read_bytes().splitlines()
    for lives in itertools.count(1):
        store.set("bp:old", "")
        dying = Dying(shared_redis, lives)
        with suppress(Unavailable):
            await backup.restore(dying, backup.parse(lines), 60_000)
        await dying.close()
        if dying.lives >= 0:
            break
        with pytest.raises(CannotStart, match="admin restore` again"):
            await new_node()
    assert lives > 3 and not store.exists("bp:old")
    await new_node()


def test_backup_that_is_cut_anywhere_is_called_cut_short():
    whole = (DATA / "format-1.jsonl").read_bytes()
    for end in range(len(whole) - 1):
        with pytest.raises(Refusal, match="cut short"):
            list(backup.parse(whole[:end].splitlines()))
    with pytest.raises(Refusal, match="not part of"):
        list(backup.parse(f"{whole.decode().strip()},".encode().splitlines()))
