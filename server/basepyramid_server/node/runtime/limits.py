"""Lists what a node allows its clients, and why."""

from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from typing import Any, NamedTuple

from basepyramid_server.failure import CannotStart

# Addresses whose use one node remembers, for each rate. The least recently seen is forgotten.
MAX_ADDRESSES = 50_000
# Frames read ahead from a socket. Beyond this, TCP holds the client back.
MAX_QUEUED_FRAMES = 16
MAX_LISTED_ROOMS = 50
# What a request takes from its address's `traffic`, besides its frame. A stored move takes no more.
REQUEST_COST = 5


class Rate(NamedTuple):
    burst: int
    per_second: float


@dataclass(frozen=True)
class Limits:
    """The limits that an operator can set. An address's leave room for a classroom of 60."""

    # A connection. A whole game, sent without waiting, is under 80 messages. Any other frame, such
    # as a pong or a fragment, counts as one too.
    messages: Rate = Rate(200, 40)
    # A connection is closed once it has run up this many `rate_limited` answers.
    flooding: Rate = Rate(100, 5)

    # An address, on all nodes together: these cost storage, or guard secrets.
    connections: int = 500
    new_players: Rate = Rate(300, 1)
    new_rooms: Rate = Rate(300, 3)  # and clubs
    new_tournaments: Rate = Rate(30, 0.01)  # each can take 20 proved deals
    new_challenges: Rate = Rate(180, 0.5)  # and runs that wait for a rival; each is kept for weeks
    # Enough for typing mistakes, too few to guess a room, a club or a link code.
    wrong_codes: Rate = Rate(120, 0.5)
    wrong_keys: Rate = Rate(30, 0.1)  # of the operator's back end

    # An address, on each node: these cost only that node's time.
    traffic: Rate = Rate(12_000, 600)  # reads, frames and requests; beyond it, it is read slowly
    http_connections: int = 1000  # a browser opens six
    handshakes: Rate = Rate(600, 30)
    races: Rate = Rate(300, 2)  # countdowns begun, and searches for a rival
    bots: Rate = Rate(180, 1)  # their seats in those races, and ghosts'
    deals: Rate = Rate(24, 1)  # beyond it, a race waits until its pool has deals to spare
    account_changes: Rate = Rate(180, 1)  # each is told to all of the player's connections
    replays: Rate = Rate(300, 5)
    analyses: Rate = Rate(300, 5)  # reviews and hints
    solver_seconds: Rate = Rate(120, 0.25)  # spent on those
    lookups: Rate = Rate(600, 60)  # listings, tables and profiles, by socket or HTTP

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
                least = [1, 0.001] if is_rate else [0]
                if not all(low <= n <= 1e9 for low, n in zip(least, numbers, strict=True)):
                    raise ValueError
            except ValueError:
                shape = "a burst and a rate a second, like 200/40" if is_rate else "a number"
                raise CannotStart(f"The limit {name} takes {shape}.") from None
            changes[name] = Rate(int(numbers[0]), numbers[1]) if is_rate else numbers[0]
        return replace(self, **changes)
