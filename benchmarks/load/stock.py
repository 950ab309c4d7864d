"""Runs a node that deals, with pools that start full of games which the load knows how to win.

The node takes from the front of a pool, and its dealer adds fresh deals at the back. So both work
as they do in service, and the load never has to solve a deal while it is timing moves.
"""

import sys
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from functools import cache, partial
from itertools import count, cycle, islice
from typing import NamedTuple

from basepyramid_cli.load.generator import Game
from basepyramid_protocol.variants import BASE
from basepyramid_server.game.board import Board
from basepyramid_server.game.deal import commit_of, deck_of
from basepyramid_server.game.solver import solve
from basepyramid_server.solving import jobs
from basepyramid_server.store import keys
from basepyramid_server.store.database import Database
from basepyramid_server.store.deals import POOLS, Pool
from benchmarks.load.picked import PickedRaces
from benchmarks.shared.servers import UNDER_LOAD, Running, start_node, start_store

GAMES = 200
PREFIX = "known-"
EASY = Pool(BASE.name, "easy")


class Stocked(NamedTuple):
    """How many deals of each sort the easy pool holds."""

    known: int
    fresh: int


@cache
def easy_games() -> list[Game]:
    seeds = (f"{PREFIX}{number}" for number in count())
    easy = islice((seed for seed in seeds if jobs.proved_grade(BASE, seed, ["easy"])), GAMES)
    return [Game(seed, solve(Board.deal(BASE, deck_of(seed))).moves) for seed in easy]


@asynccontextmanager
async def connected(url: str) -> AsyncIterator[Database]:
    database = Database(url)
    try:
        await database.check()
        yield database
    finally:
        await database.close()


async def fill(database: Database, pools: Sequence[Pool], size: int) -> None:
    entries = [f"{game.seed} easy" for game in islice(cycle(easy_games()), size)]
    await database.call_all([("RPUSH", keys.deals(*pool), *entries) for pool in pools])


@asynccontextmanager
async def dealing(
    store: str, size: int, first_races: int, python: str = sys.executable, as_json: bool = False
) -> AsyncIterator[Running]:
    """Runs a node whose pools will be just full once the first races have begun."""
    by_commit = {commit_of(game.seed): game for game in easy_games()}
    async with AsyncExitStack() as stack:
        url, redises = await start_store(stack, store)
        async with connected(url) as database:
            await fill(database, POOLS, size + first_races)
        port, node = await start_node(stack, url, python, *UNDER_LOAD, "--deal-pool", size)
        new_table = partial(PickedRaces, f"ws://127.0.0.1:{port}/ws", by_commit, as_json)
        yield Running(port, new_table, node, redises, url)


async def count_easy(database: Database) -> Stocked:
    entries = await database.call("LRANGE", keys.deals(*EASY), 0, -1)
    known = sum(entry.startswith(PREFIX.encode()) for entry in entries)
    return Stocked(known, len(entries) - known)
