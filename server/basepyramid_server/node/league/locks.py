"""Finds which locks are on a deal, and how a player stands to each. race/access.py then decides.

tests/server/node/league/test_locks.py tries every route to a deal against every lock.
"""

from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from basepyramid_protocol.codes import GHOST_PREFIX
from basepyramid_protocol.errors import Code, Refusal
from basepyramid_protocol.sentences import t
from basepyramid_server.game.board import Board
from basepyramid_server.node.league.challenges import Challenges
from basepyramid_server.node.league.daily import DailyChallenge
from basepyramid_server.race import access
from basepyramid_server.race.access import Asker, Lock, Right
from basepyramid_server.race.kinds import KINDS
from basepyramid_server.race.record import Record
from basepyramid_server.race.room import Race, Room, Round, dealt_board
from basepyramid_server.store.counting_deals import Contest
from basepyramid_server.store.store import Store
from basepyramid_server.store.tournaments import NoSuchTournament
from basepyramid_server.tournament import rounds


class _Found(NamedTuple):
    """A lock that is on a deal, with the sentences that say when it opens."""

    lock: Lock
    asker: Asker
    until_over: str
    until_played: str = ""  # for what the asker's own attempt would open
    challenge: str | None = None


class Access:
    """What one player may have of one deal, just now."""

    def __init__(self, found: Iterable[_Found | None]) -> None:
        self._found = list(filter(None, found))
        each = (access.rights(one.lock, one.asker) for one in self._found)
        self.rights = access.EVERYTHING.intersection(*each)
        # The open challenge or match that has this deal. Practice on it must be locked as well.
        self.challenge = next((one.challenge for one in self._found if one.challenge), None)

    def require(self, right: Right) -> None:
        for lock, asker, until_over, until_played, _ in self._found:
            if right not in access.rights(lock, asker):
                would_open = right in access.rights(lock, asker._replace(has_finished=True))
                raise Refusal(Code.LOCKED, (would_open and until_played) or until_over)


