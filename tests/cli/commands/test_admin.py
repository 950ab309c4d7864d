import asyncio
import gzip
import json
import stat
import subprocess

import pytest

from basepyramid_cli.commands.admin import backups
from basepyramid_server.store import keys
from tests.support.clock import go_to
from tests.support.decks import WON
from tests.support.league import all_that_lasts, beat, begin_daily, play_daily, table
from tests.support.processes import COMMAND, one_sentence, run, serving
from tests.support.redises import RedisServer
from tests.support.wire import start_race, until

DAY = "2030-01-16"


@pytest.fixture
async def node(node_at):
    return await node_at(f"{DAY} 12:00")


@pytest.fixture
def admin(shared_redis):
    return lambda *words: asyncio.to_thread(run, "--redis-url", shared_redis, "admin", *words)


async def test_rooms_are_listed_and_closing_one_keeps_its_race(new_node, dial, admin):
    node = await new_node()
    ann, bob = await dial(node), await dial(node)
    code = await start_race(ann, bob)
    await ann.play(WON, stop=1)
    [room] = json.loads((await admin("rooms", "--json")).stdout)["rooms"]
    assert (room["room"], room["public"], room["players"]) == (
        code,
        False,
        [ann.player, bob.player],
    )
    await admin("close", code.lower())
    race = (await ann.expect("result"))["race"]
    await ann.expect("left_room", reason="closed")
    assert (await ann.ask("replay", race=race))["interrupted"]
    assert "no room" in one_sentence(await admin("close", code))


async def test_player_is_found_renamed_banned_and_let_back(ann, bob, node, dial, admin):
    await play_daily(ann, node)
    await beat(ann, bob, node)
    assert (await admin("players", "AN")).stdout == f"{ann.player}  Ann\n"
    await admin("rename", f"#{ann.player[:8]}", "Renamed")
    assert await table(bob) == [(1, "Renamed", 0)]
    assert await ann.refused("rename", name="Rude") == "locked"
    assert (await dial(node, token=ann.token, name="Rude")).frames[0]["name"] == "Renamed"
    await admin("ban", ann.player)
    assert await table(bob) == await table(bob, period="week") == []
    assert (await bob.ask("ladder"))["total"] == 1
    again = await dial(node, hello=False)
    assert await again.refused("hello", version=1, token=ann.token) == "banned"
    await admin("unban", ann.player)
    assert await table(await dial(node, token=ann.token)) == [(1, "Renamed", 0)]
    assert "No player has" in one_sentence(await admin("ban", "*"))


async def test_reported_name_is_listed_until_it_is_dealt_with(ann, bob, cat, admin):
    for wire in (bob, bob, cat):
        await wire.ask("report", player=ann.player)
    await ann.ask("rename", name="Meek")
    await ann.ask("report", player=bob.player)
    assert await ann.refused("report", player="nobody") == "no_such_player"
    first, second = (await admin("reports")).stdout.splitlines()
    assert first == f"{ann.player}  {DAY}  2 reports   Meek (reported as Ann)"
    assert second.endswith("1 report    Bob")
    await admin("rename", ann.player, "Fixed")
    await admin("free-name", ann.player)
    assert (await ann.ask("rename", name="Ann"))["name"] == "Ann"
    await admin("delete", bob.player)
    await bob.expect("error", code="bad_token")
    assert json.loads((await admin("reports", "--json")).stdout) == {"reports": []}


async def test_clubs_and_tournaments_are_listed_in_the_order_of_their_ids(dial, node, admin):
    for _ in range(6):
        owner = await dial(node)
        await owner.ask("create_club", name="Club")
        await owner.ask("create_tournament", name="Cup")
    for listing in ("clubs", "tournaments"):
        ids = [line.split()[0] for line in (await admin(listing)).stdout.splitlines()]
        assert len(ids) == 6 and ids == sorted(ids)


async def test_club_is_listed_renamed_and_closed(ann, admin, store):
    [club] = (await ann.ask("create_club", name="Rude"))["clubs"]
    listed = f"{club['club']}  owner {ann.player}  members 1    Rude\n"
    assert (await admin("clubs", "RU")).stdout == listed
    await ann.ask("report", club=club["club"])
    assert (await admin("reports")).stdout == f"{club['club']}  {DAY}  1 report    club: Rude\n"
    await admin("rename-club", club["club"][:6], "Polite")
    assert (await ann.ask("clubs"))["clubs"][0]["name"] == "Polite"
    await admin("close-club", club["club"])
    assert store.keys("*club*") + store.keys("*invitation*") == []
    assert "No club has" in one_sentence(await admin("close-club", club["club"]))


async def test_ban_disconnects_a_player_who_is_on(new_node, dial, admin):
    wire = await dial(await new_node())
    await admin("ban", wire.player)
    await wire.expect("error", code="banned")
    assert await wire.closed() == 1008


async def test_struck_score_leaves_the_day_the_week_and_the_best_times(ann, node, admin):
    await play_daily(ann, node)
    await go_to(node, "2030-01-17 12:00")
    await play_daily(ann, node, moves=1)
    await admin("strike", ann.player, "--day", DAY)
    assert await table(ann, day=DAY) == []
    assert await table(ann, period="week") == [(1, "Ann", 6 * 52 + 47)]
    profile = await ann.ask("profile")
    assert (profile["best"], profile["recent"][1]["unranked"]) == ([], "struck")
    assert "no finished attempt" in one_sentence(
        await admin("strike", ann.player, "--day", "2030-01-01")
    )


