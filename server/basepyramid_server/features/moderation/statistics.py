"""Counts each day's players, new players, races and dailies, and keeps those counts for good."""

from itertools import chain

from basepyramid_protocol import days, events
from basepyramid_server.features.daily.store import DailyStore
from basepyramid_server.rooms.counting import COUNTED, Uncounted
from basepyramid_server.runtime.player_parts import PLAYER_MADE
from basepyramid_server.runtime.services import Services

COUNTS = ("players", "new_players", "races", "dailies")
MARKS_MS = 2 * days.DAY_MS


def counts_key(day: str) -> str:
    """A hash of the day's COUNTS. With `:counted` after it, a set of the ids that they include."""
    return f"bp:counts:{{{day}}}"


async def last_days(services: Services, how_many: int) -> list[events.DayCounts]:
    today = (await services[DailyStore].now()).today
    wanted = [days.shift(today, by) for by in range(1 - how_many, 1)]
    found = await services.database.call_all([("HMGET", counts_key(d), *COUNTS) for d in wanted])
    return [
        events.DayCounts(day, *(int(count or 0) for count in counts))
        for day, counts in zip(wanted, found, strict=True)
    ]


async def _count(services: Services, day: str, *counted: tuple[str, str]) -> None:
    names = counts_key(day), f"{counts_key(day)}:counted"
    await services.database.run("count_once", names, MARKS_MS, *chain(*counted))


@PLAYER_MADE.add
async def _count_player(services: Services, player: str) -> None:
    await _count(services, (await services[DailyStore].now()).today, ("new_players", player))


@COUNTED.add
async def _count_race(services: Services, race: Uncounted) -> None:
    record = race.record
    if players := [("players", one.player) for one in record.people]:
        day = (await services[DailyStore].now()).calendar.day_at(record.started_at)
        daily = [("dailies", record.race)] if record.attempt_day else []
        await _count(services, day, ("races", record.race), *daily, *players)
