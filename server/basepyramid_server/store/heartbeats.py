"""Which nodes are alive, and so which stored format all of them can read."""

import secrets
from collections.abc import Iterable

from basepyramid_protocol.errors import Code, Refusal
from basepyramid_protocol.sentences import t
from basepyramid_server.store import encoding, keys
from basepyramid_server.store.database import Database

SILENCE_MS = 4000
HEAD_COUNT_MS = 10_000
# An older node counts as gone once this many heartbeats in a row have not listed it. They are
# counted rather than timed, because every node is silent while Redis is down.
BEATS_UNTIL_GONE = 10


class OlderNodesRunning(Refusal):
    def __init__(self) -> None:
        super().__init__(
            Code.UNAVAILABLE,
            t(
                "The server is being upgraded, and this needs every node to have the new release. "
                "Try again in a few minutes."
            ),
        )


def new_node_id() -> str:
    """Makes an id that begins with the newest format that this release can read."""
    return f"{encoding.FORMAT_VERSION}-{secrets.token_hex(4)}"


def _oldest_format(nodes: Iterable[str]) -> int:
    # The ids of format 1's nodes have no prefix.
    formats = [int(node.partition("-")[0]) if "-" in node else 1 for node in nodes]
    return min([*formats, encoding.FORMAT_VERSION])


class HeartbeatStore:
    def __init__(self, database: Database) -> None:
        self._database = database
        # The newest format that every living node can read.
        self.common_format = encoding.FORMAT_VERSION
        self._beats_without_older = 0

    async def beat(self, node: str) -> frozenset[str]:
        """Says that this node is alive, and gives the ids of all that are."""
        await self._database.read_format()
        listed, living = await self._database.run("heartbeat", [keys.NODES], node, SILENCE_MS)
        self._note_format(_oldest_format(name.decode() for name in listed))
        return frozenset(name.decode() for name in living)

    async def tell_head_count(self, node: str, online: int, playing: int) -> None:
        await self._database.call(
            "PSETEX", keys.head_count(node), HEAD_COUNT_MS, f"{online} {playing}"
        )

    async def head_count(self, nodes: Iterable[str]) -> tuple[int, int]:
        """Gives how many players these nodes have, and how many of those are racing."""
        found = await self._database.call_all([("GET", keys.head_count(node)) for node in nodes])
        counts = [held.split() for held in found if held]
        return sum(int(count[0]) for count in counts), sum(int(count[1]) for count in counts)

    async def sign_off(self, node: str) -> None:
        await self._database.call("ZREM", keys.NODES, node)

    async def living(self) -> frozenset[str]:
        since = await self._database.time() - SILENCE_MS
        found = await self._database.call("ZRANGEBYSCORE", keys.NODES, since, "+inf")
        return frozenset(name.decode() for name in found)

    async def require_format(self, needed: int) -> None:
        """Call this before storing anything that nodes of an older format would misread.

        It refuses while one of them is alive. Otherwise it raises the store's format, so that none
        can start again. Until the first such write, an upgrade can be rolled back.
        """
        if needed > self.common_format:
            raise OlderNodesRunning
        if needed > self._database.stored_format:
            # One may have started since the last heartbeat.
            if (oldest := _oldest_format(await self.living())) < needed:
                self._note_format(oldest)
                raise OlderNodesRunning
            await self._database.run("raise_format", [keys.FORMAT], needed)
            await self._database.read_format()

    async def tell_of_ban(self, player: str, banned: bool) -> None:
        """Lists a ban for format 1's nodes, which do not follow players' channels."""
        if not banned:
            await self._database.call("ZREM", keys.OUSTED, player)
        elif _oldest_format(await self.living()) == 1:
            await self._database.call("ZADD", keys.OUSTED, await self._database.time(), player)

    def _note_format(self, oldest: int) -> None:
        self._beats_without_older += 1
        if oldest <= self.common_format or self._beats_without_older >= BEATS_UNTIL_GONE:
            self.common_format, self._beats_without_older = oldest, 0
