"""Carries warnings from each node's log to the store, and operators' actions the other way."""

import asyncio
import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import msgspec

from basepyramid_protocol import events
from basepyramid_protocol.days import DAY_MS
from basepyramid_server.runtime import logs
from basepyramid_server.runtime.services import BACKGROUND, Services
from basepyramid_server.store import keys
from basepyramid_server.store.database import Store, Unavailable

WARNINGS = f"{keys.NODES}:warnings"  # hash: a LogWarning as JSON, by its message. No backup has it.
ACTIONS = "bp:{actions}"  # list: LoggedActions as JSON, the newest first
UNLOGGED = f"{ACTIONS}:unlogged"  # list: those that no node has yet written in its log
MAX_WARNINGS, WARNING_MS = 20, 7 * DAY_MS
MAX_ACTIONS, ACTIONS_MS = 1000, 366 * DAY_MS
COPY_S = 2

log = logging.getLogger(__name__)


class Warnings(logging.Handler):
    """Keeps the latest of each different warning, so that an operator sees those of every node."""

    def __init__(self, services: Services) -> None:
        super().__init__(logging.WARNING)
        self._database = services.database
        self._unstored: dict[str, events.LogWarning] = {}

    @contextmanager
    def listening(self) -> Iterator[None]:
        logging.getLogger("basepyramid_server").addHandler(self)
        try:
            yield
        finally:
            logging.getLogger("basepyramid_server").removeHandler(self)

    def emit(self, record: logging.LogRecord) -> None:
        message = record.getMessage()[:500]
        details = ", ".join(f"{name}={held}" for name, held in logs.fields_of(record).items())
        if message in self._unstored or len(self._unstored) < MAX_WARNINGS:
            now = self._database.now()
            self._unstored[message] = events.LogWarning(message, details[:500], now)

    async def store(self) -> None:
        """Stores those that are new. Any that Redis does not take are kept for the next try."""
        if new := self._unstored.copy():
            await self._database.call_all(
                [("HSET", WARNINGS, text, msgspec.json.encode(one)) for text, one in new.items()]
            )
            self._unstored = {
                text: one for text, one in self._unstored.copy().items() if new.get(text) is not one
            }
            await self.latest()

    async def latest(self) -> list[events.LogWarning]:
        """Gives the stored warnings, the newest first, and drops any too old or too many."""
        held = await self._database.call("HVALS", WARNINGS)
        found = [msgspec.json.decode(one, type=events.LogWarning) for one in held]
        found.sort(key=lambda one: -one.at_ms)
        since = self._database.now() - WARNING_MS
        kept = [one for one in found[:MAX_WARNINGS] if one.at_ms > since]
        await self._database.call_all([("HDEL", WARNINGS, it.message) for it in found[len(kept) :]])
        return kept


class ActionLog(Store):
    """The command line is not a node, so every action reaches the log by way of the store."""

    async def add(self, by: str, action: str, target: str) -> None:
        entry = msgspec.json.encode(events.LoggedAction(self._database.now(), by, action, target))
        for key in (ACTIONS, UNLOGGED):
            adding = ("LPUSH", key, entry), ("LTRIM", key, 0, MAX_ACTIONS - 1)
            await self._database.call_all([*adding, ("PEXPIRE", key, ACTIONS_MS)])

    async def latest(self, most: int) -> list[events.LoggedAction]:
        held = await self._database.call("LRANGE", ACTIONS, 0, most - 1)
        return [msgspec.json.decode(one, type=events.LoggedAction) for one in held]

    async def write_out(self) -> None:
        if await self._database.call("EXISTS", UNLOGGED):  # a read, which waits for no replica
            for entry in reversed(await self._database.call("LPOP", UNLOGGED, MAX_ACTIONS) or []):
                log.info("An operator acted.", extra=msgspec.json.decode(entry))


@BACKGROUND.add
async def _keep_copying(services: Services) -> None:
    while True:
        await asyncio.sleep(COPY_S)
        with suppress(Unavailable):
            await services[ActionLog].write_out()
            await services[Warnings].store()
