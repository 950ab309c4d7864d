"""Stores what the webhook has yet to deliver. It holds ids, and no names."""

from typing import Literal, NamedTuple, TypeAlias

import msgspec

from basepyramid_protocol.days import DAY_MS
from basepyramid_server.race.record import Record
from basepyramid_server.store import keys
from basepyramid_server.store.database import Database

MAX_WAITING = 10_000
MARK_MS = DAY_MS  # for so long, the same notice is not queued again

Place: TypeAlias = Literal["out", "first", "last"]


class Notice(msgspec.Struct, omit_defaults=True):
    """Something that has happened: one of `race`, `tournament` and `day` is set."""

    id: str
    at: int
    race: Record | None = None
    tournament: str | None = None
    day: str | None = None


class Turn(NamedTuple):
    """A node's claim on the first notice."""

    packed: bytes
    failures: int  # in a row, of any notices

    def notice(self) -> Notice:
        return msgspec.msgpack.decode(self.packed, type=Notice)


class OutboxStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def add(self, notice: Notice) -> bool:
        """Queues a notice once. Gives whether the oldest was dropped to make room."""
        names = [keys.webhook("queue"), keys.webhook(f"queued:{notice.id}")]
        packed = msgspec.msgpack.encode(notice)
        return bool(await self._database.run("add_notice", names, packed, MAX_WAITING, MARK_MS))

    async def claim(self, lease_ms: int) -> tuple[int, Turn | None]:
        """Gives how many wait, and the turn if it is free."""
        waiting, *turn = await self._database.run("claim_notice", _queue_and_turn(), lease_ms)
        return waiting, Turn(*turn) if turn else None

    async def settle(self, turn: Turn, place: Place, pause_ms: int, failures: int) -> None:
        arguments = turn.packed, place, pause_ms, failures
        await self._database.run("settle_notice", _queue_and_turn(), *arguments)

    async def next_day(self, *, was: str = "", now: str) -> str:
        """Moves on the first day that has not been told of, if it is as it `was`, and gives it."""
        return await self._database.swap(keys.webhook("day"), was, now)


def _queue_and_turn() -> list[str]:
    return [keys.webhook("queue"), keys.webhook("turn")]
