"""Gives the dealer its spare-time work: reviewing lost games, and filling the pool of puzzles."""

import secrets
import time
from functools import partial
from math import ceil

from basepyramid_protocol.variants import BASE
from basepyramid_server.features.daily.store import DailyStore
from basepyramid_server.features.progress import rules as progress
from basepyramid_server.features.progress.store import add_to_week
from basepyramid_server.features.puzzles.rules import making
from basepyramid_server.features.puzzles.rules.puzzle import SHARES
from basepyramid_server.features.puzzles.rules.training import OwnPuzzle, Training
from basepyramid_server.features.puzzles.store import PuzzleStore
from basepyramid_server.game.line import Line
from basepyramid_server.race.record import Finisher, Record
from basepyramid_server.rooms.counting import COUNTED, Uncounted
from basepyramid_server.runtime.services import Service, Services
from basepyramid_server.solving.deal_pools import SPARE_TIME
from basepyramid_server.solving.process import SolverProcess

# A list: the shard and id of each race whose lost games have yet to be reviewed, oldest first.
LOST_RACES = "bp:{puzzles}:lost"
MOST_LOST_RACES = 10_000
PUZZLES_A_POOLED_DEAL = 2  # the pool's size, in units of `--deal-pool`
SEEDS_A_BATCH = 6
FULL_FOR_S = 5  # a pool that was full is not counted again sooner


def _losers(record: Record) -> list[Finisher]:
    people = record.people if record.variant == BASE.name else []
    return [one for one in people if one.left and one.unfair != "bot"]


@COUNTED.add
async def _queue_for_review(services: Services, race: Uncounted) -> None:
    if _losers(race.record):
        entry = f"{race.shard} {race.record.race}"
        queueing = [("RPUSH", LOST_RACES, entry), ("LTRIM", LOST_RACES, -MOST_LOST_RACES, -1)]
        await services.database.call_all(queueing)


class Supply(Service):
    _full_until = 0.0

    async def review_a_race(self, prover: SolverProcess) -> bool:
        """Reviews the race that has waited longest. Says whether there was one."""
        services = self._services
        if (entry := await services.database.text("LPOP", LOST_RACES)) is None:
            return False
        shard, race = entry.split()
        if (finished := await services.races.in_shard(int(shard), race)) is None:
            return True
        record, calendar = finished.record, (await services[DailyStore].now()).calendar
        opening = record.dealt().after(record.head_start)
        next_day = calendar.ends_at(calendar.day_at(record.started_at))
        for one in _losers(record):
            moves = Line(step.move for step in finished.steps[one.player]).moves
            mistake, puzzle = await prover.call(making.from_lost_game, opening, moves)
            if progress.counts(record, one):
                await add_to_week(services, record, one.player, f"mistakes {mistake}")
            if puzzle:
                own = OwnPuzzle(puzzle, race, int(shard), record.started_at, next_day)
                await services[PuzzleStore].change(one.player, partial(Training.add_own, new=own))
        return True

    async def fill_pool(self, prover: SolverProcess) -> bool:
        """Makes a batch of puzzles, if any are wanted. Says whether they were."""
        if time.monotonic() < self._full_until:
            return False
        store = self._services[PuzzleStore]
        size = PUZZLES_A_POOLED_DEAL * self._services.settings.deal_pool
        sizes = {theme: ceil(size * share / 100) for theme, share in SHARES.items()}
        wanted = [theme for theme, count in (await store.counts()).items() if count < sizes[theme]]
        if not wanted:
            self._full_until = time.monotonic() + FULL_FOR_S
            return False
        seeds = [secrets.token_hex(16) for _ in range(SEEDS_A_BATCH)]
        await store.add(await prover.call(making.from_seeds, seeds, wanted), sizes)
        return True


@SPARE_TIME.add
async def _work(services: Services, prover: SolverProcess) -> bool:
    return await services[Supply].review_a_race(prover) or await services[Supply].fill_pool(prover)
