"""Chooses a race to play back, and stages one if need be.

A staged race puts runs of one deal side by side, as if they had raced. It is stored as a record
apart from real races, so it has a replay, verdicts and ghosts, and counts for nothing.
"""

import asyncio
from hashlib import sha256

from msgspec.structs import replace

from basepyramid_protocol import Refusal, codes, days, events, requests, t
from basepyramid_protocol.bot_levels import Level
from basepyramid_protocol.variants import BASE
from basepyramid_server.features.careers.tables import TableStore
from basepyramid_server.features.daily.attempts import DailyAttempts
from basepyramid_server.features.daily.store import DailyStore, table_of
from basepyramid_server.features.home.result_log import FEATURED
from basepyramid_server.features.replays.analysis import Analysis
from basepyramid_server.features.replays.handlers import open_race
from basepyramid_server.net.dispatch import Caller, handler
from basepyramid_server.race import kinds
from basepyramid_server.race.bot_pace import BotRun, play_alone
from basepyramid_server.race.record import Finisher, Record
from basepyramid_server.race.room import HOUSE, Step, dealt_board
from basepyramid_server.rooms.locks import access_to_record
from basepyramid_server.rooms.updates import NoSuchRoom
from basepyramid_server.runtime.services import Services
from basepyramid_server.solving.queue import Asker, SolverQueue
from basepyramid_server.store.database import Unavailable
from basepyramid_server.store.deals import Pool
from basepyramid_server.store.encoding import Finished

BEST_RUNS, DAYS_BACK = 4, 7
BOTS: tuple[Level, ...] = ("keen", "shrewd")  # near enough in skill for either to win
BOTS_SHARED_MS = 30_000  # so a node takes at most one deal in this time, however many watch

Run = tuple[Finisher, list[Step]]


@handler("analyses", "replays", "lookups")
async def show(caller: Caller, asked: requests.Show) -> None:
    caller[Analysis].answer_later(lambda: caller.services[Shows].choose(asked.seen, caller))


class Shows:
    def __init__(self, services: Services) -> None:
        self._services, self._staging = services, asyncio.Lock()
        self._bots_seed, self._bots_until = "", 0

    async def choose(self, seen: tuple[str, ...], caller: Caller) -> events.Show:
        return (
            await self._best_of_day(seen, caller.address)
            or await self._recent(seen, caller)
            or await self._bots(caller.address)
        )

    async def _best_of_day(self, seen: tuple[str, ...], asker: Asker) -> events.Show | None:
        """Races the best runs of the last closed day that anybody played, unless that is seen."""
        services, daily = self._services, self._services[DailyAttempts]
        today = await daily.today()
        for day in (days.shift(today, -1 - back) for back in range(DAYS_BACK)):
            rows = (await services[TableStore].page(table_of(day, "day"), 0, BEST_RUNS, "")).rows
            players = [row.player for row in rows if row.sort_key[1]]  # who discarded anything
            if players and not await daily.is_open(day):
                break
        else:
            return None
        races = await services[DailyStore].ledger(day).races(players)
        found = [one for its in races.values() if (one := await self._open_to_all(its))]
        if not found or (race := _race_id(*(one.record.race for one in found))) in seen:
            return None
        if not await services.races.renew_staged(race):
            runs = [(one, steps[one.player]) for record, steps in found for one in record.people]
            await self._stage(race, str(found[0].record.seed), day, runs, asker)
        return events.Show("day", race, day)

    async def _open_to_all(self, race: str) -> Finished | None:
        """Gives a run unless it has expired or is locked: a staged copy would have no lock."""
        found = await self._services.races.find(race)
        access = found and await access_to_record(self._services, found.record, "")
        return found if access and "replay" in access.rights else None

    async def _recent(self, seen: tuple[str, ...], caller: Caller) -> events.Show | None:
        """Gives the latest public race that this viewer has not seen, and can open."""
        database = self._services.database
        for race in await database.texts("ZRANGE", FEATURED, 0, -1, "REV"):
            if race in seen:
                continue
            try:
                await open_race(caller, race, "replay")
            except NoSuchRoom:  # its replay has expired
                await database.call("ZREM", FEATURED, race)
            except Refusal:
                caller.address.spend_here("lookups")
            else:
                return events.Show("recent", race)
        return None

    async def _bots(self, asker: Asker) -> events.Show:
        services = self._services
        async with self._staging:
            # The deal is kept before it is staged, so a request that is given up wastes none.
            if services.database.now() >= self._bots_until:
                if not (deal := await services.deals.take_soon([Pool(BASE.name, None)])):
                    raise Unavailable(t("The server is still finding a deal. Try again shortly."))
                self._bots_seed = deal.seed
                self._bots_until = services.database.now() + BOTS_SHARED_MS
            if not await services.races.renew_staged(race := _race_id(self._bots_seed)):
                await self._stage(race, self._bots_seed, None, [], asker)
        return events.Show("bots", race)

    async def _stage(
        self, race: str, seed: str, day: str | None, runs: list[Run], asker: Asker
    ) -> None:
        """Stores these runs as one race, with bots to make up two racers."""
        services, board = self._services, dealt_board(BASE.name, seed, None)
        for number, level in enumerate(BOTS[len(runs) :], start=1):
            run = await services[SolverQueue].ask(asker, BotRun, play_alone, level, board, seed)
            score = run.verdict, run.left, run.ms
            bot = Finisher(
                f"{HOUSE}-{number}", level.capitalize(), 0, *score, 0, "bot", level=level
            )
            runs = [*runs, (bot, [Step(*step) for step in run.steps])]
        marks = sorted((one.left, one.ms) for one, _ in runs)
        placed = [
            replace(one, place=marks.index((one.left, one.ms)) + 1, wins=0) for one, _ in runs
        ]
        record = Record(
            race,
            kinds.PRACTICE.name,
            BASE.name,
            seed,
            deck=None,
            custom=False,
            day=day,
            public=False,
            started_at=services.database.now(),
            time_limit_s=requests.Create().time_limit_s,
            interrupted=False,
            finishers=sorted(placed, key=lambda one: one.place),
        )
        await services.races.stage(Finished(record, {one.player: steps for one, steps in runs}))


def _race_id(*sources: str) -> str:
    """Gives the same id on every node, for a race that is staged from the same things."""
    return sha256(" ".join(["show", *sources]).encode()).hexdigest()[: codes.RACE_ID_LENGTH]
