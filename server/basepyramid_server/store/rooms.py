"""Reading and writing rooms."""

from dataclasses import dataclass

from basepyramid_protocol import codes
from basepyramid_server.race.record import record_of
from basepyramid_server.race.room import Played, Room
from basepyramid_server.store import keys
from basepyramid_server.store.database import Argument, Database
from basepyramid_server.store.records import pack_finished, pack_room, unpack_moves, unpack_room


@dataclass
class Stored:
    """What Redis held under a code at one moment."""

    room: Room | None
    moves: dict[str, list[Played]]
    now: int
    lost_ms: int
    rev: int
    n: int
    as_read: bytes
    was_finished: bool = False


def catch_up_scores(room: Room, moves: dict[str, list[Played]]) -> None:
    """A move does not rewrite the room's doc, so the scores in one can be behind."""
    for seat in room.seats:
        for played in moves.get(seat.player, [])[seat.score.seq :]:
            seat.score.record(played)


class RoomStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def load(self, code: str) -> Stored:
        names = [keys.room(code), keys.pulse(keys.shard_of(code))]
        now, lost_ms, flat = await self._database.run("load_room", names)
        fields = {name.decode(): held for name, held in zip(flat[::2], flat[1::2], strict=True)}
        if not fields:
            return Stored(None, {}, now, lost_ms, 0, 0, b"")
        room = unpack_room(fields["doc"])
        moves = {
            seat.player: unpack_moves(fields.get(f"moves:{seat.player}", b""))
            for seat in room.seats
        }
        catch_up_scores(room, moves)
        rev, n = int(fields["rev"]), int(fields["n"])
        return Stored(room, moves, now, lost_ms, rev, n, pack_room(room), room.state == "finished")

    async def save(self, stored: Stored, room: Room, due: int, by: str) -> int | None:
        """The room's last event number, or None if it has changed since `stored` was read."""
        race, doc = room.race, pack_room(room)
        # Moves on open boards do not hold up a change, but a result must count every one of them.
        check = ("n", stored.n) if race.state == "finished" else ("rev", stored.rev)
        listed = room.options.public and (room.attendance or race.state == "racing")
        arguments: list[Argument] = [room.code, *check, due]
        arguments += [b"" if doc == stored.as_read else doc, by, room.created_at if listed else ""]
        arguments += [race.id, race.starts_at or 0, race.ends_at or 0]
        finishes = race.state == "finished" and not stored.was_finished
        arguments += [pack_finished(record_of(room), stored.moves) if finishes else b""]
        for seat in room.playing():
            arguments += [seat.player, seat.holder]
        names = _keys(room.code, race.id)
        n: int | None = await self._database.run("save_room", names, *arguments)
        return n

    async def delete(self, code: str, stored: Stored) -> bool:
        names = _keys(code, stored.room.race.id if stored.room else "")
        if not await self._database.run("delete_room", names, code, stored.rev):
            return False
        if stored.room:
            await self.release_watch_code(stored.room.watch_code)
        return True

    async def claim_watch_code(self, watch_code: str, code: str) -> bool:
        return bool(await self._database.call("SETNX", keys.watch_code(watch_code), code))

    async def release_watch_code(self, watch_code: str) -> None:
        await self._database.call("DEL", keys.watch_code(watch_code))

    async def find(self, typed: str) -> Stored | None:
        """The room that has this code, or this watch-only code."""
        code = shown = codes.tidy_code(typed)
        if codes.is_code(shown, codes.WATCH_CODE_LENGTH):
            code = (await self._database.call("GET", keys.watch_code(shown)) or b"").decode()
        if not codes.is_code(code, codes.JOIN_CODE_LENGTH):
            return None
        stored = await self.load(code)
        return stored if stored.room and shown in (code, stored.room.watch_code) else None

    async def everything(self) -> list[Room]:
        """Slow."""
        found: list[Room] = []
        for shard in range(keys.SHARDS):
            names = await self._database.call("ZRANGE", keys.due(shard), 0, -1)
            asking = [("HGET", keys.room(name.decode()), "doc") for name in names]
            found += map(unpack_room, filter(None, await self._database.call_all(asking)))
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
        docs = await self._database.call_all(
            [("HGET", keys.room(code), "doc") for _, code in sorted(found, reverse=True)[:most]]
        )
        return [unpack_room(doc) for doc in docs if doc]


def _keys(code: str, race: str) -> list[str]:
    shard = keys.shard_of(code)
    return [keys.room(code), keys.due(shard), keys.public(shard), keys.race(shard, race)]
