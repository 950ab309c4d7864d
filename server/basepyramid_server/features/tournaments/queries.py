"""Answers requests for standings and lists of tournaments."""

from basepyramid_protocol import Code, Refusal, codes, events, requests, t
from basepyramid_server.features.careers.profile import SHOWING_PROFILE
from basepyramid_server.features.clubs.store import ClubStore
from basepyramid_server.features.tournaments.round_store import RoundStore
from basepyramid_server.features.tournaments.rules.standings import Row, shown_names
from basepyramid_server.features.tournaments.rules.state import Tournament
from basepyramid_server.features.tournaments.store import TournamentSnapshot, TournamentStore
from basepyramid_server.features.tournaments.updates import MAX_A_CLUB, TournamentUpdater
from basepyramid_server.net.dispatch import Requester
from basepyramid_server.net.rate_limits import AddressLimits
from basepyramid_server.race.room import Room
from basepyramid_server.rooms.store import RoomStore
from basepyramid_server.runtime.services import Service

MAX_PUBLIC, MAX_OWN = 20, 10
READS_A_LOOKUP = 8
# Standings with this many scores or fewer are brought up to date for whoever asks.
FEW_SCORES = 400
IN_A_PROFILE = 10


class TournamentQueries(Service):
    async def standings(
        self, asked: requests.Standings, me: str, *, with_own_ids: bool = False
    ) -> events.Standings:
        """`with_own_ids` gives no aliases, and is for the operator."""
        tournaments = self._services[TournamentStore]
        page = range(asked.offset, asked.offset + asked.limit)
        stored = await tournaments.find(asked.tournament, me, page)
        tournament = stored.tournament
        is_small = stored.entrants * tournament.terms.rounds <= FEW_SCORES
        if stored.changes != tournament.tabled_changes and is_small:
            await self._services[TournamentUpdater].change(tournament.code, lambda stored: None)
            stored = await tournaments.load(tournament.code, me, page)
        shown = await self.shown(stored, codes.tidy_code(asked.tournament), asked.offset)
        if not with_own_ids:
            shown = tournament.naming.for_reader(shown, me)
        if me == tournament.organiser and (barred := stored.tournament.barred):
            names = await self._services.players.names(barred)
            shown.barred = tuple(events.Member(player, names[player]) for player in barred)
        return shown

    async def entered(self, me: str, address: AddressLimits) -> list[TournamentSnapshot]:
        """Gives the soonest of the unfinished tournaments that a player is in."""
        own = await self._services[TournamentStore].unfinished_of(me)
        address.spend_here("lookups", len(own) // READS_A_LOOKUP)
        return [one for one in own if one.entered][:MAX_OWN]

    async def past(self, club: str, me: str, address: AddressLimits) -> events.Tournaments:
        """Gives a member the latest tournaments that their club has held."""
        await self._services[ClubStore].as_member(club, me)
        tournaments = self._services[TournamentStore]
        held = await tournaments.load_each(await tournaments.past(club), me)
        address.spend_here("lookups", len(held) // READS_A_LOOKUP)
        return events.Tournaments([one.described() for one in held])

    async def listed(
        self, me: str, address: AddressLimits, *, public: bool = True
    ) -> events.Tournaments:
        tournaments = self._services[TournamentStore]
        own = await tournaments.unfinished_of(me) if me else []
        of_clubs = []
        for club in await self._services[ClubStore].of(me) if me else ():
            of_clubs += await tournaments.listed(MAX_A_CLUB, club.id)
        others = await tournaments.listed(MAX_PUBLIC) if public else []
        known = {one.tournament.code for one in own}
        rest = [code for code in dict.fromkeys([*of_clubs, *others]) if code not in known]
        address.spend_here("lookups", (len(own) + len(rest)) // READS_A_LOOKUP)
        listed = []
        for stored in own + await tournaments.load_each(rest, me):
            tournament, code = stored.tournament, stored.tournament.code
            is_mine = stored.entered or tournament.organiser == me or code in of_clubs
            is_open = tournament.terms.public and not tournament.locked
            if not tournament.is_over and (is_mine or is_open):
                listed.append(stored.described())
        return events.Tournaments(listed)

    async def leading_heat(self, tournament: Tournament) -> Room:
        """Gives the room of the best-placed player who is still racing, or refuses."""
        services, code = self._services, tournament.code
        if not (heats := await services[RoundStore].heats(code) if tournament.is_together else []):
            raise Refusal(Code.WRONG_STATE, t("No round is being played together just now."))
        scores = await services[RoundStore].exchange_field(code, {})
        heat_of = {player: heat for heat in heats for player in heat.players if player in scores}
        racing = [player for player in heat_of if scores[player].playing] or list(heat_of)
        # Those who are level, as all are at first, go by the standings.
        best = min((scores[player] for player in racing), default=None)
        level = [player for player in racing if scores[player] == best]
        order = await services[TournamentStore].indexes(code, level) if level else {}
        heat = heat_of[min(order, key=order.__getitem__)] if order else heats[0]
        room = (await services[RoomStore].load(heat.code)).room
        if room is None or room.state == "waiting":
            raise Refusal(Code.WRONG_STATE, t("The round is only just being dealt. Try again."))
        return room

    async def shown(self, stored: TournamentSnapshot, code: str, offset: int) -> events.Standings:
        tournament, own = stored.tournament, stored.own_row
        rows = [*stored.rows, *stored.round_leaders, *([own] if own else [])]
        naming = tournament.naming
        names = shown_names(naming, await self._services.players.names(row.player for row in rows))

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


@SHOWING_PROFILE.add
async def _add_places(caller: Requester, asked: requests.Profile, profile: events.Profile) -> None:
    """Others see only the public ones in which this player goes by their own name."""
    tournaments, player = caller.services[TournamentStore], profile.player
    latest = (await tournaments.codes_of(player))[:IN_A_PROFILE]
    for stored in await tournaments.load_each(latest, player):
        tournament, row = stored.tournament, stored.own_row
        is_theirs = stored.entered or tournament.organiser == player
        is_public = tournament.terms.public and not tournament.naming.hides(player)
        if is_theirs and (is_public or player == caller.player):
            place = row.place if row and any(row.rounds) else None
            facts = tournament.terms.name, tournament.stage, stored.entrants, place
            profile.tournaments += (events.TournamentPlace(tournament.code, *facts),)
