"""Answers requests for standings, lists of tournaments, and the log of results."""

from contextlib import suppress

from basepyramid_protocol import codes, events, requests
from basepyramid_server.node.net.rate_limits import AddressLimits
from basepyramid_server.node.tournaments.updates import MAX_A_CLUB, TournamentUpdater
from basepyramid_server.race.record import Record
from basepyramid_server.store.encoding import Unreadable
from basepyramid_server.store.store import Store
from basepyramid_server.store.tournaments import NoSuchTournament, TournamentSnapshot
from basepyramid_server.tournament import messages

MAX_PUBLIC, MAX_OWN, LOGGED_PLACES = 20, 10, 10
READS_A_LOOKUP = 8
# Standings with this many scores or fewer are brought up to date for whoever asks.
FEW_SCORES = 400


class TournamentQueries:
    def __init__(self, store: Store, updater: TournamentUpdater) -> None:
        self._store, self._updater = store, updater

    async def standings(self, asked: requests.Standings, me: str) -> events.Standings:
        tournaments, page = self._store.tournaments, range(asked.offset, asked.offset + asked.limit)
        stored = await tournaments.find(asked.tournament, me, page)
        tournament = stored.tournament
        if (
            stored.changes != tournament.tabled_changes
            and stored.entrants * tournament.terms.rounds <= FEW_SCORES
        ):
            await self._updater.change(tournament.code, lambda stored: None)
            stored = await tournaments.load(tournament.code, me, page)
        return await self._shown(stored, codes.tidy_code(asked.tournament), asked.offset)

    async def listed(self, me: str, address: AddressLimits) -> events.Tournaments:
        tournaments = self._store.tournaments
        found = (await tournaments.codes_of(me))[:MAX_OWN] if me else []
        for club in await self._store.clubs.of(me) if me else ():
            found += await tournaments.listed(MAX_A_CLUB, club.id)
        others = set(found)
        found += await tournaments.listed(MAX_PUBLIC)
        address.spend_here("lookups", len(found) // READS_A_LOOKUP)
        listed = []
        for stored in await tournaments.load_each(dict.fromkeys(found), me):
            tournament = stored.tournament
            is_open_to_me = (
                stored.entered
                or tournament.organiser == me
                or tournament.terms.public
                or tournament.terms.club
            )
            if (
                tournament.stage != "finished"
                and is_open_to_me
                and (tournament.code in others or not tournament.locked)
            ):
                listed.append(
                    messages.describe(
                        tournament, stored.entrants, tournament.code, entered=stored.entered
                    )
                )
        return events.Tournaments(listed)

    async def results(self, asked: requests.Feed) -> events.Feed:
        found, items = await self._store.result_log.read(asked.after, asked.limit), []
        records = [result for _, result in found if isinstance(result, Record)]
        names = await self._store.players.names(one.player for r in records for one in r.finishers)
        for cursor, result in found:
            if isinstance(result, Record):
                facts = result.race, result.variant, result.started_at, len(result.finishers)
                items.append(
                    events.FeedItem(cursor, "race", *facts, None, result.standings(names), [])
                )
            elif result:
                with suppress(NoSuchTournament, Unreadable):
                    items.append(await self._logged_tournament(cursor, result))
        return events.Feed(items, found[-1][0] if found else asked.after or 0)

    async def _logged_tournament(self, cursor: int, code: str) -> events.FeedItem:
        stored = await self._store.tournaments.load(code, "", range(LOGGED_PLACES))
        tournament, entries = stored.tournament, (await self._shown(stored, code, 0)).entries
        facts = (
            code,
            tournament.terms.variant,
            tournament.starts_at or 0,
            stored.total,
            tournament.terms.name,
        )
        return events.FeedItem(cursor, "tournament", *facts, [], entries)

    async def _shown(self, stored: TournamentSnapshot, code: str, offset: int) -> events.Standings:
        tournament, own = stored.tournament, stored.own_row
        rows = [*stored.rows, *stored.round_leaders, *([own] if own else [])]
        names = await self._store.players.names(row.player for row in rows)
        return events.Standings(
            tournament=code,
            total=stored.total,
            entries=[row.shown(tournament, names) for row in stored.rows],
            me=own.shown(tournament, names) if own else None,
            offset=offset,
            round_leaders=tuple(row.shown(tournament, names) for row in stored.round_leaders),
            version=tournament.standings_version,
        )
