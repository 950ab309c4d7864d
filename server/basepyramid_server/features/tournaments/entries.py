"""Enters players in tournaments, takes them out, and does what an organiser does to one of them."""

from contextlib import suppress

from basepyramid_protocol import Code, Refusal, bad_input, codes, requests, t
from basepyramid_server.features.clubs.handlers import MEMBERSHIP_CHANGED
from basepyramid_server.features.tournaments.entrant_store import EntrantStore
from basepyramid_server.features.tournaments.heats import Heats
from basepyramid_server.features.tournaments.news import tell_entrant, tell_of_removal
from basepyramid_server.features.tournaments.round_store import RoundStore
from basepyramid_server.features.tournaments.rules import entrants, organising
from basepyramid_server.features.tournaments.rules.state import Tournament
from basepyramid_server.features.tournaments.store import (
    NoSuchTournament,
    TournamentSnapshot,
    TournamentStore,
)
from basepyramid_server.features.tournaments.updates import MAX_A_CLUB, TournamentUpdater
from basepyramid_server.race.room import Round
from basepyramid_server.rooms.renames import NAME_HIDDEN
from basepyramid_server.runtime.player_parts import DELETING, STAKES, Stake
from basepyramid_server.runtime.services import Service, Services


class Entries(Service):
    async def enter(self, stored: TournamentSnapshot, player: str, device: str) -> None:
        """Enters a player, or brings them back, and has this window dealt their rounds first."""
        services, tournament = self._services, stored.tournament
        part = await services[EntrantStore].part(tournament, player)
        if refusal := entrants.refusal_to_enter(tournament, stored.entrants, player, part):
            raise refusal
        await services[TournamentStore].remember(player, tournament.code)
        await services[EntrantStore].enter(tournament.code, player, device)
        if not part.is_entrant:  # they may have been barred, or have left its club, meanwhile
            tournament = (await services[TournamentStore].load(tournament.code)).tournament
            is_member = (await services[EntrantStore].part(tournament, player)).is_member
            if player in tournament.barred or not is_member:
                await services[EntrantStore].remove(tournament.code, player)
        await tell_entrant(services, tournament, player)

    async def judge(self, tournament: Tournament, asked: requests.ManageTournament) -> None:
        """Does one of the organiser's actions on a player."""
        services, code, action = self._services, tournament.code, asked.action
        player = await self._entrant_meant(tournament, asked.player or "")
        if action == "strike" and not (
            asked.round and await services[RoundStore].strike(Round(code, asked.round), player)
        ):
            raise bad_input(t("Name a round in which that entrant has a score."))

        def judge(stored: TournamentSnapshot) -> None:
            organising.judge(stored.tournament, action, player)

        tournament = (await self._services[TournamentUpdater].change(code, judge)).tournament
        if is_out := action in ("remove", "bar"):  # after the bar, or they could enter in between
            await services[EntrantStore].remove(code, player, by_organiser=True)
            await tell_of_removal(services, tournament, player)
            await self._services[TournamentUpdater].change(code, lambda stored: None)
        await self._services[Heats].update_last_heat(tournament, player, is_out=is_out)
        if action in ("hide_name", "bar"):
            for run in (await services[RoundStore].of_player(tournament, player)).values():
                await NAME_HIDDEN.run(services, run.race, player)
            await services.players.announce_hiding(player, code)
        # The next in its series was made at its finish, with the lists as they then were.
        if action not in ("remove", "strike") and (
            upcoming := await services[TournamentStore].upcoming(tournament)
        ):
            with suppress(NoSuchTournament):
                await self._services[TournamentUpdater].change(upcoming.code, judge)
                if action == "bar" and not upcoming.is_over:
                    await services[EntrantStore].remove(upcoming.code, player)

    async def _entrant_meant(self, tournament: Tournament, shown: str) -> str:
        """Gives the player with this id or alias. It refuses one who is not, and was not, in it."""
        player = shown
        if tournament.terms.generated_names and shown not in tournament.barred:
            entrants = await self._services[EntrantStore].in_order(tournament.code)
            player = tournament.naming.player_meant(shown, entrants, tournament.organiser or "")
        if codes.is_id(player):
            part = await self._services[EntrantStore].part(tournament, player)
            if part.is_entrant or part.out or player in tournament.barred:
                return player
        raise Refusal(Code.NO_SUCH_PLAYER, t("Name an entrant of this tournament."))


@MEMBERSHIP_CHANGED.add
async def _follow_club(services: Services, club: str, player: str) -> None:
    """Follows a player's joining or leaving a club into its unfinished tournaments."""
    listed = await services[TournamentStore].listed(MAX_A_CLUB + 1, club)  # one may be ending
    for stored in await services[TournamentStore].load_each(listed):
        tournament = stored.tournament
        part = await services[EntrantStore].part(tournament, player)
        if part.is_entrant and not part.is_member and tournament.stage != "finished":
            await services[EntrantStore].remove(tournament.code, player)
            await tell_of_removal(services, tournament, player)
            await services[Heats].update_last_heat(tournament, player, is_out=True)
        else:
            await services[EntrantStore].note(tournament.code, player)


@DELETING.add
async def _leave_all(services: Services, player: str) -> None:
    tournaments = services[TournamentStore]
    for stored in await tournaments.load_each(await tournaments.codes_of(player), player):
        if stored.entered and stored.tournament.stage != "finished":
            await services[EntrantStore].remove(stored.tournament.code, player)
        if stored.tournament.organiser == player:
            await tournaments.lose_organiser(stored.tournament.code)


@STAKES.add
async def _stakes(services: Services, player: str) -> list[Stake]:
    tournaments = services[TournamentStore]
    count = len(await tournaments.load_each((await tournaments.codes_of(player))[:10], player))
    return [Stake(40, t("{count} tournament", "{count} tournaments", count=count))] if count else []
