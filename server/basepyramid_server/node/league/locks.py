"""Decides who may see a deal that others have yet to play: a day's, a round's or a challenge's."""

from contextlib import suppress
from typing import Literal, TypeAlias

from basepyramid_protocol.errors import Code, Refusal
from basepyramid_protocol.sentences import t
from basepyramid_server.node.league.challenges import Challenges
from basepyramid_server.node.league.daily import DailyChallenge
from basepyramid_server.race.record import Record
from basepyramid_server.race.room import Race, Round
from basepyramid_server.store.store import Store
from basepyramid_server.store.tournaments import NoSuchTournament, TournamentSnapshot
from basepyramid_server.tournament import rounds

# What someone wants of a race: to `watch` its room, its `replay`, or `help` with its deal, which is
# anything from the solver and any chance to play it.
Use: TypeAlias = Literal["watch", "replay", "help"]


class DealLocks:
    def __init__(self, store: Store, daily: DailyChallenge, challenges: Challenges) -> None:
        self._store, self._daily, self._challenges = store, daily, challenges

    async def check_access(self, deal: Race | Record, player: str, use: Use) -> bool:
        """Refuses a player whom a race's boards would spoil. Gives whether its seed is secret.

        Every route to another's boards comes through here. tests/server/node/league/test_locks.py
        tries each of them against each lock.
        """
        if deal.challenge:
            return await self._challenges.check_access(deal.challenge, player)
        if deal.round is None:
            return await self._daily.check_access(deal.day, player)
        if (stored := await self._if_in_play(deal.round)) is None:
            return False
        await self._check_round(stored, deal.round.number, player, use)
        return True

    async def is_secret(self, deal: Race) -> bool:
        if deal.challenge:
            return await self._challenges.is_secret(deal.challenge)
        if deal.round:
            return await self._if_in_play(deal.round) is not None
        return deal.day is not None and await self._daily.is_open(deal.day)

    async def _if_in_play(self, of: Round) -> TournamentSnapshot | None:
        with suppress(NoSuchTournament):
            stored = await self._store.tournaments.load(of.tournament)
            if rounds.is_in_play(stored.tournament, of.number):
                return stored
        return None

    async def _check_round(
        self, stored: TournamentSnapshot, number: int, player: str, use: Use
    ) -> None:
        tournament, store = stored.tournament, self._store
        # Anybody can be a second guest, so what one may have while a round is on, all may have.
        is_shown_live = use == "replay" and tournament.terms.watching == "live"
        if tournament.is_together and not (use == "watch" or is_shown_live):
            why = t("Round {round} is still being played. This opens when it ends.", round=number)
            raise Refusal(Code.LOCKED, why)
        if run := (await store.rounds.of_player(tournament, player)).get(number):
            is_locked = await self._is_playing(tournament.code, run.race, player)
        else:
            entered_at = (await store.entrants.part(tournament, player)).entered_at
            is_locked = use == "help" or rounds.may_yet_be_dealt(tournament, stored.now, entered_at)
        if is_locked:
            why = t("Round {round} opens once you have played it, or it has ended.", round=number)
            raise Refusal(Code.LOCKED, why)

    async def _is_playing(self, code: str, race: str, player: str) -> bool:
        if (heat := await self._store.rounds.heat(code, race)) is None:
            return False
        room = (await self._store.rooms.load(heat.code)).room
        return room is None or room.state in ("waiting", "countdown") or room.is_racing(player)
