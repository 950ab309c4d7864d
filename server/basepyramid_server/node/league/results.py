"""Counts finished races into careers and leaderboards.

A finish leaves its race due until this has run to the end. Every step can be repeated, so any node
can take over from one that died part of the way through, and two can run at once.
"""

import logging
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress

from basepyramid_protocol.days import DAY_MS, week_of
from basepyramid_server.node.league.challenge_results import ChallengeResults
from basepyramid_server.race.record import Record
from basepyramid_server.race.room import Room, Round
from basepyramid_server.store import keys
from basepyramid_server.store.leaderboards import sort_keys_of
from basepyramid_server.store.store import Store
from basepyramid_server.store.tournaments import NoSuchTournament
from basepyramid_server.tournament.state import RoundRun

log = logging.getLogger(__name__)


class ResultRecorder:
    def __init__(
        self,
        store: Store,
        replay_days: float,
        on_counted: Callable[[], None] = lambda: None,
        tell: Callable[[Record], Awaitable[None]] | None = None,
    ) -> None:
        self._store, self._on_counted, self._tell = store, on_counted, tell
        self._keep_ms = max(1, round(replay_days * DAY_MS))
        self._challenges = ChallengeResults(store, self._keep_ms)

    async def record(self, shard: int, race: str) -> None:
        """Counts a race, if it has finished and has not yet been counted."""
        store = self._store
        if not (found := await store.races.uncounted(shard, race)):
            return
        read_at, record = found
        if record.heat_of:  # first, as a whole tournament may be waiting for it
            await self._score_heat(record, record.heat_of)
        if record.attempt_at_challenge and not await self._challenges.enter(shard, record, read_at):
            return
        day = record.attempt_day
        people = [one for one in record.finishers if one.is_person]
        for one in people:
            exists = await store.careers.count(record, one, read_at, shard)
            if day or one.ratings:
                await self.update_tables(one.player, [day] if day else [])
            if day:
                ledger = store.daily.ledger(day, make_up=one.unfair == "made_up")
                await ledger.end(one.player, race, played=exists)
        if record.public and any(one.ms for one in record.finishers):
            await store.races.feature(record)
        if record.public:
            await store.result_log.add_race(shard, race)
        if self._tell:
            await self._tell(record)
        if await store.races.close(shard, race, self._keep_ms):
            self._on_counted()
            facts = {"kind": record.kind, "players": [one.player for one in people]}
            log.info("Counted a race.", extra=facts | {"interrupted": record.interrupted})
        await store.careers.release_marks(race, [one.player for one in people])

    async def _score_heat(self, record: Record, of: Round) -> None:
        with suppress(NoSuchTournament):
            terms = (await self._store.tournaments.load(of.tournament)).tournament.terms
            runs = {}
            for one in record.finishers:
                unranked = None if one.unfair == "bot" and terms.rank_bots else one.unfair
                runs[one.player] = RoundRun(record.race, one.left, one.ms, unranked)
            await self._store.rounds.score(of, record.race, runs)

    async def refresh_ratings(self, room: Room) -> None:
        """Puts each player's present rating in their seat, as a rated race is about to finish.

        A player can begin one match while another still runs, so the rating that they sat down
        with may be out of date. Any race of theirs that finished just before is counted first.
        """
        careers, this = self._store.careers, (keys.shard_of(room.code), room.race.id)
        for seat in room.seats:
            if (earlier := await careers.swap_last_rated(seat.player, *this)) and earlier != this:
                await self.record(*earlier)
            seat.rating = await careers.rating(seat.player) or seat.rating

    async def update_tables(self, player: str, days: Sequence[str]) -> None:
        """Copies a player's career to the ladder and to these days' leaderboards.

        It repeats until the career is found unchanged afterwards, so that a slow write never
        stands.
        """
        written, load = None, self._store.careers.load
        weeks = list({other for day in days for other in week_of(day)})
        while (sort_keys := sort_keys_of(await load(player, weeks), days)) != written:
            await self._store.leaderboards.write(player, sort_keys)
            written = sort_keys
