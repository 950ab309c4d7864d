"""Answers requests for standings, lists of tournaments, and the log of results."""

from contextlib import suppress
from itertools import takewhile

from basepyramid_protocol import Code, Refusal, codes, events, requests
from basepyramid_protocol.sentences import t
from basepyramid_server.node.league.race_names import names_in
from basepyramid_server.node.net.rate_limits import AddressLimits
from basepyramid_server.node.tournaments.updates import MAX_A_CLUB, TournamentUpdater
from basepyramid_server.race.record import Record
from basepyramid_server.race.room import Room
from basepyramid_server.store.encoding import Unreadable
from basepyramid_server.store.store import Store
from basepyramid_server.store.tournaments import NoSuchTournament, TournamentSnapshot
from basepyramid_server.tournament import messages
from basepyramid_server.tournament.standings import Row, shown_names
from basepyramid_server.tournament.state import Tournament

MAX_PUBLIC, MAX_OWN, LOGGED_PLACES = 20, 10, 10
READS_A_LOOKUP = 8
# Standings with this many scores or fewer are brought up to date for whoever asks.
FEW_SCORES = 400


class TournamentQueries:
    def __init__(self, store: Store, updater: TournamentUpdater) -> None:
        self._store, self._updater = store, updater

    async def standings(
        self, asked: requests.Standings, me: str, *, with_own_ids: bool = False
    ) -> events.Standings:
        """`with_own_ids` gives no aliases, and is for the operator."""
        tournaments, page = self._store.tournaments, range(asked.offset, asked.offset + asked.limit)
        stored = await tournaments.find(asked.tournament, me, page)
        tournament = stored.tournament
        is_small = stored.entrants * tournament.terms.rounds <= FEW_SCORES
        if stored.changes != tournament.tabled_changes and is_small:
            await self._updater.change(tournament.code, lambda stored: None)
            stored = await tournaments.load(tournament.code, me, page)
        shown = await self._shown(stored, codes.tidy_code(asked.tournament), asked.offset)
        if not with_own_ids:
            shown = tournament.naming.for_reader(shown, me)
        if me == tournament.organiser and (barred := stored.tournament.barred):
            names = await self._store.players.names(barred)
            shown.barred = tuple(events.Member(player, names[player]) for player in barred)
        return shown

    async def entered(self, me: str, address: AddressLimits) -> list[TournamentSnapshot]:
        """Gives the unfinished tournaments that a player is in, of the latest that they entered."""
        found = (await self._store.tournaments.codes_of(me))[:MAX_OWN]
        address.spend_here("lookups", len(found) // READS_A_LOOKUP)
        own = await self._store.tournaments.load_each(found, me)
        return [one for one in own if one.entered and one.tournament.stage != "finished"]

    async def listed(
        self, me: str, address: AddressLimits, *, public: bool = True
    ) -> events.Tournaments:
        tournaments = self._store.tournaments
        own = (await tournaments.codes_of(me))[:MAX_OWN] if me else []
        of_clubs = []
        for club in await self._store.clubs.of(me) if me else ():
            of_clubs += await tournaments.listed(MAX_A_CLUB, club.id)
        others = await tournaments.listed(MAX_PUBLIC) if public else []
        found = dict.fromkeys([*own, *of_clubs, *others])
        address.spend_here("lookups", len(found) // READS_A_LOOKUP)
        listed = []
        for stored in await tournaments.load_each(found, me):
            tournament, code = stored.tournament, stored.tournament.code
            is_mine = stored.entered or tournament.organiser == me or code in of_clubs
            is_open = tournament.terms.public and not tournament.locked
            if not tournament.is_over and (is_mine or is_open):
                reader = messages.Reader(code, stored.entered)
                listed.append(messages.describe(tournament, stored.entrants, reader))
        return events.Tournaments(listed)

    async def leading_heat(self, tournament: Tournament) -> Room:
        """Gives the room of the best-placed player who is still racing, or refuses."""
        store, code = self._store, tournament.code
        if not (heats := await store.rounds.heats(code) if tournament.is_together else []):
            raise Refusal(Code.WRONG_STATE, t("No round is being played together just now."))
        scores = await store.rounds.exchange_field(code, {})
        heat_of = {player: heat for heat in heats for player in heat.players if player in scores}
        racing = [player for player in heat_of if scores[player].playing] or list(heat_of)
        # Those who are level, as all are at first, go by the standings.
        best = min((scores[player] for player in racing), default=None)
        level = [player for player in racing if scores[player] == best]
        order = await store.tournaments.indexes(code, level) if level else {}
        heat = heat_of[min(order, key=order.__getitem__)] if order else heats[0]
        room = (await store.rooms.load(heat.code)).room
        if room is None or room.state == "waiting":
            raise Refusal(Code.WRONG_STATE, t("The round is only just being dealt. Try again."))
        return room

    async def results(self, asked: requests.Feed) -> events.Feed:
        found, items = await self._store.result_log.read(asked.after, asked.limit), []
        now = self._store.database.now()
        # A delayed race holds back those after it, or a reader's cursor would pass it.
        found = list(takewhile(lambda one: _shown_at(one[1]) <= now, found))
        names = await names_in(self._store, [one for _, one in found if isinstance(one, Record)])
        for cursor, result in found:
            if isinstance(result, Record):
                facts = result.race, result.variant, result.started_at, len(result.finishers)
                item = events.FeedItem(cursor, "race", *facts, None, result.standings(names), [])
                items.append(result.naming.for_reader(item, ""))
            elif result:
                with suppress(NoSuchTournament, Unreadable):
                    items.append(await self._logged_tournament(cursor, result))
        return events.Feed(items, found[-1][0] if found else asked.after or 0)

    async def _logged_tournament(self, cursor: int, code: str) -> events.FeedItem:
        stored = await self._store.tournaments.load(code, "", range(LOGGED_PLACES))
        terms, entries = stored.tournament.terms, (await self._shown(stored, code, 0)).entries
        facts = terms.variant, stored.tournament.starts_at or 0, stored.total, terms.name
        item = events.FeedItem(cursor, "tournament", code, *facts, [], entries)
        return stored.tournament.naming.for_reader(item, "")

    async def _shown(self, stored: TournamentSnapshot, code: str, offset: int) -> events.Standings:
        tournament, own = stored.tournament, stored.own_row
        rows = [*stored.rows, *stored.round_leaders, *([own] if own else [])]
        naming = tournament.naming
        names = shown_names(naming, await self._store.players.names(row.player for row in rows))

        def shown(row: Row) -> events.Placing:
            name, has_twin_here = names[row.player]
            return row.shown(naming, name, twin=row.twin or has_twin_here)

        return events.Standings(
            tournament=code,
            total=stored.total,
            entries=list(map(shown, stored.rows)),
            me=shown(own) if own else None,
            offset=offset,
            round_leaders=tuple(map(shown, stored.round_leaders)),
            version=tournament.standings_version,
        )


def _shown_at(result: Record | str | None) -> int:
    return result.shown_at if isinstance(result, Record) else 0
