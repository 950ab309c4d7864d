"""The one error that crosses the wire."""

from enum import StrEnum


class Code(StrEnum):
    """Why a request was refused. Later releases may add codes.

    scripts/generate makes the table in docs/messages.md from the comment above each.
    """

    #: An unreadable frame, an unknown type, a wrong field, or no `hello` yet.
    BAD_MESSAGE = "bad_message"
    #: `version` is not 1. The connection closes.
    UNSUPPORTED_VERSION = "unsupported_version"
    #: The server does not know the token, link code or recovery code. A deleted player's other
    #: connections get it, and close, as do those of a device that is signed out, or whose
    #: [sign-in as a member](own-site.md#signing-out) has ended.
    BAD_TOKEN = "bad_token"
    #: No room or tournament has that code, no race that id, or no deal that day.
    NO_SUCH_ROOM = "no_such_room"
    #: No seat is free, or the race has begun.
    ROOM_FULL = "room_full"
    #: The request needs a room.
    NOT_IN_ROOM = "not_in_room"
    #: You cannot do that in mid-race.
    STILL_PLAYING = "still_playing"
    #: You are watching, early, or finished.
    NOT_PLAYING = "not_playing"
    #: A card is covered, buried or gone; the answer does not say which.
    NOT_EXPOSED = "not_exposed"
    #: The two cards do not make 13.
    NOT_THIRTEEN = "not_thirteen"
    #: There is nothing to draw.
    STOCK_EMPTY = "stock_empty"
    #: The stock has cards, the waste has none, or this is pass 3.
    CANNOT_RECYCLE = "cannot_recycle"
    #: `seq` skips ahead.
    OUT_OF_ORDER = "out_of_order"
    #: You have had today's attempt, or played every round of the tournament.
    ALREADY_PLAYED = "already_played"
    #: The room or tournament is locked or has removed you, the operator has fixed your name,
    #: [membership](own-site.md#accounts) forbids it, the room's terms are the operator's, the
    #: race has not finished or has no hints or undo, or its deal
    #: [still counts](rules.md#a-deal-that-still-counts). Or you lack the
    #: [join code](hosting.md#friends-only), or are not an operator.
    LOCKED = "locked"
    #: A newer connection has your seat. This one closes.
    REPLACED = "replaced"
    #: You are over one of the [limits](scaling.md#limits).
    RATE_LIMITED = "rate_limited"
    #: The server cannot reach Redis or read a record, or its solver is busy; try
    #: again.
    UNAVAILABLE = "unavailable"
    #: Only the room's host, the tournament's organiser or the club's owner can do that.
    NOT_HOST = "not_host"
    #: That player is not in the room, race or club, or they or the device do not exist.
    NO_SUCH_PLAYER = "no_such_player"
    #: The room or tournament is not at the stage for that.
    WRONG_STATE = "wrong_state"
    #: The invitation is wrong, or you are not a member.
    NO_SUCH_CLUB = "no_such_club"
    #: The operator has banned you. The connection closes.
    BANNED = "banned"
    #: The club, tournament or waiting list is full, or you have too many clubs.
    LIMIT_REACHED = "limit_reached"
    #: Over HTTP only: nothing is at that path under `/api/`.
    NO_SUCH_ROUTE = "no_such_route"


SIGN_IN_ENDED = "sign_in_ended"  # the `reason` with which a member's token gets `bad_token`
NEEDS_JOIN_CODE = "join_code"  # the `reason` with which a newcomer's `hello` is refused


class Refusal(Exception):
    """A code for programs, and a sentence for people."""

    def __init__(
        self, code: str, message: str, reason: str | None = None, retry_ms: int | None = None
    ) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.reason, self.retry_ms = reason, retry_ms  # as in the `error` message


def bad_input(message: str) -> Refusal:
    return Refusal(Code.BAD_MESSAGE, message)
