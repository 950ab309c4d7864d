"""Packs rooms, races, moves and events into the bytes that are stored, and unpacks them."""

import logging
import struct
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import cache, lru_cache
from itertools import accumulate
from operator import itemgetter, sub
from typing import Any, NamedTuple, TypeAlias, TypeVar

import msgspec

from basepyramid_protocol import Code, Refusal, t
from basepyramid_protocol.cards import CARDS, DRAW, RECYCLE, Move
from basepyramid_protocol.variants import VARIANTS
from basepyramid_server.game.line import Action, Rewind
from basepyramid_server.race.kinds import KINDS
from basepyramid_server.race.record import Record
from basepyramid_server.race.room import Played, Room, StatusAfter, Step

# The format that this release reads and writes. docs/developing.md says when and how to raise it.
FORMAT_VERSION = 4

# Two cards, cards left, status, and ms since the start, which Redis appends.
_RECORD = struct.Struct(">BBBBI")
_STEP = struct.Struct(">2sxxI")  # the same, read for its cards and time
_EVENT = struct.Struct(">cI")  # its kind and number
_MOVED = struct.Struct(">xIBBBBI")  # those, and a record
_MOVE_KIND, _RECORD_AT, _PLAYER_AT = ord("M"), _EVENT.size, _MOVED.size
_ENTRY = struct.Struct(">I2sBBi")  # as lua/commit_moves.lua describes
_DRAW, _RECYCLE = 254, 255
# A rewind is stored in place of the two cards: one of these plus its `to`, as a 16-bit number.
_LIFELINE, _UNDO = 0xC000, 0xD000
_STATUSES: tuple[StatusAfter, ...] = ("playing", "cleared", "stuck", "rewinding")
_CARD_NUMBERS = {card: number for number, card in enumerate(CARDS)}
_ROOM = msgspec.msgpack.Decoder(Room)
# For each finisher: two bytes a move, and the ms from each move to the next.
_FINISHED = msgspec.msgpack.Decoder(tuple[Record, list[tuple[bytes, list[int]]]])

_RECORD_ALONE = msgspec.msgpack.Decoder(tuple[Record, msgspec.Raw])
FAULTS = (msgspec.DecodeError, ValueError, IndexError, struct.error)

T = TypeVar("T")

log = logging.getLogger(__name__)


class Unreadable(Refusal):
    """A stored record is damaged, or is of a kind that this release does not know."""

    def __init__(self, what: str, fault: object) -> None:
        super().__init__(
            Code.UNAVAILABLE, t("The server cannot read that record. Its operator has been told.")
        )
        _log_once(what, str(fault))


@lru_cache(maxsize=256)  # such a record is met again at each listing and each poll
def _log_once(what: str, fault: str) -> None:
    log.error("A stored record cannot be read.", extra={"record": what, "fault": fault})


def readable(unpack: Callable[[Any], T], records: Iterable[Any]) -> list[T]:
    """Unpacks records for a listing, and passes over those that are missing or unreadable."""
    found = []
    for record in filter(None, records):
        with suppress(Unreadable):
            found.append(unpack(record))
    return found


class Finished(NamedTuple):
    record: Record
    steps: dict[str, list[Step]]


class RoomChanged(msgspec.Struct):
    n: int
    by: str  # the connections that asked for it, with spaces between
    doc: bytes


class Moved(msgspec.Struct, gc=False):
    n: int
    player: str
    played: Played
    record: bytes  # as it is in the player's log


class RoomClosed(msgspec.Struct):
    n: int


RoomEvent: TypeAlias = RoomChanged | Moved | RoomClosed


def pack_room(room: Room) -> bytes:
    return msgspec.msgpack.encode(room, order="deterministic")


def unpack_room(doc: bytes) -> Room:
    try:
        room = _ROOM.decode(doc)
        check_known(room.race.kind, room.options.variant)
    except FAULTS as fault:
        raise Unreadable("room", fault) from None
    return room


