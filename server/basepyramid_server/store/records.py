"""The bytes of what is stored and announced."""

import struct
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import accumulate, pairwise
from typing import NamedTuple, TypeAlias

import msgspec

from basepyramid_protocol.cards import CARDS, DRAW, RECYCLE, Move
from basepyramid_protocol.fields import Status
from basepyramid_server.race.record import Record
from basepyramid_server.race.room import Played, Room, Step

# Raise this, with a migration, for any change that today's code could not read.
FORMAT_VERSION = 1

# Two cards, cards left, status, and ms since the start, which Redis appends.
_RECORD = struct.Struct(">BBBBI")
_EVENT = struct.Struct(">cI")
_DRAW, _RECYCLE = 254, 255
_STATUSES: tuple[Status, ...] = ("playing", "cleared", "stuck")
_CARD_NUMBERS = {card: number for number, card in enumerate(CARDS)}
_ROOM = msgspec.msgpack.Decoder(Room)
# For each finisher: two bytes a move, and the ms from each move to the next.
_FINISHED = msgspec.msgpack.Decoder(tuple[Record, list[tuple[bytes, list[int]]]])


class Finished(NamedTuple):
    record: Record
    steps: dict[str, list[Step]]


class RoomChanged(NamedTuple):
    n: int
    by: str
    room: Room


class Moved(NamedTuple):
    n: int
    player: str
    played: Played


class RoomClosed(NamedTuple):
    n: int


RoomEvent: TypeAlias = RoomChanged | Moved | RoomClosed


def pack_room(room: Room) -> bytes:
    return msgspec.msgpack.encode(room, order="deterministic")


def unpack_room(doc: bytes) -> Room:
    return _ROOM.decode(doc)


def pack_finished(record: Record, moves: Mapping[str, Sequence[Played]]) -> bytes:
    runs = [moves[finisher.player] for finisher in record.finishers]
    packed = [
        (
            b"".join(_pack_move(played.move) for played in run),
            [then - before for before, then in pairwise([0, *(played.ms for played in run)])],
        )
        for run in runs
    ]
    return msgspec.msgpack.encode((record, packed))


def unpack_finished(data: bytes) -> Finished:
    record, runs = _FINISHED.decode(data)
    steps = {
        finisher.player: list(map(Step, map(_move, moves[::2], moves[1::2]), accumulate(gaps)))
        for finisher, (moves, gaps) in zip(record.finishers, runs, strict=True)
    }
    return Finished(record, steps)


def pack_move_head(move: Move, left: int, status: Status) -> bytes:
    return _pack_move(move) + bytes((left, _STATUSES.index(status)))


def unpack_moves(log: bytes) -> list[Played]:
    return [
        Played(_move(first, second), left, _STATUSES[status], ms)
        for first, second, left, status, ms in _RECORD.iter_unpack(log)
    ]


def unpack_event(data: bytes) -> RoomEvent:
    kind, n = _EVENT.unpack_from(data)
    body = data[_EVENT.size :]
    if kind == b"M":
        return Moved(n, body[_RECORD.size :].decode(), unpack_moves(body[: _RECORD.size])[0])
    if kind == b"R":
        by, _, doc = body.partition(b"\0")
        return RoomChanged(n, by.decode(), unpack_room(doc))
    return RoomClosed(n)


def _pack_move(move: Move) -> bytes:
    if move.action == "pair":
        return bytes(_CARD_NUMBERS[card] for card in move.cards)
    return bytes([_DRAW if move.action == "draw" else _RECYCLE] * 2)


@cache
def _move(first: int, second: int) -> Move:
    if first < len(CARDS):
        return Move("pair", (CARDS[first], CARDS[second]))
    return DRAW if first == _DRAW else RECYCLE
