"""Holds connections and addresses to their limits."""

import asyncio
import logging
import time
from collections import Counter, OrderedDict
from collections.abc import AsyncIterator, Callable, Container
from contextlib import asynccontextmanager, suppress
from functools import partial
from hashlib import sha256
from typing import Literal, TypeAlias, TypeVar, cast, get_args
from weakref import WeakValueDictionary

from basepyramid_protocol.days import DAY_MS
from basepyramid_protocol.errors import Code, Refusal
from basepyramid_protocol.sentences import t
from basepyramid_server.net.traffic import UNLIMITED, PacedShare, TrafficShare, peak_of
from basepyramid_server.runtime.limits import MAX_ADDRESSES, Rate
from basepyramid_server.runtime.services import Services
from basepyramid_server.store.database import Store, Unavailable

NodeLimit: TypeAlias = Literal[
    "handshakes",
    "replays",
    "lookups",
    "spreadsheets",
    "analyses",
    "puzzles",
    "races",
    "bots",
    "account_changes",
]
SharedLimit: TypeAlias = Literal[
    "new_players",
    "new_rooms",
    "invitations",
    "new_tournaments",
    "new_challenges",
    "wrong_codes",
    "wrong_join_codes",
    "wrong_keys",
]  # in Redis
AddressLimit: TypeAlias = NodeLimit | SharedLimit

FLOOD_PENALTY_S = 5
LOG_GAP_S = 60  # between two lines about one limit
_SHARED = frozenset(get_args(SharedLimit))
_WRONG_CODE = (Code.NO_SUCH_ROOM, Code.NO_SUCH_CLUB, Code.BAD_TOKEN)
_LIMIT_REACHED = (
    "An address has reached a limit. If it is your proxy's, the proxy must send X-Forwarded-For "
    "and be in --trusted-proxy. If many people really share it, raise the limit with --limits, "
    "where `crowd` raises each one that you have not set."
)
_WRONG_KEYS = "An address keeps sending wrong API keys. A right key from it is still accepted."

T = TypeVar("T")

log = logging.getLogger(__name__)


def usage_key(limit: str, digest: str) -> str:
    """One address's use of a limit, as lua/spend.lua or lua/count_sockets.lua describes."""
    return f"bp:usage:{limit}:{digest}"


class TooMany(Refusal):
    def __init__(self, limit: str, retry_ms: int | None) -> None:
        why = t("Too many requests from your network ({limit}). Wait a minute.", limit=limit)
        super().__init__(Code.RATE_LIMITED, why, retry_ms=retry_ms)


class TokenBucket:
    """Allows a burst, and then a steady rate."""

    __slots__ = ("_at", "_rate", "_tokens")

    def __init__(self, rate: Rate) -> None:
        self._rate, self._tokens, self._at = rate, float(rate.burst), time.monotonic()

    def spend(self, cost: float = 1) -> bool:
        """Takes `cost` if there is a whole token, even if that leaves a debt."""
        now, (burst, per_second) = time.monotonic(), self._rate
        tokens = self._tokens + (now - self._at) * per_second
        if tokens < 1:
            return False
        self._tokens, self._at = (tokens if tokens < burst else burst) - cost, now
        return True

    def owe(self, cost: float) -> None:
        """Takes a cost that is known only after the work, even if that leaves a debt."""
        self._tokens -= cost

    def forfeit(self, seconds: float) -> None:
        """Takes away this long's worth."""
        self.owe(seconds * self._rate.per_second)


class RateLimiter:
    """Keeps this node's count of what each address has used."""

    def __init__(self, services: Services) -> None:
        self.limits, self.enforced = services.limits, services.settings.rate_limits
        self.usage, self.node = services[RateLimitStore], services.node
        self.sockets: Counter[str] = Counter()  # by address
        self.http_connections: Counter[str] = Counter()
        self.deal_lines: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._by_address: dict[str, OrderedDict[str, TokenBucket]] = {}
        self._shares: dict[str, OrderedDict[str, TrafficShare]] = {}
        self._quiet_until: dict[str, float] = {}  # by limit

    def of(self, address: str, limit: str) -> TokenBucket:
        known = self._by_address.setdefault(limit, OrderedDict())
        return _recall(known, address, TokenBucket, getattr(self.limits, limit))

    def share_of(self, address: str, limit: Literal["frames", "traffic"]) -> TrafficShare:
        if not self.enforced:
            return TrafficShare.unlimited()

        def new(rate: Rate) -> TrafficShare:
            peak = peak_of(rate) if limit == "traffic" else UNLIMITED  # frames cost little
            return PacedShare(rate, peak, partial(self.note_reached, limit))

        known = self._shares.setdefault(limit, OrderedDict())
        return _recall(known, address, new, getattr(self.limits, limit))

    def note_reached(self, limit: str) -> None:
        if (now := time.monotonic()) >= self._quiet_until.get(limit, now):
            self._quiet_until[limit] = now + LOG_GAP_S
            words = _WRONG_KEYS if limit == "wrong_keys" else _LIMIT_REACHED
            log.warning(words, extra={"limit": limit, "crowd": self.limits.crowd})


