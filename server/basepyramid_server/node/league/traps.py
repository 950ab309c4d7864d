"""Finds a day's trap: the move that lost the game for the most players.

It reviews a sample of the runs that did not clear, from the best of them to the worst. The answer
is cached until there are noticeably more of those.
"""

import asyncio
import time
from collections import defaultdict
from hashlib import sha256
from math import log
from weakref import WeakValueDictionary

import msgspec

from basepyramid_protocol import Code, Refusal, events, requests
from basepyramid_protocol.cards import Card
from basepyramid_server.node.league.daily import DailyChallenge
from basepyramid_server.node.league.locks import DealLocks
from basepyramid_server.node.league.replays import Replays
from basepyramid_server.node.net.rate_limits import AddressLimits
from basepyramid_server.store.leaderboards import table_of
from basepyramid_server.store.store import Store

SAMPLE = 20
PATIENCE_S = 5  # no further review is begun after this long
GROWTH = 1.25  # of a field larger than the sample, before it is looked at again


class Traps:
    def __init__(
        self, store: Store, daily: DailyChallenge, locks: DealLocks, replays: Replays
    ) -> None:
        self._store, self._daily, self._locks, self._replays = store, daily, locks, replays
        # So that of a crowd who finish together, only one has the sample reviewed.
        self._looking: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def trap(self, asked: requests.Trap, me: str, address: AddressLimits) -> events.Trap:
        store, day = self._store, await self._daily.day_asked(asked.day)
        (await self._locks.of_day(day, me, None)).require("help")
        table = table_of(day, "day")
        total = (await store.leaderboards.page(table, 0, 1, "")).total
        cleared = await store.leaderboards.count_clears(day)
        lost = max(0, total - cleared)
        size = lost if lost <= SAMPLE else SAMPLE + int(log(lost, GROWTH))
        digest = sha256(f"trap {day} {size}".encode()).hexdigest()[:32]
        if not (packed := await store.solver_cache.get(digest)):
            async with self._looking.setdefault(digest, asyncio.Lock()):
                if not (packed := await store.solver_cache.get(digest)):
                    wanted = min(lost, SAMPLE)
                    indexes = [cleared + n * lost // wanted for n in range(wanted)]
                    players = await store.leaderboards.players_at(table, indexes)
                    races = await store.daily.ledger(day).races(players)
                    trap = _commonest(day, await self._reviews(races, me, address))
                    packed = msgspec.msgpack.encode(trap)
                    await store.solver_cache.put(digest, packed, is_decided=trap.reviewed == wanted)
        trap = msgspec.msgpack.decode(packed, type=events.Trap)
        trap.lost = lost
        return trap

    async def _reviews(
        self, races: dict[str, str], me: str, address: AddressLimits
    ) -> list[events.Review]:
        reviews, deadline = [], time.monotonic() + PATIENCE_S
        for player, race in races.items():
            if time.monotonic() > deadline:
                break
            address.spend_here("replays")
            try:
                reviews.append(
                    await self._replays.review(requests.Review(race, player), me, address)
                )
            except Refusal as refusal:
                # Its replay may have expired, or have become an open challenge.
                if refusal.code not in (Code.NO_SUCH_ROOM, Code.LOCKED):
                    raise
        return [review for review in reviews if review.verdict != "unknown"]


def _commonest(day: str, reviews: list[events.Review]) -> events.Trap:
    """Two pairs are one mistake if they have the same cards, and two draws if they bury one."""
    caught: dict[tuple[events.PlainMove, Card | None], list[str]] = defaultdict(list)
    for review in reviews:
        if mistake := review.mistake:
            move = events.PlainMove(mistake.action, tuple(sorted(mistake.cards)))
            caught[move, review.board.stock.top if move.action == "draw" else None].append(
                review.race
            )
    if not caught:
        return events.Trap(day, 0, len(reviews), [])
    (move, passed), races = max(caught.items(), key=lambda item: len(item[1]))
    return events.Trap(day, 0, len(reviews), races, move, passed)
