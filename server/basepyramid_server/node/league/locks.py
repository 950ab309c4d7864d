"""Decides who may see a deal that others have yet to play: a day's, or a tournament round's."""

from contextlib import suppress

from basepyramid_protocol.errors import Code, Refusal
from basepyramid_protocol.sentences import t
from basepyramid_server.node.league.daily import DailyChallenge
from basepyramid_server.race.record import Record
from basepyramid_server.race.room import Race, Round
from basepyramid_server.store.store import Store
from basepyramid_server.store.tournaments import NoSuchTournament, TournamentSnapshot
from basepyramid_server.tournament import rounds


class DealLocks:
    def __init__(self, store: Store, daily: DailyChallenge) -> None:
        self._store, self._daily = store, daily

    async def check_access(self, deal: Race | Record, player: str) -> bool:
        """Refuses a player whom a race's boards would spoil. Gives whether its seed is secret.

        Every route to another's boards comes through here.
        """
        if deal.round is None:
            return await self._daily.check_access(deal.day, player)
        if (stored := await self._if_in_play(deal.round, player)) is None:
            return False
        if await self._may_still_play(stored, deal.round, player):
            why = t("Round {round} opens once you have played it.", round=deal.round.number)
            raise Refusal(Code.LOCKED, why)
        return True

    async def is_secret(self, deal: Race) -> bool:
        if deal.round:
            return await self._if_in_play(deal.round, "") is not None
        return deal.day is not None and await self._daily.is_open(deal.day)

    async def _if_in_play(self, of: Round, player: str) -> TournamentSnapshot | None:
        with suppress(NoSuchTournament):
            stored = await self._store.tournaments.load(of.tournament, player)
            if rounds.is_in_play(stored.tournament, of.number):
                return stored
        return None

    async def _may_still_play(self, stored: TournamentSnapshot, of: Round, player: str) -> bool:
        tournament, store = stored.tournament, self._store
        attempt = (await store.rounds.of_player(tournament, player)).get(of.number)
        if attempt is None:
            return rounds.may_yet_be_dealt(tournament, stored.now, is_entrant=stored.entered)
        if (heat := await store.rounds.heat(tournament.code, attempt.race)) is None:
            return False
        room = (await store.rooms.load(heat.code)).room
        return room is None or room.state in ("waiting", "countdown") or room.is_racing(player)
