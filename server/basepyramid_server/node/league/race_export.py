"""Gives every finished race whose deal anybody may see, for an operator to study or publish."""

import hmac
import secrets
from collections.abc import AsyncIterator
from typing import Any

import msgspec

from basepyramid_protocol import Code, Refusal, codes, days
from basepyramid_server.node.league.challenges import Challenges
from basepyramid_server.node.league.locks import DealLocks
from basepyramid_server.race.history.replay import replay_of
from basepyramid_server.race.names.generated_names import generated_name
from basepyramid_server.race.record import Record
from basepyramid_server.race.room import GHOST_PREFIX
from basepyramid_server.store.encoding import Finished
from basepyramid_server.store.store import Store


class RaceExport:
    def __init__(self, store: Store, locks: DealLocks, challenges: Challenges) -> None:
        self._store, self._locks, self._challenges = store, locks, challenges
        self._salt = secrets.token_bytes(32)

    async def races(self, since: str | None, *, anonymise: bool) -> AsyncIterator[dict[str, Any]]:
        """Gives `replay` messages, each with its `grade`, in no order."""
        calendar = (await self._store.daily.now()).calendar
        earliest = calendar.ends_at(days.shift(since, -1)) if since else 0
        unlocked = await self._unlocked()
        async for found in self._store.races.every_finished():
            record, steps = found
            if record.started_at < earliest or record.race not in unlocked:
                continue
            if anonymise:
                record, steps = self._anonymised(found)
                names = {one: generated_name(one.removeprefix(GHOST_PREFIX)) for one in steps}
            else:
                names = await self._store.players.names(steps)
            replay = replay_of(record, steps, names, sealed=False)
            yield msgspec.to_builtins(replay) | {"grade": record.grade}

    async def _unlocked(self) -> set[str]:
        """Gives the ids of races that can be shown.

        A deal can be raced before it is locked, as when it is tried twice and then sent as a
        challenge, so every race of a locked deal is left out. A closed day's deal is no secret.
        """
        deals, locked = {}, set()
        async for record, _ in self._store.races.every_finished():
            deal = record.seed or record.deck
            if await self._is_locked(record):
                locked.add(deal)
            else:
                deals[record.race] = None if record.day else deal
        return {race for race, deal in deals.items() if deal is None or deal not in locked}

    async def _is_locked(self, record: Record) -> bool:
        """Says whether a stranger would be refused its deal, or it is an open challenge's."""
        try:
            if challenge := await self._store.challenges.made_from(record.race):
                await self._challenges.check_access(challenge, "")
            return await self._locks.check_access(record, "", "help")
        except Refusal as refusal:
            if refusal.code != Code.LOCKED:
                raise
            return True

    def _anonymised(self, found: Finished) -> Finished:
        """Changes each id in a way that holds throughout this export, and no other."""
        record, steps = found[0], {}
        for one in record.finishers:
            run = found.steps[one.player]
            if one.house_name is None:
                own = one.player.removeprefix(GHOST_PREFIX)
                one.player = one.player.replace(own, self._alias(own, codes.ID_LENGTH))
            one.ratings, steps[one.player] = None, run
        record.race = self._alias(record.race, codes.RACE_ID_LENGTH)
        record.started_at -= record.started_at % days.DAY_MS
        return Finished(record, steps)

    def _alias(self, name: str, length: int) -> str:
        return hmac.new(self._salt, name.encode(), "sha256").hexdigest()[:length]
