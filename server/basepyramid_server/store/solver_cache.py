"""Caches the solver's answers for all nodes."""

from basepyramid_server.store import keys
from basepyramid_server.store.database import Database

KEEP_MS = 3_600_000
KEEP_UNDECIDED_MS = 300_000  # a quieter moment may decide it


class SolverCache:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def get(self, digest: str) -> bytes | None:
        found: bytes | None = await self._database.call("GET", keys.analysis(digest))
        return found

    async def put(self, digest: str, answer: bytes, *, is_decided: bool) -> None:
        keep_ms = KEEP_MS if is_decided else KEEP_UNDECIDED_MS
        await self._database.call("PSETEX", keys.analysis(digest), keep_ms, answer)
