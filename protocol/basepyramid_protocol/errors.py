"""The one error that crosses the wire."""

from enum import StrEnum


class Code(StrEnum):
    """Why a request was refused. Later releases may add codes."""

    BAD_MESSAGE = "bad_message"
    UNSUPPORTED_VERSION = "unsupported_version"
    BAD_TOKEN = "bad_token"
    NO_SUCH_ROOM = "no_such_room"
    ROOM_FULL = "room_full"
    NOT_IN_ROOM = "not_in_room"
    STILL_PLAYING = "still_playing"
    NOT_PLAYING = "not_playing"
    NOT_EXPOSED = "not_exposed"
    NOT_THIRTEEN = "not_thirteen"
    STOCK_EMPTY = "stock_empty"
    CANNOT_RECYCLE = "cannot_recycle"
    OUT_OF_ORDER = "out_of_order"
    ALREADY_PLAYED = "already_played"
    LOCKED = "locked"
    REPLACED = "replaced"
    RATE_LIMITED = "rate_limited"
    UNAVAILABLE = "unavailable"
    NOT_HOST = "not_host"
    NO_SUCH_PLAYER = "no_such_player"
    WRONG_STATE = "wrong_state"
    NO_SUCH_CLUB = "no_such_club"
    BANNED = "banned"
    LIMIT_REACHED = "limit_reached"


class Refusal(Exception):
    """A code for programs, and a sentence for people."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code
        self.message = message


def bad_input(message: str) -> Refusal:
    return Refusal(Code.BAD_MESSAGE, message)
