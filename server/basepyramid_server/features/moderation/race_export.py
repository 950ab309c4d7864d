"""Gives every finished race whose deal anybody may see, for an operator to study or publish."""

from collections.abc import AsyncIterator, Hashable, Mapping, Sequence
from typing import Any

import msgspec
from msgspec.structs import replace

from basepyramid_protocol import codes, days
from basepyramid_server.features.challenges.store import ChallengeStore
from basepyramid_server.features.daily.store import DailyStore
from basepyramid_server.features.replays.rules.replay import replay_of
from basepyramid_server.race.names.naming import generated_name
from basepyramid_server.race.record import Record
from basepyramid_server.race.rewinds import PAUSE_MS
from basepyramid_server.race.room import Step
from basepyramid_server.rooms.locks import access_to_record
from basepyramid_server.rooms.renames import names_in
from basepyramid_server.runtime.services import Service


class RaceExport(Service):
    async def races(self, since: str | None, *, anonymise: bool) -> AsyncIterator[dict[str, Any]]:
        """Gives `replay` messages, each with its `grade`, in no order."""
        calendar = (await self._services[DailyStore].now()).calendar
        earliest = calendar.ends_at(days.shift(since, -1)) if since else 0
        if not (unlocked := await self._unlocked(earliest)):
            return
        async for record, steps in self._services.races.every_finished():
            if record.race not in unlocked:
                continue
            if not anonymise:
                names = await names_in(self._services, [record])
            elif is_on_show(record) or await self._services[ChallengeStore].made_from(record.race):
                continue
            else:
                record, steps, names = anonymised(record, steps)
            replay = record.naming.for_reader(replay_of(record, steps, names, hides_seed=False), "")
            yield msgspec.to_builtins(replay) | {"grade": record.grade}

    async def _unlocked(self, earliest: int) -> set[str]:
        """Gives the ids of the races since `earliest` that can be shown.

        A deal can be raced before it is locked, as when it is tried twice and then sent as a
        challenge, so every race of a locked deal is left out. A closed day's deal is no secret.
        """
        races, deals, locked = self._services.races, {}, set()
        wanted = set()
        async for record, _ in races.every_finished():
            if record.started_at >= earliest:
                wanted.add(_deal_of(record))
        if not wanted:
            return set()
        async for record, _ in races.every_finished():
            if (deal := _deal_of(record)) not in wanted:
                continue
            if "seed" not in (await access_to_record(self._services, record, "")).rights:
                locked.add(deal)
            elif record.started_at >= earliest:
                deals[record.race] = None if record.day else deal
        return {race for race, deal in deals.items() if deal is None or deal not in locked}


def _deal_of(record: Record) -> Hashable:
    return record.seed or record.deck


def is_on_show(record: Record) -> bool:
    """Says whether a race's deal and scores stand beside names, on a table or in a public replay.

    No change of ids or times would keep such a race from being matched with them.
    """
    return bool(record.public or record.day or record.round or record.challenge)


def anonymised(
    record: Record, steps: Mapping[str, Sequence[Step]]
) -> tuple[Record, dict[str, list[Step]], dict[str, str]]:
    """Gives a race, its runs and its names, with new ids, no date, and only the order of its times.

    A profile lists the day and the time of each recent race. The ids are new for each race, so that
    recognising a player once tells nothing of their other races.
    """
    moments = sorted({0, *(step.ms for run in steps.values() for step in run)})
    # The gap is a lifeline's pause, so that the race still keeps the rules.
    spaced = {ms: at * PAUSE_MS for at, ms in enumerate(moments)}
    finishers, runs, names = [], {}, {}
    for one in record.finishers:
        alias = one.player if one.house_name else codes.new_id()
        player = codes.GHOST_PREFIX + alias if one.is_ghost and not one.house_name else alias
        runs[player] = [Step(move, spaced[ms]) for move, ms in steps[one.player]]
        names[player] = generated_name(alias)
        finishers.append(replace(one, player=player, ms=spaced[one.ms], ratings=None))
    changed = replace(
        record,
        race=codes.new_race_id(),
        started_at=0,
        time_limit_s=len(moments) * PAUSE_MS // 1000,
        finishers=finishers,
        series=None,
        name_key=None,
    )
    return changed, runs, names
