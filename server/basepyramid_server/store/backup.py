"""Backups: JSON lines that any version or shape of Redis can be filled from.

A backup is the store at one moment, with its rooms and deadlines. So to the nodes that start on it,
a restore is only a long outage, and they finish whatever was under way.

The first line is a Header, the last a Footer, and each between holds some or all of one key. Bytes
are written as Latin-1 text.
"""

import asyncio
import re
import tempfile
from collections.abc import AsyncIterator, Callable, Iterable, Iterator
from dataclasses import dataclass
from hashlib import sha256
from itertools import chain
from typing import BinaryIO, Literal, cast

import msgspec
from redis.exceptions import OutOfMemoryError

from basepyramid_protocol import Refusal, bad_input, t
from basepyramid_server.failure import CannotStart
from basepyramid_server.store import keys
from basepyramid_server.store.database import Argument, Database, Unavailable
from basepyramid_server.store.encoding import FORMAT_VERSION, readable, unpack_record
from basepyramid_server.store.snapshot import Copy, Snapshot

BATCH = 500  # an even number, so that no line ends between a field and its value
MAX_LINE_BYTES = 16 * 2**20
MOST_TRIES, BETWEEN_TRIES_S = 5, 3  # enough to outlast a fail-over

# What only matters while a node or a connection lasts, or is worked out again. Proved deals and
# link codes are here too, because one that was restored might be used for a second time.
_LEFT_OUT = re.compile(
    r"bp:(\{\d+\}:replicated|\{(nodes|quick)\}.*|(link|deals|usage|analysis|staged):.*"
    r"|guest-sweep|last-backup|restoring)"
)
# What a node writes though nobody has used it.
_SET_UP = re.compile(r"bp:(format|calendar|\{puzzles\}.*|\{\d+\}:pulse|\{(webhook|push)\}.*)")
_RACE = re.compile(r"bp:\{(\d+)\}:race:(.*)")
_TOURNAMENT = re.compile(r"bp:\{(\d+)\}:tournament:(\w+)")
_WRITERS = {"string": "SET", "list": "RPUSH", "set": "SADD", "hash": "HSET", "zset": "ZADD"}
_SET_THOUGH_FULL = "#!lua flags=allow-oom\nredis.call('SET', KEYS[1], '')"

Kind = Literal["string", "list", "set", "hash", "zset"]


class Header(msgspec.Struct, tag="basepyramid backup"):
    format: int
    made_at_ms: int
    is_snapshot: bool = False  # earlier releases' backups are not, and have no rooms or deadlines


class KeyContents(msgspec.Struct, tag="key"):
    key: str
    kind: Kind
    values: list[str]  # the arguments of the command that writes them
    keep_ms: int | None  # from when the backup was made


class Footer(msgspec.Struct, tag="end"):
    sha256: str  # of the lines before, without their endings


@dataclass
class Backup:
    """A backup that is being read. Its parts can be gone through once."""

    header: Header
    parts: Iterator[KeyContents]

    def __iter__(self) -> Iterator[KeyContents]:
        return self.parts


_LINE = msgspec.json.Decoder(Header | KeyContents | Footer)


async def dump(database: Database, *, live_too: bool = False) -> AsyncIterator[bytes]:
    """Gives a backup's lines. They wait in a private file, so that a slow reader delays no game."""

    def is_wanted(key: str) -> bool:
        return live_too or not _LEFT_OUT.fullmatch(key)

    digest = sha256()
    with tempfile.TemporaryFile() as draft:
        changes = await _take_snapshot(database, is_wanted, draft)
        await check_not_restoring(database)
        header = Header(database.stored_format, await database.time(), is_snapshot=True)
        draft.seek(0)
        unchanged = (line for line in draft if _key_of(line) not in changes)
        changed = (line for copy in changes.values() for line in _lines(copy))
        for line in chain([msgspec.json.encode(header) + b"\n"], unchanged, changed):
            digest.update(line[:-1])
            yield line
    yield msgspec.json.encode(Footer(digest.hexdigest())) + b"\n"


async def _take_snapshot(
    database: Database, is_wanted: Callable[[str], bool], draft: BinaryIO
) -> dict[str, Copy]:
    """Writes each key's lines to `draft`, and gives the later copies that replace some of them."""
    tries = 0
    while True:
        draft.seek(0)
        draft.truncate()
        try:
            return await Snapshot(database, is_wanted).take(
                lambda copy: draft.writelines(_lines(copy))
            )
        except Unavailable:
            if (tries := tries + 1) == MOST_TRIES:
                raise
        await asyncio.sleep(BETWEEN_TRIES_S)


