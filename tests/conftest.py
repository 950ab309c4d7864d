import asyncio
import logging
import os
import signal
from contextlib import AsyncExitStack

import pytest
import redis
from hypothesis import HealthCheck, settings

from basepyramid_client import Client
from basepyramid_server.node import server
from basepyramid_server.race.room import Room
from basepyramid_server.runtime.settings import Settings
from basepyramid_server.store import keys
from basepyramid_server.store.builtin.process import builtin_redis
from basepyramid_server.store.database import Database
from basepyramid_server.store.deals import POOLS
from tests.support.clock import go_to
from tests.support.inputs import ROUND_TRIP_S
from tests.support.logs import logged_exceptions
from tests.support.relay import Relay
from tests.support.wire import Wire

pytest_plugins = ["tests.support.browser", "tests.support.marks", "tests.support.terminal_fixtures"]

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def own_settings(monkeypatch, tmp_path):
    """No test reads or writes the files, or obeys the variables, of whoever runs it."""
    for name in list(os.environ):
        if name.startswith("BASEPYRAMID_") or name == "NO_COLOR":
            monkeypatch.delenv(name)
    monkeypatch.setenv("BASEPYRAMID_CONFIG_DIR", str(tmp_path / "config"))
    monkeypatch.setenv("BASEPYRAMID_DATA_DIR", str(tmp_path / "data"))


@pytest.fixture(scope="session", autouse=True)
def programs_hear_hang_ups():
    """Programs that a test starts inherit an ignored signal, as under `nohup`, but no handler."""
    if signal.getsignal(signal.SIGHUP) == signal.SIG_IGN:
        signal.signal(signal.SIGHUP, lambda *_: None)


def pytest_xdist_auto_num_workers():
    """Tests spend about half of their time waiting for other processes."""
    return min(2 * (os.cpu_count() or 1), 8)


@pytest.fixture(autouse=True)
def faults():
    """Fails a test in which an exception is logged, even while its fixtures start or stop.

    It gives the records so far. A test that causes one on purpose takes it out.
    """
    with logged_exceptions() as records:
        yield records
    assert not records, "\n".join(map(logging.Formatter().format, records))


@pytest.fixture(scope="session")
def shared_redis(tmp_path_factory):
    with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
        stack = AsyncExitStack()
        folder = tmp_path_factory.mktemp("store")
        yield runner.run(stack.enter_async_context(builtin_redis(folder)))
        runner.run(stack.aclose())


@pytest.fixture
def store(shared_redis):
    """A real Redis, emptied."""
    with redis.Redis.from_url(shared_redis) as connection:
        connection.flushall()
        yield connection


@pytest.fixture
async def stack(faults):
    async with AsyncExitStack() as stack:
        yield stack


@pytest.fixture
def new_node(stack, store, shared_redis, tmp_path, monkeypatch):
    async def start(offset_ms=0, **options):
        def shifted(url):
            database = Database(url)
            database.offset_ms = offset_ms
            return database

        monkeypatch.setattr(server, "Database", shifted)
        options = {
            "redis_url": shared_redis,
            "deal_pool": 0,
            "data_dir": tmp_path / "data",
        } | options
        settings = Settings("127.0.0.1", 0, **options)
        return await stack.enter_async_context(server.running_node(settings))

    return start


@pytest.fixture
async def node(request, new_node, node_at):
    """A node that proves no deals: `deals` stocks its pool."""
    if request.node.get_closest_marker("fixed_day"):
        return await node_at("2030-01-16 12:00")
    return await new_node()


@pytest.fixture
def twin(node, new_node):
    """Starts another node whose clock is the first's."""

    async def start(**options):
        offset = node.services.database.offset_ms
        return await new_node(offset_ms=offset, **{"max_pace": 0} | options)

    return start


@pytest.fixture
def deals(store):
    """Puts seeds in every pool."""
    return lambda *seeds: [store.rpush(keys.deals(*pool), *seeds) for pool in POOLS]


@pytest.fixture
def node_at(new_node, deals):
    """Starts a node at a chosen time, with no limit on pace. Every deal is seed 1."""

    async def start(moment):
        deals(*["1"] * 40)
        node = await new_node(max_pace=0)
        await go_to(node, moment)
        return node

    return start


@pytest.fixture
def slow_start(monkeypatch):
    """Gives a run alone a countdown, which holds the moment before its cards are shown."""
    monkeypatch.setattr(Room, "countdown_ms", 3000)


@pytest.fixture
def dial(stack):
    """Opens a bare connection to anything with a `port`."""

    async def open_wire(server, *, hello=True, as_json=False, **fields):
        wire = await Wire.open(server.port, as_json)
        stack.push_async_callback(wire.close)
        return await wire.hello(**fields) if hello else wire

    return open_wire


@pytest.fixture
async def ann(dial, node):
    return await dial(node, name="Ann")


@pytest.fixture
async def bob(dial, node):
    return await dial(node, name="Bob")


@pytest.fixture
async def cat(dial, node):
    return await dial(node, name="Cat")


@pytest.fixture
async def relay(stack, node):
    return await stack.enter_async_context(Relay(node.port))


@pytest.fixture
async def slow_relay(stack, new_node):
    """Leads to a node with the usual limits, over a slow network."""
    relay = await stack.enter_async_context(Relay((await new_node()).port))
    relay.round_trip_s = ROUND_TRIP_S
    return relay


@pytest.fixture
def new_client(stack):
    async def connect(server, **options):
        return await stack.enter_async_context(Client(f"127.0.0.1:{server.port}", **options))

    return connect
