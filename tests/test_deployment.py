"""Several nodes as real processes: workers on one port, Docker's files, and deploy/."""

import asyncio
import inspect
import json
import os
import re
import shlex
import shutil
import ssl
import subprocess
import sys
import urllib.error
import urllib.request
from contextlib import AsyncExitStack, suppress
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest
from prometheus_client.parser import text_string_to_metric_families

from basepyramid_cli.commands.serve import serve
from basepyramid_client import Client
from basepyramid_server.runtime.limits import Limits
from basepyramid_server.store import backup, keys
from basepyramid_server.store.builtin.install import redis_program
from basepyramid_server.store.deals import POOLS
from scripts import deployment_tools
from tests.support import nginx
from tests.support.decks import WON, move_of
from tests.support.processes import (
    end_with_children,
    free_port,
    is_running,
    missing,
    one_sentence,
    run,
    serving,
)
from tests.support.redises import RedisServer
from tests.support.web import exchange, get
from tests.support.wire import start_race, until

ROOT = Path(__file__).parent.parent


async def metrics(port):
    text = (await get(SimpleNamespace(port=port), "/metrics")).body.decode()
    return {
        sample.name.removeprefix("basepyramid_") + sample.labels.get("code", ""): sample.value
        for family in text_string_to_metric_families(text)
        for sample in family.samples
    }


async def race_through(new_client, server, upset):
    """Eight players get halfway, `upset` happens, and they all clear."""
    players = [await new_client(server) for _ in range(8)]
    code = (await players[0].create(seats=8, seed="1", countdown_s=0)).room
    for player in players:
        await player.join(code)
        await player.ready()

    async def play(player, stop):
        async for board in player.turns():
            if board.seq == stop:
                return
            player.play(move_of(WON["moves"][board.seq]))

    await asyncio.gather(*(play(player, 15) for player in players))
    await asyncio.gather(upset(), *(play(player, None) for player in players))
    assert [line.left for line in (await players[0].result()).standings] == [0] * 8


@pytest.fixture
def services():
    compose = deployment_tools.find("docker-compose") or missing(deployment_tools.MISSING)
    config = subprocess.check_output([compose, "config", "--format", "json"], cwd=ROOT)
    return json.loads(config)["services"]


def in_dockerfile(instruction):
    text = (ROOT / "Dockerfile").read_text().replace("\\\n", "")
    return re.findall(rf"^{instruction} (.*)", text, re.M)


async def test_image_starts_with_no_download_and_keeps_its_players_in_its_volume(tmp_path, dial):
    [volume], port = in_dockerfile("VOLUME"), free_port()
    assert "redis-server" in in_dockerfile("RUN")[0].split()
    assert f"--owner {in_dockerfile('USER')[0]} --mode 700 {volume}" in in_dockerfile("RUN")[-1]
    (programs := tmp_path / "bin").mkdir()
    (programs / "redis-server").symlink_to(await redis_program())
    given = dict(
        one.replace(volume, f"{tmp_path}/volume").split("=") for one in in_dockerfile("ENV")
    )
    assert in_dockerfile("EXPOSE") == [given["BASEPYRAMID_PORT"]]
    given |= {"BASEPYRAMID_PORT": str(port), "PATH": f"{programs}:{Path(sys.executable).parent}"}
    command = [*json.loads(*in_dockerfile("ENTRYPOINT")), *json.loads(in_dockerfile("CMD")[0])]
    check = in_dockerfile("HEALTHCHECK")[0].partition("CMD ")[2]

    def is_healthy():
        return subprocess.run(check, shell=True, env=given, capture_output=True).returncode == 0

    welcomed = []
    for container in ("first", "second"):
        assert not is_healthy()
        (home := tmp_path / container).mkdir()
        with subprocess.Popen(command, env=given | {"HOME": str(home)}) as process:
            try:
                await until(lambda: asyncio.to_thread(is_healthy))
                sockets = psutil.Process(process.pid).net_connections("tcp")
                assert ("0.0.0.0", port) in [one.laddr for one in sockets]
                token = {"token": welcomed[0].token} if welcomed else {}
                welcomed.append(await dial(SimpleNamespace(port=port), **token))
            finally:
                process.terminate()
                await asyncio.to_thread(process.wait)
        assert (process.returncode, list(home.iterdir())) == (0, [])
    assert welcomed[0].player == welcomed[1].player


