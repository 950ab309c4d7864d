"""Works out how many of a primary's replicas to wait for, when no number is given."""

import asyncio
import logging
import time
from collections.abc import Callable
from dataclasses import dataclass, field

from redis.asyncio.connection import AbstractConnection
from redis.exceptions import RedisError

from basepyramid_server.store.driver import replicated
from basepyramid_server.store.driver.load import LoadMeter
from basepyramid_server.store.driver.multiplexer import Commands, Multiplexer
from basepyramid_server.store.driver.resp import info_fields

LOOK_S = 0.25
# A replica that stops answering may be about to replace a primary that is cut off, so play waits
# for it this long before going on without it.
PATIENCE_S = 10
# One that has faltered must answer well for this long to earn that again, or to be taken back.
STEADY_S = 5

log = logging.getLogger(__name__)


@dataclass
class History:
    """What has been seen of one primary's replicas. It outlasts a connection."""

    server: tuple[str | None, str | None] | None = None  # the id of its process, and its role
    wanted: int | None = None
    most_wanted: int = 0
    had_enough_at: float = 0
    found_at: dict[float, int] = field(default_factory=dict)  # by each look of the last STEADY_S


class ReplicaCount:
    """Counts the replicas that confirm a write in time, until its own connection fails.

    Redis's own list would not do, as it has those that are still loading, and for a minute those
    that have frozen.
    """

    def __init__(
        self,
        connection: AbstractConnection,
        timeout_s: float,
        new_marker: Callable[[], Commands],
        history: History,
    ) -> None:
        self.wanted: int | None = None  # until the first look
        self.line = Multiplexer(connection, LoadMeter(), timeout_s)
        self._new_marker = new_marker
        self._looked = asyncio.Event()
        self._failure: Exception = ConnectionError()
        self.history = history
        self.task = asyncio.create_task(self._keep_looking())
        self.task.add_done_callback(self._end)

    async def known(self) -> int:
        """Gives the count once there is one, and raises if the primary could not be asked."""
        await self._looked.wait()
        if self.wanted is None:
            raise self._failure
        return self.wanted

    async def _keep_looking(self) -> None:
        try:
            while True:
                [info] = await self.line.send([("INFO", "server", "replication")], urgent=True)
                if isinstance(info, Exception):
                    raise info
                about = info_fields(info)
                if (server := (about.get("run_id"), about.get("role"))) != self.history.server:
                    self.history = History(server)
                await self._look(int(about.get("connected_slaves", 0)))
                self._looked.set()
                if about.get("role") != "master":  # if it is promoted again, it is counted afresh
                    return
                await asyncio.sleep(LOOK_S)
        except (RedisError, OSError) as error:
            self._failure = error

    async def _look(self, listed: int) -> None:
        past = self.history
        is_first, wanted = past.wanted is None, past.wanted or 0
        found = 0
        if listed:
            asking = [*self._new_marker(), ("WAIT", listed, replicated.WAIT_MS)]
            replies = await self.line.send(asking, urgent=True)
            # A Redis that is full, or a cluster that is down, says nothing of its replicas.
            is_refused = any(isinstance(reply, Exception) for reply in replies)
            found = wanted if is_refused else replies[-1]
        now = time.monotonic()
        past.found_at = {at: n for at, n in past.found_at.items() if at > now - STEADY_S}
        past.found_at[now] = found
        if (steady := min(past.found_at.values())) >= wanted:
            past.had_enough_at = now
        if wanted < found <= past.most_wanted:  # a replica is back, rather than new
            found = max(wanted, steady)
        elif found < wanted and now < past.had_enough_at + PATIENCE_S:
            found = wanted
        facts = {"replicas": found}
        if found < wanted:
            log.warning("A replica of Redis has gone, so play goes on without it.", extra=facts)
        elif is_first and found < listed:
            log.warning("A replica of Redis is behind, so it is not yet waited for.", extra=facts)
        elif found > wanted and not is_first:
            log.info("Redis has a new replica, which is now waited for.", extra=facts)
        if found != wanted:
            past.had_enough_at, past.found_at = now, {now: found}
        self.wanted = past.wanted = found
        past.most_wanted = max(found, past.most_wanted)

    def _end(self, _: object) -> None:
        self.line.close()
        self._looked.set()
