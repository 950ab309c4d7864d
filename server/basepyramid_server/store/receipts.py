"""Stores the answer to each request that bore an `Idempotency-Key`."""

from hashlib import sha256

from basepyramid_server.store import keys
from basepyramid_server.store.database import Database


class ReceiptStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def swap(self, key: str, old: bytes, new: bytes, keep_ms: int) -> bytes:
        """Replaces a receipt if it is `old`, and gives the one that stands. Empty is none."""
        name = keys.receipt(sha256(key.encode()).hexdigest())
        return bytes(await self._database.run("swap", [name], old, new, keep_ms))
