"""Makes and changes tournaments: reads one, applies its rules, and writes it if nobody else has."""

import asyncio
import logging
from collections.abc import Callable, Generator
from contextlib import suppress
from typing import TypeVar, cast
from weakref import WeakValueDictionary

from basepyramid_protocol import Code, Refusal, codes, requests, t
from basepyramid_server.features.clubs.store import ClubStore, NoSuchClub
from basepyramid_server.features.tournaments import recurrence
from basepyramid_server.features.tournaments.entrant_store import EntrantStore
from basepyramid_server.features.tournaments.heats import Heats
from basepyramid_server.features.tournaments.news import tell_everyone
from basepyramid_server.features.tournaments.round_store import RoundStore
from basepyramid_server.features.tournaments.rules import news, organising, rounds, standings
from basepyramid_server.features.tournaments.rules.state import Tournament
from basepyramid_server.features.tournaments.store import (
    NoSuchTournament,
    TournamentSnapshot,
    TournamentStore,
    tournament_key,
)
from basepyramid_server.race.names.naming import new_name_key
from basepyramid_server.rooms.updates import MAX_ATTEMPTS, RoomUpdater
from basepyramid_server.runtime.services import Hook, Services, deadline
from basepyramid_server.store import keys
from basepyramid_server.store.database import Unavailable
from basepyramid_server.store.deadlines import Deadline
from basepyramid_server.store.deals import Pool

MAX_A_CLUB = 5  # that are unfinished
MOST_EMPTY_IN_A_ROW = 5  # after which a club's stops repeating
LATEST_START_MS = 3_600_000  # the next of a series is still held if it is at most this late
# Working out the standings takes longer with more entrants, so it is done less often.
TABLE_GAP_MS, TABLE_GAP_AN_ENTRANT_MS = 500, 2

# It runs again if a node dies before all that follows a finish has been done.
TOURNAMENT_FINISHED: Hook[[Services, Tournament], None] = Hook()

log = logging.getLogger(__name__)
T = TypeVar("T")