def unpack_record(data: bytes) -> Record:
    """Unpacks a finished race without its moves."""
    try:
        record = _RECORD_ALONE.decode(data)[0]
        check_known(record.kind, record.variant)
    except FAULTS as fault:
        raise Unreadable("race", fault) from None
    return record


def pack_finished(record: Record, logs: Mapping[str, bytes]) -> bytes:
    packed = []
    for finisher in record.finishers:
        steps = list(_STEP.iter_unpack(logs.get(finisher.player, b"")))
        times = [0, *map(itemgetter(1), steps)]
        packed.append((b"".join(map(itemgetter(0), steps)), list(map(sub, times[1:], times))))
    return msgspec.msgpack.encode((record, packed))


def pack_staged(race: Finished) -> bytes:
    logs = {
        player: b"".join(_STEP.pack(_pack_move(move), ms) for move, ms in steps)
        for player, steps in race.steps.items()
    }
    return pack_finished(race.record, logs)


def with_record(data: bytes, record: Record) -> bytes:
    """Gives a packed race with the same moves, and this record of the same finishers."""
    return msgspec.msgpack.encode((record, _FINISHED.decode(data)[1]))


def unpack_finished(data: bytes) -> Finished:
    try:
        record, runs = _FINISHED.decode(data)
        check_known(record.kind, record.variant)
        steps = {
            finisher.player: list(map(Step, map(_move, moves[::2], moves[1::2]), accumulate(gaps)))
            for finisher, (moves, gaps) in zip(record.finishers, runs, strict=True)
        }
    except FAULTS as fault:
        raise Unreadable("race", fault) from None
    return Finished(record, steps)


def pack_entry(seq: int, move: Action, left: int, status: StatusAfter, ms: int) -> bytes:
    return _ENTRY.pack(seq, _pack_move(move), left, _STATUSES.index(status), ms)


def unpack_moves(moves: bytes, after: int = 0) -> list[Played]:
    try:
        return [
            Played(_move(first, second), left, _STATUSES[status], ms)
            for first, second, left, status, ms in _RECORD.iter_unpack(
                moves[after * _RECORD.size :]
            )
        ]
    except FAULTS as fault:
        raise Unreadable("room", fault) from None


def number_of(event: bytes) -> int:
    return int.from_bytes(event[1 : _EVENT.size])


def unpack_event(data: bytes) -> RoomEvent:
    if data[0] == _MOVE_KIND:
        n, first, second, left, status, ms = _MOVED.unpack_from(data)
        played = Played(_move(first, second), left, _STATUSES[status], ms)
        return Moved(n, data[_PLAYER_AT:].decode(), played, data[_RECORD_AT:_PLAYER_AT])
    kind, n = _EVENT.unpack_from(data)
    if kind == b"R":
        by, _, doc = data[_EVENT.size :].partition(b"\0")
        return RoomChanged(n, by.decode(), doc)
    return RoomClosed(n)


def check_known(kind: str, variant: str) -> None:
    if kind not in KINDS or variant not in VARIANTS:
        raise ValueError(f"Unknown kind or game: {kind[:20]}, {variant[:20]}")


@cache  # there are a few hundred moves, and a run is too short for many more rewinds
def _pack_move(move: Action) -> bytes:
    if isinstance(move, Rewind):
        return ((_UNDO if move.is_undo else _LIFELINE) + move.to).to_bytes(2)
    if move.action == "pair":
        return bytes((_CARD_NUMBERS[move.cards[0]], _CARD_NUMBERS[move.cards[1]]))
    return bytes([_DRAW if move.action == "draw" else _RECYCLE] * 2)


@cache
def _move(first: int, second: int) -> Action:
    if first < len(CARDS):
        return Move("pair", (CARDS[first], CARDS[second]))
    if first >= _DRAW:
        return DRAW if first == _DRAW else RECYCLE
    number = first << 8 | second
    return Rewind(number - _UNDO, is_undo=True) if number >= _UNDO else Rewind(number - _LIFELINE)
