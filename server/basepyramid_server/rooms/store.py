"""Reads and writes rooms."""

from dataclasses import dataclass, field

from basepyramid_protocol import codes
from basepyramid_server.race.record import record_of
from basepyramid_server.race.room import Played, Room
from basepyramid_server.store import encoding, keys
from basepyramid_server.store.database import Argument, Database, Store
from basepyramid_server.store.encoding import readable

# A change to a cached room is refused if it was decided for a time that is after Redis's, or
# further before it than this.
CACHED_MS = 100


@dataclass(slots=True)
class RoomSnapshot:
    """What Redis held under a code at one moment, or this node's cached copy of that."""

    room: Room | None
    now: int
    lost_ms: int
    doc: bytes = b""
    logs: dict[str, bytes] = field(default_factory=dict)
    rev: int = 0
    n: int = 0
    as_read: bytes = b""  # the doc, with its scores caught up
    was_finished: bool = False
    was_dealt: bool = False
    is_cached: bool = False

    def moves(self, player: str) -> list[Played]:
        return encoding.unpack_moves(self.logs.get(player, b""))

    def is_finished_by(self, room: Room) -> bool:
        """Whether saving this room over it ends the race."""
        return room.state == "finished" and not self.was_finished


@dataclass(slots=True)
class _Held:
    n: int
    doc: bytes
    logs: dict[str, bytes]


class RoomStore(Store):
    def __init__(self, database: Database) -> None:
        self._database = database
        self._lost_ms = [0] * keys.SHARDS
        self._known: dict[str, _Held] = {}

    async def load(self, code: str) -> RoomSnapshot:
        shard = keys.shard_of(code)
        names = keys.room(code), keys.pulse(shard)
        now, lost_ms, flat = await self._database.run("load_room", names)
        self._lost_ms[shard] = lost_ms
        return _snapshot(flat, now, lost_ms) if flat else RoomSnapshot(None, now, lost_ms)

    def hold(self, code: str, n: int, doc: bytes, logs: dict[str, bytes]) -> None:
        """Caches a room for `cached`, until `forget`. The caller keeps `logs` up to date."""
        self._known[code] = _Held(n, doc, logs)

    def remember(self, code: str, n: int, doc: bytes) -> None:
        """Takes a newer document of a room, if that is cached."""
        if (held := self._known.get(code)) and held.n < n:
            held.n, held.doc = n, doc

    def forget(self, code: str) -> None:
        self._known.pop(code, None)

    def count_racing(self) -> int:
        """Counts the cached rooms whose race is running. Another thread may call this."""
        docs = [held.doc for held in list(self._known.values())]
        return sum(room.state == "racing" for room in readable(encoding.unpack_room, docs))

    def cached(self, code: str) -> RoomSnapshot | None:
        """Gives this node's copy of a room, if it has one. `save` checks that it was right."""
        if (held := self._known.get(code)) is None:
            return None
        stored = self.assume_free(code)
        stored.room = room = encoding.unpack_room(held.doc)
        if room.state == "racing":
            stored.logs = {seat.player: held.logs.get(seat.player, b"") for seat in room.seats}
        stored.doc, stored.as_read = held.doc, _with_scores(room, held.doc, stored.logs)
        stored.was_finished, stored.was_dealt = room.state == "finished", room.is_dealt
        return stored

    def assume_free(self, code: str) -> RoomSnapshot:
        """Gives a snapshot of no room, without asking Redis. `save` checks that it was right."""
        lost_ms = self._lost_ms[keys.shard_of(code)]
        return RoomSnapshot(None, self._database.now(), lost_ms, is_cached=True)

    async def save(
        self, stored: RoomSnapshot, room: Room, due: int, by: str, passing: bytes = b""
    ) -> int | None:
        """Writes a room, and gives its last event's number; or None if `stored` is out of date.

        `passing` is a document that the room went through on the way, which is announced first.
        """
        code, race, doc = room.code, room.race, encoding.pack_room(room)
        check: tuple[Argument, ...]
        if stored.is_cached:
            check = "doc", stored.doc, stored.now, stored.now + CACHED_MS, stored.lost_ms
        elif race.state == "finished":  # a result must count every move
            check = "n", stored.n, "", "", ""
        else:  # moves on open boards do not hold up a change
            check = "rev", stored.rev, "", "", ""
        listed = room.options.public and (room.attendance or race.state == "racing")
        arguments: list[Argument] = [code, *check, due]
        arguments += [b"" if doc == stored.as_read else doc, by, room.created_at if listed else ""]
        arguments += [race.id, race.starts_at or 0, race.ends_at or 0]
        finishes = stored.is_finished_by(room)
        arguments += [encoding.pack_finished(record_of(room), stored.logs) if finishes else b""]
        guessed_logs = stored.logs if stored.is_cached else {}
        arguments += [passing, len(guessed_logs)]
        for player, log in guessed_logs.items():
            arguments += [keys.moves_field(player), log]
        for seat in room.playing() if race.paused_at is None else ():
            arguments += [keys.gate_field(seat.player), seat.holder]
        names = [*_keys(code, race.id), keys.pulse(keys.shard_of(code))]
        n: int | None = await self._database.run("save_room", names, *arguments)
        if n:
            self.remember(code, n, doc)
        return n

    async def delete(self, code: str, stored: RoomSnapshot) -> bool:
        names = _keys(code, stored.room.race.id if stored.room else "")
        if not await self._database.run("delete_room", names, code, stored.rev):
            return False
        if stored.room:
            await self.release_watch_code(stored.room.watch_code)
        return True

    async def claim_watch_code(self, watch_code: str, code: str) -> bool:
        """Says whether the watch-only code is now this room's, which it may have been before."""
        return await self._database.swap(keys.watch_code(watch_code), "", code) == code

    async def release_watch_code(self, watch_code: str) -> None:
        await self._database.call("DEL", keys.watch_code(watch_code))

    async def find(self, typed: str) -> RoomSnapshot | None:
        """The room that has this code, or this watch-only code."""
        code = shown = codes.tidy_code(typed)
        if codes.is_code(shown, codes.WATCH_CODE_LENGTH):
            code = await self._database.text("GET", keys.watch_code(shown)) or ""
        if not codes.is_code(code, codes.JOIN_CODE_LENGTH):
            return None
        stored = await self.load(code)
        return stored if stored.room and shown in (code, stored.room.watch_code) else None

    async def everything(self) -> list[Room]:
        """Reads every room. It is slow, and for operators only."""
        found: list[Room] = []
        for shard in range(keys.SHARDS):
            names = await self._database.call("ZRANGE", keys.due(shard), 0, -1)
            asking = [("HGET", keys.room(name.decode()), "doc") for name in names]
            found += readable(encoding.unpack_room, await self._database.call_all(asking))
        return found

    async def newest_public(self, most: int) -> list[Room]:
        shards = await self._database.call_all(
            [
                ("ZRANGE", keys.public(shard), 0, most - 1, "REV", "WITHSCORES")
                for shard in range(keys.SHARDS)
            ]
        )
        found = [
            (float(made), code.decode())
            for flat in shards
            for code, made in zip(flat[::2], flat[1::2], strict=True)
        ]
        hashes = await self._database.call_all(
            [("HGETALL", keys.room(code)) for _, code in sorted(found, reverse=True)[:most]]
        )
        return readable(_with_times_of_moves, hashes)


