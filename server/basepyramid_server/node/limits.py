"""What a node allows its clients, and why."""

import time
from collections import OrderedDict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from basepyramid_protocol.errors import Code, Refusal


class Rate(NamedTuple):
    burst: int
    per_second: float
    refusal: str


# A whole game, sent without waiting, is under 80 messages.
MESSAGES = Rate(200, 40, "Too many messages: slow down.")
# Each address. A classroom of 60 behind one can start several times over.
NEW_PLAYERS = Rate(300, 1, "Too many new players from your address. Wait a minute.")
NEW_ROOMS = Rate(300, 1, "Too many new rooms or clubs from your address. Wait a minute.")
# Each address. Enough for typing mistakes, too few to guess a room, a club or a link code.
WRONG_CODES = Rate(120, 0.5, "Too many wrong codes from your address. Wait a minute.")
# Each address. A replay is the dearest thing that can be asked for.
REPLAYS = Rate(300, 5, "Too many replays from your address. Wait a minute.")
# Each address: the JSON routes and QR codes.
LOOKUPS = Rate(300, 20, "Too many requests from your address. Wait a minute.")
# A connection that has run up this many `rate_limited` answers is closed.
FLOODING = Rate(100, 5, "Closed for flooding.")

# Addresses whose use is remembered, for each rate. The least recently seen is forgotten.
MAX_ADDRESSES = 50_000
MAX_CONNECTIONS = 20_000
MAX_SPECTATORS = 5_000  # a room
HELLO_TIMEOUT_S = 10
# Frames read ahead from a socket. Beyond this, TCP holds the client back.
MAX_QUEUED_FRAMES = 16
# A client this far behind is dropped, and gets fresh boards when it comes back.
MAX_UNSENT_BYTES = 256 * 1024
MAX_LISTED_ROOMS = 50


class Allowance:
    """A token bucket."""

    __slots__ = ("_at", "_rate", "_tokens")

    def __init__(self, rate: Rate) -> None:
        self._rate, self._tokens, self._at = rate, float(rate.burst), time.monotonic()

    def check(self) -> None:
        now = time.monotonic()
        refilled = self._tokens + (now - self._at) * self._rate.per_second
        self._tokens, self._at = min(refilled, self._rate.burst), now
        if self._tokens < 1:
            raise Refusal(Code.RATE_LIMITED, self._rate.refusal)

    def spend(self) -> None:
        self.check()
        self._tokens -= 1


class Unlimited(Allowance):
    def check(self) -> None:
        pass


class RateLimits:
    def __init__(self, enforced: bool) -> None:
        self._kind = Allowance if enforced else Unlimited
        self._by_address: dict[Rate, OrderedDict[str, Allowance]] = {}

    def fresh(self, rate: Rate) -> Allowance:
        return self._kind(rate)

    def of(self, address: str, rate: Rate) -> Allowance:
        known = self._by_address.setdefault(rate, OrderedDict())
        if address not in known:
            known[address] = self.fresh(rate)
            if len(known) > MAX_ADDRESSES:
                known.popitem(last=False)
        known.move_to_end(address)
        return known[address]


class Address:
    """The limits on one client's address."""

    def __init__(self, rates: RateLimits, address: str) -> None:
        self._rates, self._address = rates, address

    def spend(self, rate: Rate) -> None:
        self._rates.of(self._address, rate).spend()

    @contextmanager
    def guessing(self) -> Iterator[None]:
        """Round the use of a code. Only a wrong one costs anything."""
        guesses = self._rates.of(self._address, WRONG_CODES)
        guesses.check()
        try:
            yield
        except Refusal as refusal:
            if refusal.code in (Code.NO_SUCH_ROOM, Code.NO_SUCH_CLUB, Code.BAD_TOKEN):
                guesses.spend()
            raise
