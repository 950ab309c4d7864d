"""Backups: JSON lines that any version or shape of Redis can be filled from.

The first line is a Header, the last a Footer, and each between holds some or all of one key. Bytes
are written as Latin-1 text.
"""

import re
from collections.abc import AsyncIterator, Iterable, Iterator
from hashlib import sha256
from typing import Any, Literal

import msgspec

from basepyramid_protocol.errors import bad_input
from basepyramid_protocol.sentences import t
from basepyramid_server.store import keys
from basepyramid_server.store.database import Argument, Database
from basepyramid_server.store.encoding import FORMAT_VERSION, readable, unpack_record

BATCH = 500
MAX_LINE_BYTES = 16 * 2**20

# What only matters while a race or a connection lasts. Proved deals are here too, because one that
# was restored might be dealt for a second time.
_LIVE = re.compile(
    r"bp:(\{\d+\}:(room:.*|due|public|pulse|replicated)|\{(nodes|quick|webhook)\}.*|(watch|link|deals|usage|analysis):.*"
    r"|receipt:.*"
    r"|(day|challenge):.*:running|player:.*:counted:.*|renamed|guest-sweep|.*:tournament:.*:field)"
)
_RACE = re.compile(r"bp:\{(\d+)\}:race:(.*)")
_TOURNAMENT = re.compile(r"bp:\{(\d+)\}:tournament:(\w+)")
_WRITERS = {"string": "SET", "list": "RPUSH", "set": "SADD", "hash": "HSET", "zset": "ZADD"}


class Header(msgspec.Struct, tag="basepyramid backup"):
    format: int
    made_at_ms: int


class Part(msgspec.Struct, tag="key"):
    key: str
    kind: Literal["string", "list", "set", "hash", "zset"]
    values: list[str]  # the arguments of the command that writes them
    keep_ms: int | None  # from when the backup was made


class Footer(msgspec.Struct, tag="end"):
    sha256: str  # of the lines before, without their endings


_LINE = msgspec.json.Decoder(Header | Part | Footer)


async def dump(database: Database, *, live_too: bool = False) -> AsyncIterator[bytes]:
    digest = sha256()

    def line(item: Header | Part) -> bytes:
        digest.update(encoded := msgspec.json.encode(item))
        return encoded + b"\n"

    yield line(Header(FORMAT_VERSION, await database.time()))
    names = [key for key in await database.scan("bp:*") if live_too or not _LIVE.fullmatch(key)]
    for start in range(0, len(names), BATCH):
        async for part in _read(database, names[start : start + BATCH]):
            if live_too or part.values != [""] or not _RACE.fullmatch(part.key):
                yield line(part)
    yield msgspec.json.encode(Footer(digest.hexdigest())) + b"\n"


def parse(lines: Iterable[bytes]) -> Iterator[Part]:
    """Raises a Refusal if the backup is not whole, but only on reaching the fault."""
    digest, number = sha256(), 0
    for number, text in enumerate(filter(None, map(bytes.strip, lines)), start=1):
        try:
            item = _LINE.decode(line := text.removeprefix(b"\xef\xbb\xbf"))
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
            item = None
        if item is None or isinstance(item, Header) != (number == 1):
            raise bad_input(f"Line {number} is not part of a basepyramid backup.")
        if isinstance(item, Footer):
            if item.sha256 != digest.hexdigest():
                raise bad_input(t("The backup has been changed or damaged since it was made."))
            return
        digest.update(line)
        if isinstance(item, Header) and item.format > FORMAT_VERSION:
            raise bad_input(t("The backup is from a newer basepyramid: upgrade this one."))
        if isinstance(item, Part):
            if not (item.key.startswith("bp:") and item.values):
                raise bad_input(f"Line {number} is not part of a basepyramid backup.")
            yield item
    raise bad_input(f"The backup is cut short after {number} lines.")


async def holds_data(database: Database) -> bool:
    return any(
        key != keys.FORMAT and not _LIVE.fullmatch(key) for key in await database.scan("bp:*")
    )


async def restore(database: Database, parts: Iterable[Part], race_keep_ms: int) -> None:
    """Replaces all that is there."""
    old = await database.scan("bp:*")
    for start in range(0, len(old), BATCH):
        await database.call_all([("DEL", key) for key in old[start : start + BATCH]])
    commands: list[tuple[Argument, ...]] = []
    for part in parts:
        values = (value.encode("latin-1") for value in part.values)
        commands.append((_WRITERS[part.kind], part.key, *values))
        if part.keep_ms:
            commands.append(("PEXPIRE", part.key, part.keep_ms))
        elif unfinished := _needs_deadline(part):
            commands.append(("ZADD", keys.due(int(unfinished[1])), 0, unfinished[2]))
        elif _RACE.fullmatch(part.key):  # it was being counted, and had not been given its time
            commands.append(("PEXPIRE", part.key, race_keep_ms))
        if len(commands) >= BATCH or len(part.values) >= BATCH:
            await database.call_all(commands)
            commands = []
    await database.call_all(commands)


def _needs_deadline(part: Part) -> re.Match[str] | None:
    """Gives the shard and the name of a tournament, or of a run that waits for a rival."""
    if race := _RACE.fullmatch(part.key):
        records = readable(unpack_record, [part.values[0].encode("latin-1")])
        return race if records and records[0].is_waiting_run else None
    return _TOURNAMENT.fullmatch(part.key)


async def _read(database: Database, names: list[str]) -> AsyncIterator[Part]:
    facts = await database.call_all([(ask, key) for key in names for ask in ("TYPE", "PTTL")])
    found = [
        (key, kind.decode(), keep_ms if keep_ms > 0 else None)
        for key, kind, keep_ms in zip(names, facts[::2], facts[1::2], strict=True)
        if kind != b"none"
    ]
    firsts = await database.call_all([_reader(key, kind, 0) for key, kind, _ in found])
    for (key, kind, keep_ms), answer in zip(found, firsts, strict=True):
        while True:
            cursor, values = _values(kind, answer)
            if values:
                yield Part(key, kind, values, keep_ms)
            if not cursor:
                break
            answer = await database.call(*_reader(key, kind, cursor))


def _reader(key: str, kind: str, cursor: int) -> tuple[Argument, ...]:
    if kind == "string":
        return "GET", key
    if kind == "list":  # none is longer than a club
        return "LRANGE", key, 0, -1
    return f"{kind[0].upper()}SCAN", key, cursor, "COUNT", BATCH


def _values(kind: str, answer: Any) -> tuple[int, list[str]]:
    cursor, items = 0, answer
    if kind == "string":
        items = [] if answer is None else [answer]
    elif kind != "list":
        cursor, items = answer
    if kind == "zset":  # read as a member and its score, and written the other way round
        pairs = zip(items[::2], items[1::2], strict=True)
        items = [part for member, score in pairs for part in (repr(float(score)).encode(), member)]
    return int(cursor), [item.decode("latin-1") for item in items]