def _lines(copy: Copy) -> Iterator[bytes]:
    values = [item.decode("latin-1") for item in copy.items]
    if copy.kind == "zset":  # read as a member and its score, and written the other way round
        values[::2], values[1::2] = [repr(float(score)) for score in values[1::2]], values[::2]
    for start in range(0, len(values), BATCH):
        part = KeyContents(
            copy.key, cast(Kind, copy.kind), values[start : start + BATCH], copy.keep_ms
        )
        yield msgspec.json.encode(part) + b"\n"


def _key_of(line: bytes) -> str:
    return cast(KeyContents, _LINE.decode(line)).key


def parse(lines: Iterable[bytes]) -> Backup:
    """Raises a Refusal if the backup is not whole, but only on reaching the fault."""
    items = _checked(lines)
    return Backup(cast(Header, next(items)), cast(Iterator[KeyContents], items))


def _checked(lines: Iterable[bytes]) -> Iterator[Header | KeyContents]:
    """Gives a header and then parts."""
    digest, number, texts = sha256(), 0, filter(None, map(bytes.strip, lines))
    for number, text in enumerate(texts, start=1):
        line = text.removeprefix(b"\xef\xbb\xbf")
        try:
            item = _LINE.decode(line)
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            if "truncated" in str(error) and next(texts, None) is None:
                raise bad_input(f"The backup is cut short in line {number}.") from None
            raise _foreign(number) from None
        if isinstance(item, Header) != (number == 1):
            raise _foreign(number)
        if isinstance(item, Footer):
            if item.sha256 != digest.hexdigest():
                raise bad_input(t("The backup has been changed or damaged since it was made."))
            if next(texts, None):
                raise _foreign(number + 1)
            return
        digest.update(line)
        if isinstance(item, Header) and item.format > FORMAT_VERSION:
            raise bad_input(t("The backup is from a newer basepyramid: upgrade this one."))
        if isinstance(item, KeyContents) and not (item.key.startswith(keys.PREFIX) and item.values):
            raise _foreign(number)
        yield item
    raise bad_input(f"The backup is cut short after {number} lines.")


def _foreign(number: int) -> Refusal:
    return bad_input(f"Line {number} is not part of a basepyramid backup.")


async def holds_data(database: Database) -> bool:
    """Says whether a restore would delete anything of worth. Half of an earlier one is not."""
    names = await database.scan(f"{keys.PREFIX}*")
    return keys.RESTORING not in names and not all(
        _LEFT_OUT.fullmatch(key) or _SET_UP.fullmatch(key) for key in names
    )


async def check_not_restoring(database: Database) -> None:
    """Refuses a store that holds only part of a backup."""
    if await database.call("EXISTS", keys.RESTORING):
        raise CannotStart(
            "A restore into this store has not finished: unless it is still running, "
            "run the same `basepyramid admin restore` again."
        )


async def restore(database: Database, backup: Backup, race_keep_ms: int) -> None:
    """Replaces all that is there. Until that is done, `check_not_restoring` refuses the store."""
    await database.call("EVAL", _SET_THOUGH_FULL, 1, keys.RESTORING)
    kept = keys.RESTORING, keys.FORMAT  # a full Redis that has no format cannot be opened again
    old = [key for key in await database.scan(f"{keys.PREFIX}*") if key not in kept]
    for start in range(0, len(old), BATCH):
        await database.call_all([("DEL", key) for key in old[start : start + BATCH]])
    commands: list[tuple[Argument, ...]] = [("SET", keys.FORMAT, 1)]  # unless the backup has one
    for part in backup:
        values = (value.encode("latin-1") for value in part.values)
        commands.append((_WRITERS[part.kind], part.key, *values))
        if part.keep_ms:
            commands.append(("PEXPIRE", part.key, part.keep_ms))
        elif not backup.header.is_snapshot:
            commands += _in_place_of_deadline(part, race_keep_ms)
        if len(commands) >= BATCH or len(part.values) >= BATCH:
            await _write(database, commands)
            commands = []
    await _write(database, commands)
    await database.call("DEL", keys.RESTORING)


async def _write(database: Database, commands: list[tuple[Argument, ...]]) -> None:
    try:
        await database.call_all(commands)
    except Unavailable as error:
        if isinstance(error.__cause__, OutOfMemoryError):
            raise Unavailable(
                "Redis is full, so the restore has not finished: raise maxmemory (for the built-in "
                "Redis, its container's memory), and run it again."
            ) from None
        raise


def _in_place_of_deadline(part: KeyContents, race_keep_ms: int) -> list[tuple[Argument, ...]]:
    """Makes a tournament or a waiting run fall due. A race that was being counted just expires."""
    unfinished = _TOURNAMENT.fullmatch(part.key)
    if race := _RACE.fullmatch(part.key):
        records = readable(unpack_record, [part.values[0].encode("latin-1")])
        if not (records and records[0].is_waiting_run):
            return [("PEXPIRE", part.key, race_keep_ms)]
        unfinished = race
    return [("ZADD", keys.due(int(unfinished[1])), 0, unfinished[2])] if unfinished else []