def _recall(known: OrderedDict[str, T], address: str, new: Callable[[Rate], T], rate: Rate) -> T:
    """Gives an address's entry. A new one may push out the least recently used."""
    if address not in known:
        known[address] = new(rate)
        if len(known) > MAX_ADDRESSES:
            known.popitem(last=False)
    known.move_to_end(address)
    return known[address]


class AddressLimits:
    """The limits on one client's address. A method that gives no verdict raises TooMany."""

    __slots__ = ("_address", "_all", "_counted")

    def __init__(self, rate_limiter: RateLimiter, address: str) -> None:
        self._all, self._address = rate_limiter, address
        self._counted = False

    async def charge(self, limit: AddressLimit) -> None:
        """Spends one from a limit of either sort."""
        if limit in _SHARED:
            await self.spend(cast(SharedLimit, limit))
        else:
            self.spend_here(cast(NodeLimit, limit))

    def spend_here(self, limit: NodeLimit, cost: int = 1) -> None:
        if not self._allows(limit, cost):
            raise self.refusal(limit)

    def traffic(self) -> TrafficShare:
        return self._all.share_of(self._address, "traffic")

    def frames(self) -> TrafficShare:
        return self._all.share_of(self._address, "frames")

    def refusal(self, limit: str) -> TooMany:
        """Gives the refusal for a limit that has been reached, and tells the operator."""
        self._all.note_reached(limit)
        rate = getattr(self._all.limits, limit)
        return TooMany(limit, rate.gap_ms if isinstance(rate, Rate) else None)

    def spend_deal(self) -> bool:
        """Gives whether this address may take one more deal, however few are left."""
        return self._allows("deals", 1)

    def deal_line(self) -> asyncio.Lock:
        """Gives the line in which this address's races wait for deals, once it has had its own."""
        return self._all.deal_lines.setdefault(self._address, asyncio.Lock())

    @property
    def name(self) -> str:
        return self._address

    def check_solver_time(self) -> None:
        if not self._allows("solver_seconds", 0):
            raise self.refusal("solver_seconds")

    def used_solver(self, seconds: float) -> None:
        self._all.of(self._address, "solver_seconds").owe(seconds)

    def opened_http(self) -> bool:
        """Counts an HTTP connection until `closed_http`, and gives whether it is allowed."""
        counts = self._all.http_connections
        counts[self._address] += 1
        if self._all.enforced and counts[self._address] > self._all.limits.http_connections:
            self._all.note_reached("http_connections")
            return False
        return True

    def closed_http(self) -> None:
        _count_down(self._all.http_connections, self._address)

    async def spend(self, limit: SharedLimit, cost: int = 1) -> None:
        if self._all.enforced:
            burst, per_second = getattr(self._all.limits, limit)
            if not await self._all.usage.spend(limit, self._address, burst, per_second, cost):
                raise self.refusal(limit)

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
            raise self.refusal("connections")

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
                raise self.refusal("connections")

    async def closed(self) -> None:
        sockets = self._all.sockets
        _count_down(sockets, self._address)
        if self._counted or (self._all.enforced and self._address not in sockets):
            with suppress(Unavailable):  # its next socket here puts the count right
                await self._report()

    def _allows(self, limit: str, cost: int) -> bool:
        return not self._all.enforced or self._all.of(self._address, limit).spend(cost)

    async def _report(self) -> dict[str, int]:
        mine = self._all.sockets[self._address]
        return await self._all.usage.count_sockets(self._address, self._all.node, mine)


def _count_down(counts: Counter[str], address: str) -> None:
    counts[address] -= 1
    if not counts[address]:
        del counts[address]


class RateLimitStore(Store):
    async def spend(
        self, limit: str, address: str, burst: int, per_second: float, cost: int
    ) -> bool:
        """Takes `cost` tokens from an address's bucket, and gives whether it had any left."""
        names = [_key(limit, address)]
        return bool(await self._database.run("spend", names, burst, 1000 / per_second, cost))

    async def count_sockets(self, address: str, node: str, sockets: int) -> dict[str, int]:
        """Give this node's count, and get every node's."""
        names = [_key("connections", address)]
        flat = await self._database.run("count_sockets", names, node, sockets, DAY_MS)
        return {node.decode(): int(n) for node, n in zip(flat[::2], flat[1::2], strict=True)}


def _key(limit: str, address: str) -> str:
    return usage_key(limit, sha256(address.encode()).hexdigest()[:16])
