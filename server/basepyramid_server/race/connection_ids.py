"""Makes connections' ids, which show when one has succeeded another. A seat's `holder` is one.

An id is the client's window, its attempt, and something unique. A request can lie in a stalled
socket or a frozen node until its client has given up and reconnected. Served then, it must not take
a seat back from the connection that succeeded it.
"""

from hashlib import sha256

WINDOW_LENGTH, ATTEMPT_LENGTH = 8, 8


def connection_id(player: str, window: str | None, attempt: int, unique: str) -> str:
    known_as = sha256(f"{player}/{unique if window is None else window}".encode()).hexdigest()
    return f"{known_as[:WINDOW_LENGTH]}{attempt:0{ATTEMPT_LENGTH}x}{unique}"


def window_of(connection: str) -> str:
    """Gives the part of an id that stays the same when its client reconnects."""
    return connection[:WINDOW_LENGTH]


def is_succeeded_by(holder: str, other: str) -> bool:
    end = WINDOW_LENGTH + ATTEMPT_LENGTH
    return holder[:WINDOW_LENGTH] == other[:WINDOW_LENGTH] and holder[:end] < other[:end]
