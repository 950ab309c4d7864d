"""Finds a deal's trap: the move that lost the game for the most players.

It reviews a sample of the runs that did not clear, from the best of them to the worst. The answer
is cached until there are noticeably more of those.
"""

import asyncio
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable
from hashlib import sha256
from math import log
from weakref import WeakValueDictionary

import msgspec

from basepyramid_protocol import Card, Code, Refusal, events, requests
from basepyramid_server.features.careers.tables import TableStore
from basepyramid_server.features.daily.attempts import DailyAttempts
from basepyramid_server.features.daily.locks import access_to_day
from basepyramid_server.features.daily.store import DailyStore, table_of
from basepyramid_server.features.replays.analysis import Analysis, review_run
from basepyramid_server.net.dispatch import Caller, handler
from basepyramid_server.solving.queue import SolverCache

SAMPLE = 20
PATIENCE_S = 5  # no further review is begun after this long
GROWTH = 1.25  # of a field larger than the sample, before it is looked at again
# So that of a crowd who finish together, only one has the sample reviewed.
_looking: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()


@handler("analyses")
async def trap(caller: Caller, asked: requests.Trap) -> None:
    caller[Analysis].answer_later(lambda: _find(caller, asked))


async def _find(caller: Caller, asked: requests.Trap) -> events.Trap:
    services = caller.services
    day = await services[DailyAttempts].day_asked(asked.day)
    (await access_to_day(services, day, caller.player)).require("help")
    table = table_of(day, "day")
    total = (await services[TableStore].page(table, 0, 1, "")).total
    cleared = await services[DailyStore].count_clears(day)

    async def runs_at(indexes: list[int]) -> dict[str, str]:
        players = await services[TableStore].players_at(table, [cleared + n for n in indexes])
        return await services[DailyStore].ledger(day).races(players)

    trap = await find_trap(caller, day, max(0, total - cleared), runs_at)
    trap.day = day
    return trap


async def find_trap(
    caller: Caller, deal: str, lost: int, runs_at: Callable[[list[int]], Awaitable[dict[str, str]]]
) -> events.Trap:
    """`deal` names it in the cache. `runs_at` gives some of the `lost` runs' races, by player."""
    cache = caller.services[SolverCache]
    size = lost if lost <= SAMPLE else SAMPLE + int(log(lost, GROWTH))
    digest = sha256(f"trap {deal} {size}".encode()).hexdigest()[:32]
    if not (packed := await cache.get(digest)):
        async with _looking.setdefault(digest, asyncio.Lock()):
            if not (packed := await cache.get(digest)):
                wanted = min(lost, SAMPLE)
                races = await runs_at([n * lost // wanted for n in range(wanted)])
                trap = _commonest(await _reviews(caller, races))
                packed = msgspec.msgpack.encode(trap)
                await cache.put(digest, packed, is_decided=trap.reviewed == wanted)
    trap = msgspec.msgpack.decode(packed, type=events.Trap)
    trap.lost = lost
    return trap


async def _reviews(caller: Caller, races: dict[str, str]) -> list[events.Review]:
    reviews, deadline = [], time.monotonic() + PATIENCE_S
    for player, race in races.items():
        if time.monotonic() > deadline:
            break
        caller.address.spend_here("replays")
        try:
            reviews.append(await review_run(caller, requests.Review(race, player)))
        except Refusal as refusal:
            # Its replay may have expired, or have become an open challenge.
            if refusal.code not in (Code.NO_SUCH_ROOM, Code.LOCKED):
                raise
    return [review for review in reviews if review.verdict != "unknown"]


def _commonest(reviews: list[events.Review]) -> events.Trap:
    """Two pairs are one mistake if they have the same cards, and two draws if they bury one."""
    caught: dict[tuple[events.PlainMove, Card | None], list[str]] = defaultdict(list)
    for review in reviews:
        if mistake := review.mistake:
            move = events.PlainMove(mistake.action, tuple(sorted(mistake.cards)))
            buried = review.board.stock.top if move.action == "draw" else None
            caught[move, buried].append(review.race)
    if not caught:
        return events.Trap(None, 0, len(reviews), [])
    (move, passed), races = max(caught.items(), key=lambda item: len(item[1]))
    return events.Trap(None, 0, len(reviews), races, move, passed)