async def test_compose_backs_up_once_a_day_and_keeps_the_last_14(
    services, ann, shared_redis, tmp_path
):
    service = services["backup"]
    mounts = {one["target"]: one["source"] for one in service["volumes"]}
    assert mounts[in_dockerfile("WORKDIR")[-1]] == "backups"
    assert service["environment"] == services["node1"]["environment"]
    (folder := tmp_path / "backups").mkdir()
    for day in range(10, 24):
        (old := folder / f"backup-200001{day}T000000Z.jsonl").touch()
        os.utime(old, (0, 0))
    path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    given = os.environ | {"BASEPYRAMID_REDIS_URL": shared_redis, "PATH": path}

    def is_healthy():
        return not subprocess.run(
            service["healthcheck"]["test"][1], shell=True, cwd=folder
        ).returncode

    async def run_until_it_sleeps():
        command = [mounts.get(word, word) for word in service["entrypoint"]]
        with psutil.Popen(command, cwd=folder, env=given) as process:
            try:
                await until(lambda: "sleep" in names_of_children(process))
            finally:
                end_with_children(process.pid)
        return sorted(folder.iterdir())

    assert not is_healthy()
    kept = await run_until_it_sleeps()
    assert (len(kept), kept[0].name, is_healthy()) == (14, "backup-20000111T000000Z.jsonl", True)
    parts = backup.parse(kept[-1].read_bytes().splitlines())
    assert keys.player(ann.player) in {part.key for part in parts}
    made_at = kept[-1].stat().st_mtime_ns
    assert await run_until_it_sleeps() == kept and kept[-1].stat().st_mtime_ns == made_at


def names_of_children(process):
    with suppress(psutil.NoSuchProcess):
        return [child.name() for child in process.children()]
    return []


async def test_compose_file_is_valid_and_its_topology_survives_a_drain(
    services, stack, tmp_path, new_client
):
    assert [name for name in services if "ports" in services[name]] == ["proxy"]
    # What is built from the Dockerfile has that file's.
    assert all({"healthcheck", "build"} & service.keys() for service in services.values())

    promised = Limits().sockets
    assert services["node1"]["ulimits"]["nofile"]["soft"] > promised
    assert services["proxy"]["ulimits"]["nofile"]["soft"] > 4 * promised  # two nodes, two ends

    redis = await stack.enter_async_context(
        RedisServer(tmp_path, *services["redis"]["command"][1:])
    )
    assert redis.client.config_get("appendfsync") == {"appendfsync": "always"}
    assert redis.client.info()["maxmemory"] == 2**30
    nodes = []
    for name in ("node1", "node2"):
        given = services[name]["environment"]
        given = {
            key: held.replace("redis:6379", f"127.0.0.1:{redis.port}")
            for key, held in given.items()
        }
        nodes.append(await stack.enter_async_context(serving("--port", 0, env=os.environ | given)))
    assert Path(services["proxy"]["volumes"][0]["source"]).samefile(nginx.CONFIG)
    assert int(re.search(r"worker_connections (\d+)", nginx.CONFIG.read_text())[1]) > 4 * promised
    proxy = await stack.enter_async_context(nginx.in_front_of(nodes, tmp_path))
    assert (await get(proxy, "/healthz")).status == 200

    for bad in (
        b"GET /r/SECRET HTTP/1.1\r\nHost: x\r\nContent-Length: 2\r\nConnection: close\r\n\r\nhi",
        b"POST /r/SECRET HTTP/1.1\r\nHost: x\r\nContent-Length: 2\r\nConnection: close\r\n\r\nhi",
        "GET /r/é HTTP/1.1\r\nHost: x\r\nConnection: close\r\n\r\n".encode(),
    ):
        [response] = await exchange(proxy, bad, half_close=False)
        assert response.status in (200, 400, 405)
        assert (await get(proxy, "/healthz")).status == 200

    async def drain():
        nodes[0].terminate()
        assert await nodes[0].wait() == 0
        logged = [json.loads(line) for line in (await nodes[0].stderr.read()).splitlines()]
        assert logged[-1]["message"] == "Stopping." and logged[-1]["sockets"] > 0

    await race_through(new_client, proxy, drain)
    nodes[1].terminate()
    await nodes[1].wait()
    assert (await get(proxy, "/r/SECRET", {"Referer": "http://x/r/SECRET"})).status == 502
    await until(lambda: "status=502" in (tmp_path / "said").read_text())
    assert "SECRET" not in (tmp_path / "said").read_text()


