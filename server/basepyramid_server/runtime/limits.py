"""Lists what a node allows its clients, and why."""

from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from math import ceil
from typing import Any, NamedTuple

from basepyramid_server.failure import CannotStart

# Addresses whose use one node remembers, for each rate. The least recently seen is forgotten.
MAX_ADDRESSES = 50_000
# Frames read ahead from a socket. Beyond this, TCP holds the client back.
MAX_QUEUED_FRAMES = 16
MAX_LISTED_ROOMS = 50
# What a request takes from its address's `traffic`: one that only reads, and any other.
LOOKUP_COST, REQUEST_COST = 2, 6
# The limits that are not an address's, and so do not grow with `crowd`.
_NOT_SCALED = {"crowd", "messages", "flooding", "hello_s", "sockets"}
_NOT_SCALED |= {"club_members", "spectators", "unsent_kib"}


class Rate(NamedTuple):
    burst: int
    per_second: float

    @property
    def gap_ms(self) -> int:
        """How long it takes to earn one more."""
        return ceil(1000 / self.per_second)


@dataclass(frozen=True)
class Limits:
    """The limits that an operator can set."""

    # The people behind one address, such as a school's, who can arrive within a minute and play.
    # Changing it scales every limit on an address that is not itself changed.
    crowd: int = 500

    # A connection. A whole game, sent without waiting, is under 80 messages. Any other frame, such
    # as a pong or a fragment, counts as one too.
    messages: Rate = Rate(200, 40)
    # A connection is closed once it has run up this many `rate_limited` answers.
    flooding: Rate = Rate(100, 5)

    # An address, on all nodes together: these cost storage, or guard secrets.
    connections: int = 1200
    new_players: Rate = Rate(700, 1)
    new_rooms: Rate = Rate(1000, 3)  # and clubs
    invitations: Rate = Rate(1000, 0.02)  # open rooms; each is kept for a week after a visit
    new_tournaments: Rate = Rate(30, 0.01)  # each can take 20 proved deals
    new_challenges: Rate = Rate(180, 0.5)  # and runs that wait for a rival; each is kept for weeks
    # Enough for typing mistakes, too few to guess a room, a club or a link code.
    wrong_codes: Rate = Rate(120, 0.5)
    wrong_join_codes: Rate = Rate(60, 0.02)  # words are easier to guess than random codes
    wrong_keys: Rate = Rate(30, 0.1)  # of the operator's back end

    # An address, on each node: these cost only that node's time.
    # Beyond either of these two it waits. Moves need only the first, so they pass other requests.
    frames: Rate = Rate(12_000, 1500)  # on its WebSockets
    traffic: Rate = Rate(18_000, 600)  # HTTP, and every request but a move
    http_connections: int = 3000  # a browser opens six
    handshakes: Rate = Rate(1000, 30)
    races: Rate = Rate(600, 2)  # countdowns begun, and searches for a rival
    bots: Rate = Rate(500, 1)  # their seats in those races, and ghosts'
    deals: Rate = Rate(24, 1)  # beyond it, a race waits until its pool has deals to spare
    account_changes: Rate = Rate(700, 1)  # each is told to all of the player's connections
    replays: Rate = Rate(2000, 10)
    analyses: Rate = Rate(1000, 5)  # reviews and hints
    puzzles: Rate = Rate(2000, 60)  # each that is asked for, and each answer
    solver_seconds: Rate = Rate(120, 0.25)  # spent on those
    lookups: Rate = Rate(5000, 150)  # listings, tables and profiles, by socket or HTTP

    spreadsheets: Rate = Rate(20, 0.1)  # each is up to 50 lookups' work
    hello_s: float = 10
    sockets: int = 20_000  # a node
    club_members: int = 1000
    spectators: int = 5_000  # a room
    # A client this far behind is dropped, and gets fresh boards when it comes back.
    unsent_kib: int = 256

    def changed(self, settings: Iterable[str]) -> "Limits":
        """Gives a copy with settings such as `spectators=100` and `messages=200/40` applied."""
        changes: dict[str, Any] = {}
        names = [field.name for field in fields(self)]
        for setting in settings:
            typed, _, text = setting.partition("=")
            name = typed.lower().replace("-", "_")
            if name not in names:
                raise CannotStart(f"There is no limit {typed!r}. There are: {', '.join(names)}.")
            is_rate = isinstance(getattr(self, name), Rate)
            try:
                numbers = [float(part) for part in text.split("/")]
                least = [1, 0.001] if is_rate else [1 if name == "crowd" else 0]
                if not all(low <= n <= 1e9 for low, n in zip(least, numbers, strict=True)):
                    raise ValueError
            except ValueError:
                shape = "a burst and a rate a second, like 200/40" if is_rate else "a number"
                raise CannotStart(f"The limit {name} takes {shape}.") from None
            changes[name] = Rate(int(numbers[0]), numbers[1]) if is_rate else numbers[0]
        times = changes.get("crowd", self.crowd) / self.crowd
        for name in set(names) - _NOT_SCALED:
            changes.setdefault(name, _times(getattr(self, name), times))
        return replace(self, **changes)


def _times(limit: Rate | int, times: float) -> Rate | int:
    if isinstance(limit, Rate):
        return Rate(ceil(limit.burst * times), limit.per_second * times)
    return ceil(limit * times)
