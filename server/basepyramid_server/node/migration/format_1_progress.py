"""Works out the progress of a player whose races were counted by format 1, which kept none.

It goes by what is stored: every daily, the three best times, and those of the last 20 races whose
replays have not expired.
"""

import asyncio
from contextlib import suppress
from itertools import chain

from basepyramid_server.features.careers.rules import progress
from basepyramid_server.features.careers.rules.career import Career, Outcome
from basepyramid_server.features.careers.rules.progress import Change
from basepyramid_server.features.careers.store import CareerStore
from basepyramid_server.features.daily.rules import grade_of_day
from basepyramid_server.game import grading
from basepyramid_server.runtime.services import Services
from basepyramid_server.store import keys
from basepyramid_server.store.encoding import Unreadable
from basepyramid_server.store.races import Unfinished


async def give_progress(services: Services, player: str) -> None:
    career = await services[CareerStore].load(player)
    fields: dict[str, int | str] = {"has_progress": 1}
    for how, field, value in await _changes(services, career) if career else ():
        if how == "append":
            fields[field] = f"{fields.get(field, '')}{value}"
        elif how == "add":
            fields[field] = int(fields.get(field, 0)) + int(value)
        else:
            fields[field] = min(int(fields.get(field, value)), int(value))
    await services.database.call("HSET", keys.player(player), *chain(*fields.items()))


async def _changes(services: Services, career: Career) -> list[Change]:
    changes = _ratings(career)
    for day, attempt in career.attempts.items():
        if not attempt.unranked:
            clear_ms = attempt.ms if attempt.status == "cleared" else None
            changes += progress.grade_changes(grade_of_day(day), clear_ms)
    dailies = {attempt.race for attempt in career.attempts.values()}
    for outcome in reversed(career.recent):
        if outcome.race not in dailies:
            changes += await _changes_of(services, career.player, outcome)
    for outcome in career.best:  # only their times: counting them would flatter the share cleared
        changes += [
            one for one in await _changes_of(services, career.player, outcome) if one.how == "lower"
        ]
    return changes


def _ratings(career: Career) -> list[Change]:
    """Goes back from the present rating, through the changes that the recent races made."""
    changes, points = [], career.rating.points
    for outcome in career.recent:
        if outcome.rating_change is not None:
            changes.append(progress.rating_change(outcome.started_at, points))
            points -= outcome.rating_change
    return changes[::-1]


async def _changes_of(services: Services, player: str, outcome: Outcome) -> list[Change]:
    with suppress(Unfinished, Unreadable):
        if found := await services.races.find(outcome.race):
            record = found.record
            for one in [one for one in record.finishers if one.player == player]:
                if progress.is_unaided(record, one) and not record.grade:
                    record.grade = await asyncio.to_thread(grading.grade, record.dealt())
                one.ratings = None  # `_ratings` has those
                return progress.changes_of(record, one)
    return []
