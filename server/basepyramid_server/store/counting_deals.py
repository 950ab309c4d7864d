"""Remembers which deals count, by their cards, so that a copy of one can be known."""

from hashlib import sha256
from typing import NamedTuple

import msgspec

from basepyramid_protocol.days import DAY_MS
from basepyramid_server.game.board import Board
from basepyramid_server.race.room import Race, Round
from basepyramid_server.store import keys
from basepyramid_server.store.database import Database

KEPT_MS = 8 * DAY_MS  # longer than any deal counts after it is dealt


class Contest(NamedTuple):
    """What a deal is played for."""

    day: str | None
    round: Round | None
    challenge: str | None


class CountingDeals:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def note(self, dealt: Board, race: Race) -> None:
        contest = msgspec.msgpack.encode(Contest(race.day, race.round, race.challenge))
        key = _key_of(dealt)  # which deals can share, and one must not lift another's lock
        await self._database.call_all([("SADD", key, contest), ("PEXPIRE", key, KEPT_MS)])

    async def contests_of(self, dealt: Board) -> list[Contest]:
        held = await self._database.call("SMEMBERS", _key_of(dealt))
        return [msgspec.msgpack.decode(one, type=Contest) for one in sorted(held)]


def _key_of(dealt: Board) -> str:
    """Goes by how many of each rank the tableau has, which no order or change of suits alters.

    Two unrelated deals share that once in 820,000 times, or once in 1,700,000 with no base.
    """
    ranks = "".join(sorted(card[0] if card else "K" for card in dealt.tableau))
    return keys.counting_deal(sha256(ranks.encode()).hexdigest()[:32])