class TournamentUpdater:
    def __init__(self, services: Services) -> None:
        self._services, self._store = services, services[TournamentStore]
        self._keep_ms = max(60_000, services.settings.replay_ms)
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def create(self, asked: requests.CreateTournament, organiser: str | None) -> Tournament:
        for _ in range(MAX_ATTEMPTS):
            if made := await self.create_once(await self.draft(asked, organiser)):
                return made
        raise Unavailable

    async def draft(self, asked: requests.CreateTournament, organiser: str | None) -> Tournament:
        """Builds a tournament without storing it, or refuses one that may not be made."""
        now = await self._services.database.time()
        tournament = organising.new_tournament(asked, organiser, _new_codes(), now)
        recurrence.check(tournament.terms)
        if asked.club is not None:
            await self._check_club(tournament)
            if len(await self._store.listed(MAX_A_CLUB, asked.club)) >= MAX_A_CLUB:
                why = t("A club can have {most} unfinished tournaments.", most=MAX_A_CLUB)
                raise Refusal(Code.LIMIT_REACHED, why)
        return tournament

    async def create_once(self, draft: Tournament) -> Tournament | None:
        """Stores a draft, unless that has been done. Gives None if a code is another's."""
        await self._store_new(draft, draft.created_at)
        return await self.finish_creating(draft.code, draft.watch_code)

    async def finish_creating(self, code: str, watch_code: str) -> Tournament | None:
        """Lists the tournament that has both these codes, and gives it, if it has been stored."""
        for stored in await self._store.load_each([code]):
            if stored.tournament.watch_code == watch_code:
                if stored.tournament.stage != "finished":
                    await self._announce(stored.tournament)
                return stored.tournament
        return None

    async def change(
        self, code: str, action: Callable[[TournamentSnapshot], None] | None = None
    ) -> TournamentSnapshot:
        """Applies `action`, which may run more than once, and then what is due.

        After an action, the standings take in every change so far.
        """
        async with self._locks.setdefault(code, asyncio.Lock()):
            has_chased = False
            for _ in range(MAX_ATTEMPTS):
                stored = await self._store.load(code)
                tournament = stored.tournament
                if stored.running and not has_chased:
                    has_chased = True
                    if await self._services[Heats].chase(tournament, stored.now):
                        continue
                if action:
                    action(stored)
                if await self._advance(stored, is_urgent=action is not None):
                    return stored
        raise Unavailable

    async def _advance(self, stored: TournamentSnapshot, *, is_urgent: bool) -> bool:
        tournament, now, services = stored.tournament, stored.now, self._services
        await tell_everyone(services, tournament, now)
        if tournament.finished_at and not tournament.is_filed:
            await self._file(tournament, stored.entrants, now)
        before = tournament.stage, tournament.rounds_done
        is_undealt = await self._is_undealt(stored)
        rounds.close_if_due(tournament, now, stored.running, stored.entrants, is_undealt=is_undealt)
        has_closed = (tournament.stage, tournament.rounds_done) != before
        pool = Pool(tournament.terms.variant, tournament.terms.grade)
        for _ in range(rounds.seeds_needed(tournament, now)):
            if deal := await services.deals.take(pool):
                tournament.seeds = [*tournament.seeds, deal.seed]
        rounds.open_if_due(tournament, now)

        is_undealt &= not has_closed
        due, rows = rounds.next_due(tournament, now, stored.running, is_undealt=is_undealt), None
        due = min(filter(None, (due, news.next_change(tournament, now))), default=None)
        table_due = tournament.tabled_at + TABLE_GAP_MS + TABLE_GAP_AN_ENTRANT_MS * stored.entrants
        is_stale = stored.changes != tournament.tabled_changes
        if has_closed or (is_stale and (is_urgent or now >= table_due)):
            rows = await self._rows(tournament)
            tournament.tabled_changes, tournament.tabled_at = stored.changes, now
            tournament.standings_version += 1
        elif is_stale:
            due = min(due or table_due, table_due)
        kept_until = (tournament.finished_at or 0) + self._keep_ms
        keep_ms = max(1, kept_until - now) if tournament.is_filed else None
        if not await self._store.save(
            stored, due, rows=rows, counts_on_heats=has_closed, keep_ms=keep_ms
        ):
            return False
        deadline = Deadline("tournament", keys.shard_of(tournament.code), tournament.code)
        wait_ms = None if due is None else due - services.database.now()
        services[RoomUpdater].alarms.set(deadline, wait_ms)
        return True

    async def _is_undealt(self, stored: TournamentSnapshot) -> bool:
        tournament = stored.tournament
        if tournament.round_opened_at is None or stored.running or not stored.entrants:
            return False
        attempts = tournament_key(tournament.code, f"round:{tournament.round}")
        return not await self._services.database.call("EXISTS", attempts)

    async def _rows(self, tournament: Tournament) -> list[standings.Row]:
        services = self._services
        counted = tournament.rounds_done if tournament.is_together else tournament.terms.rounds
        # One at a time, so that other work comes between.
        runs = [await services[RoundStore].of_round(tournament.code, n + 1) for n in range(counted)]
        entrants = await services[EntrantStore].in_order(tournament.code)
        rows = await in_turns(standings.ranking(tournament, entrants, runs))
        names = standings.shown_names(tournament.naming, await services.players.names(entrants))
        for row in rows:
            row.twin = names[row.player][1]
        await asyncio.sleep(0)
        tournament.round_sizes = standings.round_sizes(rows)
        await asyncio.sleep(0)  # before they are packed
        return rows

    async def _file(self, tournament: Tournament, entrants: int, now: int) -> None:
        """Does what follows a finish. Each step can be repeated."""
        await TOURNAMENT_FINISHED.run(self._services, tournament)
        empty_in_a_row = 0 if entrants else tournament.empty_in_a_row + 1
        is_wanted = tournament.organiser is None or empty_in_a_row < MOST_EMPTY_IN_A_ROW
        if tournament.terms.repeat and tournament.next_codes and is_wanted:
            after = max(tournament.planned_at, now - LATEST_START_MS)
            starts_at = recurrence.next_start(tournament.terms, after)
            following = Tournament(
                *tournament.next_codes, tournament.organiser, tournament.terms, now, starts_at
            )
            following.barred, following.hidden = tournament.barred, tournament.hidden
            following.empty_in_a_row, following.previous = empty_in_a_row, tournament.code
            with suppress(NoSuchClub, NotOwner):
                await self._check_club(following)
                await self._store_new(following, now)
                await self._announce(following)
        if tournament.previous:  # which led to this one
            await self._services[EntrantStore].note(tournament.previous, "")
        await self._store.retire(tournament, self._keep_ms)
        tournament.is_filed = True
        log.info("A tournament finished.", extra={"entrants": entrants, "rounds": tournament.round})

    async def _store_new(self, tournament: Tournament, now: int) -> None:
        """Stores a tournament, unless one of its codes is in use."""
        tournament.planned_at = tournament.starts_at or 0
        tournament.name_key = new_name_key() if tournament.terms.generated_names else ""
        tournament.next_codes = _new_codes() if tournament.terms.repeat else None
        if await self._store.claim_watch_code(tournament):
            due = rounds.next_due(tournament, now, 0)
            due = min(filter(None, (due, news.next_change(tournament, now))), default=None)
            await self._store.save(TournamentSnapshot(tournament, now), due, rows=[])

    async def _announce(self, tournament: Tournament) -> None:
        await self._store.add_to_list(tournament)
        if tournament.organiser:
            await self._store.remember(tournament.organiser, tournament.code)

    async def _check_club(self, tournament: Tournament) -> None:
        if (club := tournament.terms.club) is not None:
            organiser = tournament.organiser or ""
            if (await self._services[ClubStore].as_member(club, organiser)).members[0] != organiser:
                raise NotOwner


class NotOwner(Refusal):
    def __init__(self) -> None:
        super().__init__(Code.NOT_HOST, t("Only a club's owner can hold its tournaments."))


def _new_codes() -> tuple[str, str]:
    code, watch_code = map(codes.new_code, codes.TOURNAMENT_CODE_LENGTHS)
    return code, watch_code


@deadline("tournament")
async def _attend_to(services: Services, due: Deadline) -> None:
    with suppress(NoSuchTournament):
        await services[TournamentUpdater].change(due.name)


async def in_turns(steps: Generator[None, None, T]) -> T:
    """Runs long work a step in each turn of the loop, so that moves are answered meanwhile."""
    while True:
        try:
            next(steps)
        except StopIteration as end:
            return cast(T, end.value)
        await asyncio.sleep(0)