def unit_settings(name, key):
    return re.findall(rf"^{key}=(.*)", (ROOT / "deploy" / name).read_text(), re.M)


def as_installed_here(text):
    return text.replace("/opt/basepyramid/bin", str(Path(sys.executable).parent))


def test_systemd_accepts_the_units(tmp_path):
    analyze = shutil.which("systemd-analyze") or missing("NO SYSTEMD: its units cannot be checked.")
    units = [tmp_path / unit.name for unit in (ROOT / "deploy").glob("basepyramid*")]
    for unit in units:
        unit.write_text(as_installed_here((ROOT / "deploy" / unit.name).read_text()))
    done = subprocess.run([analyze, "verify", *units], capture_output=True, text=True)
    assert (len(units), done.returncode) == (3, 0), done.stderr
    assert "basepyramid" not in done.stderr  # a setting that it does not know is only a warning
    assert int(unit_settings("basepyramid.service", "LimitNOFILE")[0]) > Limits().sockets


def test_sample_settings_are_flags_of_serve_and_hosting_installs_every_file_for_it():
    names = re.findall(r'^BASEPYRAMID_(\w+)=""$', (ROOT / "deploy/settings.env").read_text(), re.M)
    assert names[:3] == ["TIME_ZONE", "PUBLIC_URL", "CONTACT"]
    assert {name.lower() for name in names} <= inspect.signature(serve).parameters.keys()
    used = re.findall(r"deploy/[\w.*]+", (ROOT / "docs/hosting.md").read_text())
    assert len(set(used)) == 4 and all(list(ROOT.glob(pattern)) for pattern in used)


