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
        await self._database.call("PSETEX", _key_of(dealt), KEPT_MS, contest)

    async def contest_of(self, dealt: Board) -> Contest | None:
        held = await self._database.call("GET", _key_of(dealt))
        return msgspec.msgpack.decode(held, type=Contest) if held else None


def _key_of(dealt: Board) -> str:
    """Only the tableau's ranks count: suits never matter, and the stock must not be guessed at."""
    ranks = "".join(card[0] if card else "K" for card in dealt.tableau)
    return keys.counting_deal(sha256(ranks.encode()).hexdigest()[:32])