def _snapshot(flat: list[bytes], now: int, lost_ms: int) -> RoomSnapshot:
    fields = dict(zip(flat[::2], flat[1::2], strict=True))
    doc, rev, n = fields[b"doc"], int(fields[b"rev"]), int(fields[b"n"])
    room, logs = encoding.unpack_room(doc), {}
    for seat in room.seats:
        logs[seat.player] = fields.get(keys.moves_field(seat.player).encode(), b"")
    as_read, finished = _with_scores(room, doc, logs), room.state == "finished"
    return RoomSnapshot(room, now, lost_ms, doc, logs, rev, n, as_read, finished, room.is_dealt)


def _with_scores(room: Room, doc: bytes, logs: dict[str, bytes]) -> bytes:
    """Catches a room's scores up, as a move does not rewrite its doc. Gives it packed."""
    if room.state != "racing":
        return doc
    for seat in room.seats:
        for played in encoding.unpack_moves(logs[seat.player], seat.score.seq):
            seat.score.record(played)
    return encoding.pack_room(room)


def _with_times_of_moves(flat: list[bytes]) -> Room:
    """Reads a room for a listing, which needs only the time of each board's last move."""
    fields = dict(zip(flat[::2], flat[1::2], strict=True))
    room = encoding.unpack_room(fields[b"doc"])
    for seat in room.playing():
        for played in encoding.unpack_moves(
            fields.get(keys.moves_field(seat.player).encode(), b""), -1
        ):
            seat.score.move_ms = played.ms
    return room


def _keys(code: str, race: str) -> list[str]:
    shard = keys.shard_of(code)
    return [keys.room(code), keys.due(shard), keys.public(shard), keys.race(shard, race)]
