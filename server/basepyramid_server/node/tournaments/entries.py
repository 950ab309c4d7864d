"""Enters players in tournaments, takes them out, and does what an organiser does to one of them."""

from contextlib import suppress

from basepyramid_protocol import Code, Refusal, codes, requests
from basepyramid_protocol.errors import bad_input
from basepyramid_protocol.sentences import t
from basepyramid_server.node.tournaments.heats import Heats
from basepyramid_server.node.tournaments.updates import MAX_A_CLUB, TournamentUpdater
from basepyramid_server.race.room import Round
from basepyramid_server.store.store import Store
from basepyramid_server.store.tournaments import NoSuchTournament, TournamentSnapshot
from basepyramid_server.tournament import entrants, organising
from basepyramid_server.tournament.state import Tournament


class Entries:
    def __init__(self, store: Store, updater: TournamentUpdater, heats: Heats) -> None:
        self._store, self._updater, self._heats = store, updater, heats

    async def enter(self, stored: TournamentSnapshot, player: str, device: str) -> None:
        """Enters a player, or brings them back, and has this window dealt their rounds first."""
        store, tournament = self._store, stored.tournament
        part = await store.entrants.part(tournament, player)
        if refusal := entrants.refusal_to_enter(tournament, stored.entrants, player, part):
            raise refusal
        await store.tournaments.remember(player, tournament.code)
        await store.entrants.enter(tournament.code, player, device)
        if not part.is_entrant:  # they may have been barred, or have left its club, meanwhile
            tournament = (await store.tournaments.load(tournament.code)).tournament
            is_member = (await store.entrants.part(tournament, player)).is_member
            if player in tournament.barred or not is_member:
                await store.entrants.remove(tournament.code, player)

    async def leave(self, tournament: Tournament, player: str) -> None:
        """Has a player dealt no more. With no round played, they are no longer an entrant."""
        if tournament.is_over:
            return
        if await self._store.rounds.of_player(tournament, player):
            await self._store.entrants.withdraw(tournament.code, player)
        else:
            await self._store.entrants.remove(tournament.code, player)

    async def on_club_changed(self, club: str, player: str) -> None:
        """Follows a player's joining or leaving a club into its unfinished tournaments."""
        store = self._store
        listed = await store.tournaments.listed(MAX_A_CLUB + 1, club)  # one may be making its next
        for stored in await store.tournaments.load_each(listed):
            tournament = stored.tournament
            part = await store.entrants.part(tournament, player)
            if part.is_entrant and not part.is_member and tournament.stage != "finished":
                await store.entrants.remove(tournament.code, player)
                await self._heats.update_last_heat(tournament, player, is_out=True)
            else:
                await store.entrants.announce(tournament.code, player)

    async def judge(self, tournament: Tournament, asked: requests.ManageTournament) -> None:
        """Does one of the organiser's actions on a player."""
        store, code, action = self._store, tournament.code, asked.action
        player = await self._entrant_meant(tournament, asked.player or "")
        if action == "strike" and not (
            asked.round and await store.rounds.strike(Round(code, asked.round), player)
        ):
            raise bad_input(t("Name a round in which that entrant has a score."))

        def judge(stored: TournamentSnapshot) -> None:
            organising.judge(stored.tournament, action, player)

        tournament = (await self._updater.change(code, judge)).tournament
        if is_out := action in ("remove", "bar"):  # after the bar, or they could enter in between
            await store.entrants.remove(code, player, by_organiser=True)
            await self._updater.change(code, lambda stored: None)
        await self._heats.update_last_heat(tournament, player, is_out=is_out)
        if action in ("hide_name", "bar"):
            for run in (await store.rounds.of_player(tournament, player)).values():
                await store.challenges.hide_in_race(run.race, player)
            await store.players.announce_hiding(player, code)
        # The next in its series was made at its finish, with the lists as they then were.
        if action not in ("remove", "strike") and (
            upcoming := await store.tournaments.upcoming(tournament)
        ):
            with suppress(NoSuchTournament):
                await self._updater.change(upcoming.code, judge)
                if action == "bar" and not upcoming.is_over:
                    await store.entrants.remove(upcoming.code, player)

    async def _entrant_meant(self, tournament: Tournament, shown: str) -> str:
        """Gives the player with this id or alias. It refuses one who is not, and was not, in it."""
        player = shown
        if tournament.terms.generated_names and shown not in tournament.barred:
            entrants = await self._store.entrants.in_order(tournament.code)
            player = tournament.naming.player_meant(shown, entrants, tournament.organiser or "")
        if codes.is_id(player):
            part = await self._store.entrants.part(tournament, player)
            if part.is_entrant or part.out or player in tournament.barred:
                return player
        raise Refusal(Code.NO_SUCH_PLAYER, t("Name an entrant of this tournament."))
