"""Adds each race to its players' weeks, and shows a player theirs."""

from typing import Any

import msgspec

from basepyramid_protocol import days, events, requests
from basepyramid_server.features.careers.profile import SHOWING_PROFILE
from basepyramid_server.features.daily.store import DailyStore
from basepyramid_server.features.progress import rules
from basepyramid_server.net.dispatch import Requester
from basepyramid_server.race.record import Record
from basepyramid_server.rooms.counting import COUNTING, Uncounted
from basepyramid_server.runtime.player_parts import as_texts, player_part
from basepyramid_server.runtime.services import Services
from basepyramid_server.store import keys


def _read(flat: list[bytes]) -> dict[str, rules.Games]:
    return rules.read(dict(zip(as_texts(flat[::2]), as_texts(flat[1::2]), strict=True)))


def _exported(flat: list[bytes]) -> Any:
    return msgspec.to_builtins([rules.shown(*week) for week in _read(flat).items()])


weeks_key = player_part("weeks", "weeks", "HGETALL", shown=_exported)  # see lua/add_to_week.lua


async def add_to_week(services: Services, record: Record, player: str, *fields: str) -> None:
    """Adds to the week in which a race began. Repeating it with the same fields does nothing."""
    day = (await services[DailyStore].now()).calendar.day_at(record.started_at)
    monday, mark = days.week_of(day)[0], f"{fields[0][0]}{record.race[:8]}"
    names, terms = [keys.player(player), weeks_key(player)], (_oldest_monday(day), rules.TIMES_KEPT)
    await services.database.run("add_to_week", names, mark, monday, *terms, *fields)


def _oldest_monday(today: str) -> str:
    return days.shift(days.week_of(today)[0], -7 * (rules.WEEKS_KEPT - 1))


@COUNTING.add
async def _count(services: Services, race: Uncounted) -> None:
    record, grade = race.record, race.record.grade
    for one in [one for one in record.people if rules.counts(record, one)]:
        cleared = [] if one.left else [f"clears {grade}", f"seconds {grade} {one.ms // 1000}"]
        await add_to_week(services, record, one.player, f"races {grade}", *cleared)


@SHOWING_PROFILE.add
async def _show(caller: Requester, asked: requests.Profile, profile: events.Profile) -> None:
    if asked.days and profile.player == caller.player:
        oldest = _oldest_monday((await caller.services[DailyStore].now()).today)
        stored = _read(await caller.services.database.call("HGETALL", weeks_key(caller.player)))
        weeks = {monday: week for monday, week in stored.items() if monday >= oldest}
        profile.weeks = tuple(rules.shown(*week) for week in weeks.items())
        profile.insight, profile.weakness = rules.insight(list(weeks.values()))
