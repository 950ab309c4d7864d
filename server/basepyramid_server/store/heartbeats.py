"""Which nodes are alive, and how many players each has."""

import secrets
from collections.abc import Iterable

from basepyramid_server.store import encoding, keys
from basepyramid_server.store.database import Store

SILENCE_MS = 4000
HEAD_COUNT_MS = 10_000


def new_node_id() -> str:
    """Makes an id that begins with this release's format."""
    return f"{encoding.FORMAT_VERSION}-{secrets.token_hex(4)}"


class HeartbeatStore(Store):
    async def beat(self, node: str) -> frozenset[str]:
        """Says that this node is alive, and gives the ids of all that are."""
        await self._database.read_format()
        living = await self._database.run("heartbeat", [keys.NODES], node, SILENCE_MS)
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

    async def living(self, silence_ms: int = SILENCE_MS) -> frozenset[str]:
        since = await self._database.time() - silence_ms
        return frozenset(await self._database.texts("ZRANGEBYSCORE", keys.NODES, since, "+inf"))

    async def has_heard_older_node(self, within_ms: int) -> bool:
        own_format = f"{encoding.FORMAT_VERSION}-"
        return any(not node.startswith(own_format) for node in await self.living(within_ms))