async def test_backup_of_a_running_server_restores_into_another(
    ann, bob, node, new_node, dial, admin, store, tmp_path
):
    await ann.ask("rename", name="Zoë 李")
    races = [(await play_daily(ann, node))["race"], (await beat(ann, bob, node))["race"]]
    await ann.ask("create_club", name="Ours")
    store.zadd(f"bp:day:{{{DAY}}}:table", {f"{n:016x}": (51 << 40) + n for n in range(3000)})
    before = await all_that_lasts(ann, DAY, races)
    live = (await begin_daily(bob, node))["room"]
    file, folder = tmp_path / "backup.jsonl", tmp_path / "restored"
    await admin("backup", file)
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert "stop it first" in one_sentence(await admin("restore", file, "--replace"))

    def restore(*flags):
        return asyncio.to_thread(run, "admin", "restore", file, "--data-dir", folder, *flags)

    assert (await restore()).returncode == 0
    assert "--replace" in one_sentence(await restore())
    file.write_bytes(gzip.compress(whole := file.read_bytes()))
    assert (await restore("--replace")).returncode == 0
    for damaged, reason in [
        (whole[: whole.rindex(b"\n", 0, -1)], "cut short"),
        (whole.replace(b"Ours", b"Hers"), "changed or damaged"),
        (whole.replace(b'"format":', b'"format":9'), "newer basepyramid"),
        (gzip.compress(whole)[:-4], "cut short"),
        (gzip.compress(whole)[:-8] + bytes(8), "gzipped backup is damaged"),
        (whole + whole, "not part of"),
        (b"name,rating", "not part of"),
    ]:
        file.write_bytes(damaged)
        assert reason in one_sentence(await restore("--replace"))

    offset = node.services.database.offset_ms
    restored = await new_node(redis_url=None, data_dir=folder, offset_ms=offset)
    back = await dial(restored, token=ann.token)
    assert await all_that_lasts(back, DAY, races) == before
    assert await back.refused("daily") == "already_played"
    assert (await (await dial(restored, token=bob.token)).ask("daily"))["room"] == live


async def test_killed_restore_keeps_servers_out_until_it_is_run_again(
    store, shared_redis, admin, dial, tmp_path
):
    store.mset({f"bp:filler:{number}": "" for number in range(30_000)})
    await admin("backup", file := tmp_path / "backup.jsonl")
    store.flushall()
    with subprocess.Popen([*COMMAND, "admin", "restore", file, "--redis-url", shared_redis]) as it:
        await until(lambda: store.dbsize() > 100)
        it.kill()
    serve = ("serve", "--port", 0, "--redis-url", shared_redis)
    for refused in (run(*serve), await admin("backup", file)):
        assert "run the same `basepyramid admin restore` again" in one_sentence(refused)
    assert (await admin("restore", file)).returncode == 0
    assert store.dbsize() == 30_001 and store.exists(keys.FORMAT)
    async with serving(*serve[1:]) as server:
        await dial(server)


async def test_restore_replaces_a_full_store_and_says_when_a_backup_does_not_fit(stack, tmp_path):
    redis = await stack.enter_async_context(RedisServer(tmp_path))

    def admin(*words):
        return run("admin", *words, "--redis-url", redis.url)

    redis.client.set("bp:small", "")
    admin("backup", small := tmp_path / "small")
    redis.client.mset({f"bp:big:{number}": "x" * 4000 for number in range(3000)})
    admin("backup", big := tmp_path / "big")
    redis.client.config_set("maxmemory", "8mb")
    refused = admin("restore", big, "--replace")
    assert refused.returncode and "raise maxmemory" in refused.stderr
    assert redis.client.exists(keys.RESTORING)
    redis.client.config_set("maxmemory", "5mb")  # so that it is full with no client's buffers
    assert admin("restore", small).returncode == 0
    assert set(redis.client.keys()) == {b"bp:small", keys.FORMAT.encode()}


async def test_next_backup_removes_a_killed_ones_draft_but_not_a_running_ones(
    store, shared_redis, admin, tmp_path
):
    store.mset({f"bp:filler:{number}": "" for number in range(30_000)})
    (folder := tmp_path / "backups").mkdir()
    killed = [*COMMAND, "admin", "backup", folder / "killed", "--redis-url", shared_redis]
    with subprocess.Popen(killed) as it:
        await until(lambda: list(folder.glob("*/draft")))
        it.kill()
    with backups._written(folder / "running"):
        assert (await admin("backup", folder / "next")).returncode == 0
    assert sorted(path.name for path in folder.iterdir()) == ["next", "running"]


async def test_dash_is_standard_output_and_input_and_never_a_file(
    ann, node, shared_redis, new_node, dial, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    made = await asyncio.to_thread(run, "admin", "backup", "-", "--redis-url", shared_redis)
    assert (made.returncode, made.stderr) == (0, "")
    assert not (tmp_path / "-").exists()
    restore = ("admin", "restore", "-", "--data-dir", tmp_path / "restored")
    cut = await asyncio.to_thread(run, *restore, input=made.stdout.rpartition('{"type"')[0])
    assert "standard input: The backup is cut short" in one_sentence(cut)
    zipped = gzip.compress(made.stdout.encode())
    await asyncio.to_thread(subprocess.run, [*COMMAND, *restore], input=zipped, check=True)
    restored = await new_node(redis_url=None, data_dir=tmp_path / "restored")
    assert (await dial(restored, token=ann.token)).player == ann.player


async def test_admin_reaches_the_built_in_redis_of_a_running_server(dial):
    assert "No server has kept data" in one_sentence(run("admin", "rooms"))
    async with serving("--port", 0) as server:
        code = (await (await dial(server)).ask("create"))["room"]
        assert code in (await asyncio.to_thread(run, "admin", "rooms")).stdout
    assert code in run("admin", "rooms").stdout