class DealLocks:
    def __init__(
        self, store: Store, daily: DailyChallenge, challenges: Challenges, members_only: bool
    ) -> None:
        self._store, self._daily, self._challenges = store, daily, challenges
        self._members_only = members_only

    async def of_room(self, room: Room, player: str) -> Access:
        race, runners = room.race, [seat.player for seat in room.seats] or room.race.reserved
        source = race.id if race.state == "finished" else None
        dealt = partial(dealt_board, room.options.variant, race.seed, race.deck)
        return Access(await self._locks_on(race, source, runners, player, dealt))

    async def hides_seed(self, room: Room) -> bool:
        return "seed" not in (await self.of_room(room, "")).rights

    async def of_record(self, record: Record, player: str) -> Access:
        runners = [one.player for one in record.finishers]
        found = await self._locks_on(record, record.race, runners, player, record.dealt)
        if record.shown_at > self._store.database.now():
            asker = Asker(has_finished=player in runners)
            found.append(_Found("delay", asker, t("That race has not finished yet.")))
        return Access(found)

    async def of_day(self, day: str, player: str, runner: str | None) -> Access:
        """`runner` is whose attempt they ask about, or None for everybody's."""
        asker = self._asker(player, [runner or "anybody"], is_attempt=True)
        return Access([await self._day(day, player, asker, [runner] if runner else [])])

    def open_day_gives_help(self, *, has_finished: bool) -> bool:
        asker = Asker(has_finished, runner="self", is_only_account=self._members_only)
        return "help" in access.rights("day", asker)

    async def locked_runs(self, day: str, player: str, runners: Collection[str]) -> set[str]:
        """Gives those, among players who have finished a day, whose runs this one cannot open."""
        if not await self._daily.is_open(day):
            return set()
        asker = Asker(await self._daily.has_finished(day, player))
        asker = asker._replace(is_only_account=self._members_only)
        mates = await self._clubmates(player) if asker.has_finished else set()

        def is_locked(runner: str) -> bool:
            if runner == player:
                return False
            of_runner = asker._replace(runner="clubmate") if runner in mates else asker
            return "replay" not in access.rights("day", of_runner)

        return set(filter(is_locked, runners))

    async def _locks_on(
        self,
        deal: Race | Record,
        source: str | None,
        runners: Collection[str],
        player: str,
        dealt: Callable[[], Board],
    ) -> list[_Found | None]:
        """`source` is the id of a finished race, which a challenge may have been made from."""
        people = [one.removeprefix(GHOST_PREFIX) for one in runners]
        asker = self._asker(player, people, is_attempt=not KINDS[deal.kind].is_throwaway)
        contests = [(Contest(deal.day, deal.round, deal.challenge), asker)]
        if deal.deck:
            copied = await self._store.counting_deals.contests_of(dealt())
            contests += [(one, asker._replace(is_attempt=False)) for one in copied]
        found = []
        for contest, entrant in contests:
            if contest.challenge:
                found.append(await self._challenge(contest.challenge, player, entrant))
            if contest.round:
                found.append(await self._round(contest.round, player, entrant))
            if contest.day:
                found.append(await self._day(contest.day, player, entrant, people))
        made = await self._store.challenges.made_from(source) if source else None
        # A challenge keeps nothing from those who have had their attempt at that day's deal.
        if made and not (deal.day and await self._daily.has_finished(deal.day, player)):
            found.append(await self._challenge(made, player, asker))
        return found

    def _asker(self, player: str, runners: Collection[str], *, is_attempt: bool) -> Asker:
        asker = Asker(is_attempt=is_attempt, is_only_account=self._members_only)
        return asker._replace(runner="self") if set(runners) == {player} else asker

    async def _day(
        self, day: str, player: str, asker: Asker, runners: Collection[str]
    ) -> _Found | None:
        daily = self._daily
        if not await daily.is_open(day):
            return None
        asker = asker._replace(has_finished=await daily.has_finished(day, player))
        others = set(runners) - {player}
        are_mates = others and others <= await self._clubmates(player)
        if are_mates and all([await daily.has_finished(day, other) for other in others]):
            asker = asker._replace(runner="clubmate")
        if day != await daily.today():
            why = t(
                "That is the daily deal of {day}: it opens when its last attempt ends.", day=day
            )
            return _Found("day", asker, why)
        return _Found(
            "day",
            asker,
            t("That opens tomorrow, when nobody can play today's deal any more."),
            t("That is the daily deal of {day}: finish your own attempt first.", day=day),
        )

    async def _clubmates(self, player: str) -> set[str]:
        clubs = await self._store.clubs.of(player) if player else []
        return {member for club in clubs for member in club.members}

    async def _challenge(self, code: str, player: str, asker: Asker) -> _Found | None:
        if (table := await self._challenges.if_in_play(code)) is None:
            return None
        asker = asker._replace(has_finished=await self._challenges.has_finished(table, player))
        if table.challenge.rated:
            why = t("That run opens once it has found a rival.")
            return _Found("match", asker, why, challenge=code)
        why = t("That is a challenge: it opens once you have raced.")
        return _Found("challenge", asker, why, challenge=code)

    async def _round(self, of: Round, player: str, asker: Asker) -> _Found | None:
        store, number = self._store, of.number
        with suppress(NoSuchTournament):
            stored = await store.tournaments.load(of.tournament)
            if not rounds.is_in_play(tournament := stored.tournament, number):
                return None
            if run := (await store.rounds.of_player(tournament, player)).get(number):
                is_playing = await self._is_playing(tournament.code, run.race, player)
                asker = asker._replace(has_finished=not is_playing)
            else:
                entered_at = (await store.entrants.part(tournament, player)).entered_at
                may_play = rounds.may_yet_be_dealt(tournament, stored.now, entered_at)
                asker = asker._replace(may_yet_play=may_play)
            return _Found(
                rounds.lock_of(tournament),
                asker,
                t("Round {round} is still being played. This opens when it ends.", round=number),
                t("Round {round} opens once you have played it, or it has ended.", round=number),
            )
        return None

    async def _is_playing(self, code: str, race: str, player: str) -> bool:
        if (heat := await self._store.rounds.heat(code, race)) is None:
            return False
        room = (await self._store.rooms.load(heat.code)).room
        return room is None or room.state in ("waiting", "countdown") or room.is_racing(player)
