"""Holds connections and addresses to their limits."""

import time
from collections import Counter, OrderedDict
from collections.abc import AsyncIterator, Container
from contextlib import asynccontextmanager, suppress
from typing import Literal, TypeAlias, cast, get_args

from basepyramid_protocol.errors import Code, Refusal
from basepyramid_server.node.runtime.limits import MAX_ADDRESSES, Limits, Rate
from basepyramid_server.store.database import Unavailable
from basepyramid_server.store.rate_limits import RateLimitStore

NodeLimit: TypeAlias = Literal["handshakes", "replays", "lookups", "analyses"]
SharedLimit: TypeAlias = Literal["new_players", "new_rooms", "wrong_codes"]  # counted in Redis
AddressLimit: TypeAlias = NodeLimit | SharedLimit

FLOOD_PENALTY_S = 5
_WRONG_CODE = (Code.NO_SUCH_ROOM, Code.NO_SUCH_CLUB, Code.BAD_TOKEN)


class TooMany(Refusal):
    def __init__(self, limit: str) -> None:
        what = limit.replace("_", " ")
        super().__init__(Code.RATE_LIMITED, f"Too many {what} from your address. Wait a minute.")


class TokenBucket:
    """Allows a burst, and then a steady rate."""

    __slots__ = ("_at", "_rate", "_tokens")

    def __init__(self, rate: Rate) -> None:
        self._rate, self._tokens, self._at = rate, float(rate.burst), time.monotonic()

    def spend(self) -> bool:
        now = time.monotonic()
        refilled = self._tokens + (now - self._at) * self._rate.per_second
        self._tokens, self._at = min(refilled, self._rate.burst), now
        if self._tokens < 1:
            return False
        self._tokens -= 1
        return True

    def forfeit(self, seconds: float) -> None:
        """Take away this long's worth, even if that leaves a debt."""
        self._tokens -= seconds * self._rate.per_second


class RateLimiter:
    """Keeps this node's count of what each address has used."""

    def __init__(self, limits: Limits, enforced: bool, usage: RateLimitStore, node: str) -> None:
        self.limits, self.enforced, self.usage, self.node = limits, enforced, usage, node
        self.sockets: Counter[str] = Counter()  # by address
        self._by_address: dict[str, OrderedDict[str, TokenBucket]] = {}

    def of(self, address: str, limit: str) -> TokenBucket:
        known = self._by_address.setdefault(limit, OrderedDict())
        if address not in known:
            known[address] = TokenBucket(getattr(self.limits, limit))
            if len(known) > MAX_ADDRESSES:
                known.popitem(last=False)
        known.move_to_end(address)
        return known[address]


class AddressLimits:
    """The limits on one client's address. Each method raises TooMany."""

    __slots__ = ("_address", "_all", "_counted")

    def __init__(self, rate_limiter: RateLimiter, address: str) -> None:
        self._all, self._address = rate_limiter, address
        self._counted = False

    async def charge(self, limit: AddressLimit) -> None:
        """Spends one from a limit of either sort."""
        if limit in get_args(SharedLimit):
            await self.spend(cast(SharedLimit, limit))
        else:
            self.spend_here(cast(NodeLimit, limit))

    def spend_here(self, limit: NodeLimit) -> None:
        if self._all.enforced and not self._all.of(self._address, limit).spend():
            raise TooMany(limit)

    async def spend(self, limit: SharedLimit, cost: int = 1) -> None:
        if self._all.enforced:
            burst, per_second = getattr(self._all.limits, limit)
            if not await self._all.usage.spend(limit, self._address, burst, per_second, cost):
                raise TooMany(limit)

    @asynccontextmanager
    async def guessing(self) -> AsyncIterator[None]:
        """Wraps a lookup by code, and charges the address if the code is wrong."""
        await self.spend("wrong_codes", 0)
        try:
            yield
        except Refusal as refusal:
            if refusal.code in _WRONG_CODE:
                await self.spend("wrong_codes")
            raise

    def check_handshake(self) -> None:
        self.spend_here("handshakes")
        if self._all.enforced and self._all.sockets[self._address] >= self._all.limits.connections:
            raise TooMany("connections")

    def flooded(self) -> None:
        """Makes a flooder's address wait, or it would come straight back with a fresh bucket."""
        self._all.of(self._address, "handshakes").forfeit(FLOOD_PENALTY_S)

    def opened(self) -> None:
        self._all.sockets[self._address] += 1

    async def check_everywhere(self, living: Container[str]) -> None:
        """Count this address's sockets on all nodes."""
        if self._all.enforced:
            self._counted = True
            counts = await self._report()
            if (
                sum(counts[node] for node in counts if node in living)
                > self._all.limits.connections
            ):
                raise TooMany("connections")

    async def closed(self) -> None:
        sockets = self._all.sockets
        sockets[self._address] -= 1
        if not sockets[self._address]:
            del sockets[self._address]
        if self._counted or (self._all.enforced and self._address not in sockets):
            with suppress(Unavailable):  # its next socket here puts the count right
                await self._report()

    async def _report(self) -> dict[str, int]:
        mine = self._all.sockets[self._address]
        return await self._all.usage.count_sockets(self._address, self._all.node, mine)
