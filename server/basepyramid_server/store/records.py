"""The bytes of what is stored and announced."""

import struct
from typing import NamedTuple, TypeAlias

import msgspec

from basepyramid_protocol.cards import CARDS, DRAW, RECYCLE, Move
from basepyramid_protocol.fields import Status
from basepyramid_server.race.room import Played, Room

# Raise this, with a migration, for any change that today's code could not read.
FORMAT_VERSION = 1

# Two cards, cards left, status, and ms since the start, which Redis appends.
_RECORD = struct.Struct(">BBBBI")
_EVENT = struct.Struct(">cI")
_DRAW, _RECYCLE = 254, 255
_STATUSES: tuple[Status, ...] = ("playing", "cleared", "stuck")
_CARD_NUMBERS = {card: number for number, card in enumerate(CARDS)}
_ROOM = msgspec.msgpack.Decoder(Room)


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


def pack_move_head(move: Move, left: int, status: Status) -> bytes:
    if move.action == "pair":
        first, second = (_CARD_NUMBERS[card] for card in move.cards)
    else:
        first = second = _DRAW if move.action == "draw" else _RECYCLE
    return bytes((first, second, left, _STATUSES.index(status)))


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


def _move(first: int, second: int) -> Move:
    if first < len(CARDS):
        return Move("pair", (CARDS[first], CARDS[second]))
    return DRAW if first == _DRAW else RECYCLE
