"""Gives every finished race whose deal anybody may see, for an operator to study or publish."""

from collections.abc import AsyncIterator, Hashable
from typing import Any

import msgspec

from basepyramid_protocol import days
from basepyramid_server.features.challenges.store import ChallengeStore
from basepyramid_server.features.daily.store import DailyStore
from basepyramid_server.features.replays.rules.anonymous import anonymised, is_on_show
from basepyramid_server.features.replays.rules.replay import replay_of
from basepyramid_server.race.record import Record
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
        async for record, steps in self._services.races.every_finished(unlocked):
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
        every_deal, wanted = {}, set()
        async for record, _ in races.every_finished():
            every_deal[record.race] = _deal_of(record)
            if record.started_at >= earliest:
                wanted.add(_deal_of(record))
        if not wanted:
            return set()
        of_wanted_deals = {race for race, deal in every_deal.items() if deal in wanted}
        async for record, _ in races.every_finished(of_wanted_deals):
            deal = _deal_of(record)
            if "seed" not in (await access_to_record(self._services, record, "")).rights:
                locked.add(deal)
            elif record.started_at >= earliest:
                deals[record.race] = None if record.day else deal
        return {race for race, deal in deals.items() if deal is None or deal not in locked}


def _deal_of(record: Record) -> Hashable:
    return record.seed or record.deck
