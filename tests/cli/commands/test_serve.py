import asyncio
import json
import re
import resource
import signal
import socket
from pathlib import Path

import psutil
import pytest
from websockets.exceptions import InvalidStatus

from basepyramid_cli.commands.serve import allow_many_sockets
from basepyramid_server.runtime.limits import Limits
from tests.support.processes import free_port, is_running, one_sentence, run, serving
from tests.support.web import get
from tests.support.wire import until


def test_demo_races_to_a_result_with_no_terminal():
    done = run("demo")
    assert (done.returncode, done.stderr) == (0, "")
    assert "Result: " in done.stdout and "North (bot)" in done.stdout


async def test_release_is_named_alike_everywhere():
    number = run("--version").stdout.split()[1]
    changelog = (Path(__file__).parents[3] / "CHANGELOG.md").read_text()
    assert re.search(r"^## (.+)", changelog, re.M)[1] == number != "0.1.0"
    async with serving("--port", 0) as server:
        assert (await get(server, "/api/about")).json["version"] == number
        assert json.loads(await server.stderr.readline())["version"] == number


def test_busy_port_gets_one_sentence():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "in use" in one_sentence(run("serve", "--port", taken.getsockname()[1]))


def test_unreachable_redis_gets_one_sentence_without_its_password():
    url = f"redis://:hunter2@127.0.0.1:{free_port()}"
    said = one_sentence(run("serve", "--port", 0, "--redis-url", url))
    assert "Cannot use Redis" in said and "hunter2" not in said


@pytest.mark.parametrize(
    "words",
    [["rooms"], ["join", "CCCCCC"], ["watch", "CCCCCC"], ["replay", "CCCCCC"], ["leaderboard"]],
)
def test_commands_that_start_no_server_say_which_they_tried(words):
    port = free_port()
    assert f"127.0.0.1:{port}" in one_sentence(run(*words, "--port", port))


def test_min_replicas_needs_a_redis_that_can_have_them():
    assert "needs --redis-url" in one_sentence(run("serve", "--port", 0, "--min-replicas", 1))


def test_open_files_are_raised_to_a_limit_that_the_system_does_not_admit_to(monkeypatch):
    """macOS gives infinity as the hard limit, and refuses anything over kern.maxfilesperproc."""
    limits = [256, resource.RLIM_INFINITY]

    def set_as_macos(kind, wanted):
        if not 0 <= wanted[0] <= 24_576:
            raise ValueError
        limits[:] = wanted

    monkeypatch.setattr(resource, "getrlimit", lambda kind: tuple(limits))
    monkeypatch.setattr(resource, "setrlimit", set_as_macos)
    assert allow_many_sockets() == limits[0] == 24_576


async def test_node_with_few_open_files_says_so_and_turns_people_away_before_it_stalls(dial):
    def few_files():
        resource.setrlimit(resource.RLIMIT_NOFILE, (100, 100))

    async with serving("--port", 0, "--deal-pool", 0, preexec_fn=few_files) as server:
        assert json.loads(await server.stderr.readline())["sockets"] == 50
        for _ in range(50):
            await dial(server)
        with pytest.raises(InvalidStatus, match="503"):
            await dial(server)


def test_client_with_no_terminal_says_so():
    assert "needs a terminal" in one_sentence(run("--port", free_port()))


async def test_second_server_on_one_folder_is_refused_and_the_first_goes_on(dial):
    async with serving("--port", 0) as first:
        second = await asyncio.to_thread(run, "serve", "--port", 0)
        assert "Another server is using" in one_sentence(second)
        assert (await (await dial(first)).ask("create"))["type"] == "room"


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
async def test_stopped_server_leaves_no_process(how, dial):
    async with serving("--port", 0) as server:
        await dial(server)
        silent = socket.create_connection(("127.0.0.1", server.port))
        children = psutil.Process(server.pid).children
        await until(lambda: len(children()) == 2)  # Redis and the prover
        family = children()
        server.send_signal(how)
        assert await server.wait() == 0
        logged = map(json.loads, (await server.stderr.read()).splitlines())
        assert [line["message"] for line in logged] == ["Serving.", "Stopping."]
        assert not any(map(is_running, family))
        silent.close()


async def test_variables_stand_in_for_flags_and_rooms_are_listed(dial, monkeypatch):
    monkeypatch.setenv("BASEPYRAMID_PORT", str(port := free_port()))
    async with serving() as server:
        assert server.port == port
        room = await (await dial(server, name="[b]Ann")).ask("create", public=True)
        table = await asyncio.to_thread(run, "rooms")
        assert room["room"] in table.stdout and "[b]Ann" in table.stdout
        monkeypatch.setenv("BASEPYRAMID_JSON", "1")
        listed = json.loads((await asyncio.to_thread(run, "rooms")).stdout)["rooms"]
        assert [(line["room"], line["state"]) for line in listed] == [(room["room"], "waiting")]


async def test_loadtest_races_real_games_and_explains_a_rate_limit(new_node, store):
    async def load(node):
        flags = (
            "--server",
            f"127.0.0.1:{node.port}",
            "--sockets",
            4,
            "--rate",
            200,
            "--seconds",
            1,
        )
        return await asyncio.to_thread(run, "loadtest", *flags, "--json")

    assert json.loads((await load(await new_node(rate_limits=False))).stdout)["moves_answered"] > 0
    assert any(store.strlen(key) for key in store.keys("*:race:*"))
    strict = await new_node(limits=Limits().changed(["new_players=2/0.001"]))
    assert "--no-rate-limits" in one_sentence(await load(strict))
