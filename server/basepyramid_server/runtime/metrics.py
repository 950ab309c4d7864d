"""What a node tells Prometheus. It is served on a port of its own, and only if asked for."""

import asyncio
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from prometheus_client import (
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    ProcessCollector,
    start_http_server,
)

from basepyramid_server.failure import CannotStart
from basepyramid_server.store.database import Database, Unavailable
from basepyramid_server.store.deals import POOLS, DealStore

LAG_CHECK_S, POOL_CHECK_S, STORE_CHECK_S = 0.1, 1, 5
_BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 3)


class Metrics:
    def __init__(self) -> None:
        self.wanted = False  # until it is, nothing that costs is measured
        self._registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)

        def gauge(name: str, meaning: str) -> Gauge:
            return Gauge(f"basepyramid_{name}", meaning, registry=registry)

        def seconds(name: str, meaning: str) -> Histogram:
            return Histogram(
                f"basepyramid_{name}_seconds", meaning, buckets=_BUCKETS, registry=registry
            )

        self.sockets = gauge("sockets", "Open WebSockets.")
        self.rooms = gauge("rooms", "Rooms that this node has connections in.")
        self.deal_pool = gauge("deal_pool", "Proved deals in the emptiest of the shared pools.")
        self.redis_up = gauge("redis_up", "1 if Redis took the last write.")
        self.players = gauge("players", "Different players who are connected to this node.")
        self.races_running = gauge("races_running", "Races that this node has connections in.")
        self.store_bytes = gauge("store_bytes", "Memory that Redis uses, on all its primaries.")
        self.store_keys = gauge("store_keys", "Keys in Redis, on all its primaries.")
        self.new_players = Counter("basepyramid_new_players", "Players made.", registry=registry)
        self.races = Counter("basepyramid_races", "Finished races counted.", registry=registry)
        self.moves = Counter("basepyramid_moves", "Players' moves stored.", registry=registry)
        self.refusals = Counter("basepyramid_refusals", "Errors sent.", ["code"], registry=registry)
        # By the outbox's queue.
        self.waiting_posts = {
            queue: gauge(f"{queue}_queue", f"Each {queue} that has yet to be delivered.")
            for queue in ("webhook", "push")
        }
        self.posts = {
            queue: Counter(
                f"basepyramid_{name}", f"Tries at {name}.", ["outcome"], registry=registry
            )
            for queue, name in (("webhook", "webhooks"), ("push", "pushes"))
        }
        self.commit = seconds("commit", "From checking a move to Redis's answer.")
        self.loop_lag = seconds("loop_lag", "How late a timer on the event loop runs.")

    @contextmanager
    def served(self, host: str, port: int) -> Iterator[None]:
        try:
            server, _ = start_http_server(port, host, self._registry)
        except OSError as error:
            raise CannotStart(f"Cannot serve metrics on {host}:{port}: {error.strerror}.") from None
        self.wanted = True
        try:
            yield
        finally:
            server.shutdown()
            server.server_close()

    async def watch_loop(self) -> None:
        while True:
            due = time.monotonic() + LAG_CHECK_S
            await asyncio.sleep(LAG_CHECK_S)
            self.loop_lag.observe(max(0, time.monotonic() - due))

    async def watch_pools(self, deals: DealStore) -> None:
        while True:
            with suppress(Unavailable):
                self.deal_pool.set(min((await deals.counts(POOLS)).values()))
            await asyncio.sleep(POOL_CHECK_S)

    async def watch_store(self, database: Database) -> None:
        while True:
            with suppress(Unavailable):
                primaries = await database.info()
                self.store_bytes.set(sum(int(about.get("used_memory", 0)) for about in primaries))
                spaces = " ".join(held for about in primaries for held in about.values())
                self.store_keys.set(sum(map(int, re.findall(r"\bkeys=(\d+),expires", spaces))))
            await asyncio.sleep(STORE_CHECK_S)
