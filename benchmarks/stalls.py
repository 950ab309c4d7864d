"""The longest that a full tournament's ranking holds a node's loop.

It is at its own pace, and every entrant has played every round. A turn is timed in this process's
CPU time, so that what else the machine is doing does not count.
"""

import argparse
import asyncio
import time
from contextlib import AsyncExitStack
from pathlib import Path
from random import Random

import uvloop

from basepyramid_protocol import codes, requests
from basepyramid_server.features.tournaments.entrant_store import EntrantStore
from basepyramid_server.features.tournaments.store import TournamentStore, tournament_key
from basepyramid_server.features.tournaments.updates import TournamentUpdater
from basepyramid_server.node.features import services_with_features
from basepyramid_server.node.garbage import collect_in_steps
from basepyramid_server.runtime.services import Services
from basepyramid_server.runtime.settings import Settings
from benchmarks.load.stock import connected
from benchmarks.shared.report import spread, target
from benchmarks.shared.servers import start_redis

ENTRANTS, ROUNDS = 2000, 20


async def full_tournament(services: Services) -> str:
    asked = requests.CreateTournament(name="Big", rounds=ROUNDS, pace="own", open_s=3600)
    code, chance = (await services[TournamentUpdater].create(asked, None)).code, Random(0)
    made = await asyncio.gather(*(services.players.create(f"Entrant {n}") for n in range(ENTRANTS)))
    await asyncio.gather(*(services[EntrantStore].enter(code, player, "") for player, _ in made))
    for number in range(1, ROUNDS + 1):
        runs = []
        for player, _ in made:
            runs += [
                player,
                f"{codes.new_race_id()} {chance.randrange(40)} {chance.randrange(10**5)}",
            ]
        await services.database.call("HSET", tournament_key(code, f"round:{number}"), *runs)
    return code


async def rank(services: Services, code: str) -> tuple[float, int]:
    """Gives the longest turn in ms, and how many rows were stored."""
    await services.database.call("HINCRBY", tournament_key(code), "changes", 1)
    ranking, longest = (
        asyncio.create_task(services[TournamentUpdater].change(code, lambda _: None)),
        0.0,
    )
    while not ranking.done():
        began = time.process_time()
        await asyncio.sleep(0)
        longest = max(longest, time.process_time() - began)
    await ranking
    return longest * 1000, (await services[TournamentStore].load(code)).total


async def main(runs: int) -> None:
    collect_in_steps(lambda: 0)
    async with AsyncExitStack() as stack:
        url, _ = await start_redis(stack, "everysec")
        services = services_with_features(
            Settings("", 0, Path()), await stack.enter_async_context(connected(url))
        )
        code = await full_tournament(services)
        turns, rows = zip(*[await rank(services, code) for _ in range(runs)], strict=True)
    assert set(rows) == {ENTRANTS}
    print(f"The longest turn of each ranking, in ms {spread(turns)}")
    target("The longest of all", [max(turns)], 50)


if __name__ == "__main__":
    flags = argparse.ArgumentParser(description=__doc__)
    flags.add_argument("--runs", type=int, default=5)
    uvloop.run(main(flags.parse_args().runs))