async def test_small_server_races_through_caddy_with_https_and_rotates_its_backups(
    stack, tmp_path, monkeypatch
):
    caddy = deployment_tools.find("caddy") or missing(deployment_tools.MISSING)

    def environment_of(unit):
        given = dict(line.split("=") for line in unit_settings(unit, "Environment"))
        del given["XDG_CACHE_HOME"]  # or Redis would be fetched again
        return os.environ | {
            name: held.replace("/var", str(tmp_path)) for name, held in given.items()
        }

    flags = ("--port", 0, "--deal-pool", 0)
    node = await stack.enter_async_context(
        serving(*flags, env=environment_of("basepyramid.service"))
    )
    # For a loopback address, Caddy is its own authority, and asks no other host for anything.
    port, text = free_port(), (ROOT / "deploy/Caddyfile").read_text()
    local = "admin off\nskip_install_trust\nauto_https disable_redirects\ndefault_bind 127.0.0.1"
    text = text.replace("\n{\n", f"\n{{\n{local}\n").replace(":8765", f":{node.port}")
    text = text.replace("cards.example {", f"https://127.0.0.1:{port} {{")
    (tmp_path / "Caddyfile").write_text(text.replace("lb_try_duration 5s", ""))
    subprocess.run([caddy, "adapt"], cwd=ROOT / "deploy", check=True, capture_output=True)
    process = subprocess.Popen(
        [caddy, "run"],
        cwd=tmp_path,
        env=os.environ | dict.fromkeys(("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(tmp_path)),
        stderr=stack.enter_context((said := tmp_path / "said").open("ab")),
    )
    stack.callback(process.wait)
    stack.callback(process.kill)
    await until(lambda: process.poll() is not None or "obtained successfully" in said.read_text())
    [authority] = tmp_path.rglob("root.crt")
    monkeypatch.setenv("SSL_CERT_FILE", str(authority))
    monkeypatch.setenv("no_proxy", "*")

    def status_of(path):
        url, trust = f"https://127.0.0.1:{port}{path}", ssl.create_default_context()
        try:
            with urllib.request.urlopen(url, context=trust, timeout=20) as response:
                return response.status
        except urllib.error.HTTPError as error:
            with error:
                return error.status
        except urllib.error.URLError:  # it has yet to load its new certificate
            return None

    assert await until(lambda: asyncio.to_thread(status_of, "/r/SECRET")) == 200
    (backups := tmp_path / "backups").mkdir()
    for day in range(10, 24):
        (backups / f"backup-200001{day}T000000Z.jsonl").touch()

    def back_up():
        unit = "basepyramid-backup.service"
        for line in unit_settings(unit, "ExecStart"):
            command = shlex.split(as_installed_here(line).replace("%%", "%").replace("$$", "$"))
            subprocess.run(command, cwd=backups, env=environment_of(unit), check=True)

    async with AsyncExitStack() as clients:

        def new_client(address):
            return clients.enter_async_context(Client(address))

        await race_through(
            new_client, f"https://127.0.0.1:{port}", lambda: asyncio.to_thread(back_up)
        )
    kept = sorted(backups.iterdir())
    assert (len(kept), kept[0].name) == (14, "backup-20000111T000000Z.jsonl")
    parts = backup.parse(kept[-1].read_bytes().splitlines())
    assert sum(part.key.startswith("bp:token:") for part in parts) == 8

    node.terminate()
    await node.wait()
    assert await asyncio.to_thread(status_of, "/r/SECRET") == 502
    await until(lambda: '"status":502' in said.read_text())
    assert "SECRET" not in said.read_text()


@pytest.mark.parametrize("ending", ["terminate", "kill"])
async def test_workers_share_a_port_are_replaced_and_never_outlive_their_parent(new_client, ending):
    async with serving("--port", 0, "--workers", 2, "--deal-pool", 0) as server:

        def workers():
            children = psutil.Process(server.pid).children()
            return [
                one for one in children if is_running(one) and "node.workers" in str(one.cmdline())
            ]

        first = workers()
        assert len(first) == 2

        async def kill_the_busier():
            max(first, key=lambda worker: len(worker.net_connections("tcp"))).kill()

        await race_through(new_client, server, kill_the_busier)
        await until(lambda: len(workers()) == 2)
        last = workers()
        getattr(server, ending)()
        await until(lambda: not any(map(is_running, last)))


def test_workers_that_cannot_start_give_one_sentence():
    flags = ("--port", 0, "--workers", 2, "--redis-url", f"redis://127.0.0.1:{free_port()}")
    assert "Cannot use Redis" in one_sentence(run("serve", *flags))


async def test_metrics_count_what_happens_and_are_not_on_the_public_port(new_node, dial, deals):
    deals("1", "1")
    node = await new_node(metrics_port=(port := free_port()))
    wire = await dial(node)
    await start_race(wire)
    await wire.play(WON, stop=3)
    await wire.refused("move", seq=4, action="recycle")
    found = await metrics(port)
    expected = {
        "sockets": 1,
        "rooms": 1,
        "moves_total": 3,
        "commit_seconds_count": 3,
        "redis_up": 1,
        "players": 1,
        "new_players_total": 1,
        "races_running": 1,
        "races_total": 0,
    }
    expected |= {"refusals_totalcannot_recycle": 1, "deal_pool": 2}
    assert {name: found[name] for name in expected} == expected

    assert found["store_bytes"] > 100_000 and found["store_keys"] >= len(POOLS)
    await wire.ask("resign")
    await wire.ask("profile")
    found = await metrics(port)
    assert (found["races_running"], found["races_total"]) == (0, 1)

    async def lag_is_measured():
        return (await metrics(port))["loop_lag_seconds_count"]

    await until(lag_is_measured)
    assert b"basepyramid_" not in (await get(node, "/metrics")).body


async def test_log_is_json_with_no_token_seed_code_or_password(stack, tmp_path, dial):
    redis = await stack.enter_async_context(RedisServer(tmp_path, password="hunter2"))
    redis.client.rpush("bp:deals:base", "a-live-seed")
    url = redis.url.replace("//", "//:hunter2@")
    async with serving("--port", 0, "--redis-url", url) as server:
        wire, logged = await dial(server), []

        async def logs(message):
            while not logged or logged[-1]["message"] != message:
                logged.append(json.loads(await server.stderr.readline()))

        code = await start_race(wire, seed=None)
        redis.client.config_set("maxmemory", 1)
        await wire.refused("move", seq=1, action="draw")
        await logs("Redis is unavailable.")
        redis.client.config_set("maxmemory", 0)
        await logs("Redis is back.")
        await wire.ask("resign")
        await logs("Counted a race.")
    assert logged[-1]["players"] == [wire.player]
    assert not any(word in str(logged) for word in (wire.token, "a-live-seed", code, "hunter2"))
