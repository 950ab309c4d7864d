"""Makes challenges, and gives each player their one attempt at one."""

from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import Any

from basepyramid_protocol import Code, Refusal, codes, t
from basepyramid_server.features.challenges.rules import state
from basepyramid_server.features.challenges.rules.rooms import attempt_room
from basepyramid_server.features.challenges.rules.state import Challenge, Entry, SharedDeal, Table
from basepyramid_server.features.challenges.store import ChallengeStore, NoSuchChallenge
from basepyramid_server.features.daily.attempts import DailyAttempts
from basepyramid_server.race.access import Lock
from basepyramid_server.race.record import Record
from basepyramid_server.race.room import Room
from basepyramid_server.rooms.attempts import Attempts
from basepyramid_server.rooms.locks import FINDING_LOCKS, FoundLock, Question
from basepyramid_server.runtime.services import Service, Services
from basepyramid_server.store.deals import Deal, Pool


class Full(Refusal):
    def __init__(self) -> None:
        super().__init__(Code.LIMIT_REACHED, t("This challenge is full. You can send a new one."))


class Challenges(Service):
    async def from_race(self, record: Record, player: str, *, hides_seed: bool) -> Table:
        """Gives the one challenge from a finished race, and makes it if there is none yet."""
        challenges = self._services[ChallengeStore]
        if not any(one.player == player for one in record.finishers):
            raise Refusal(Code.LOCKED, t("You can only send a run of your own as a challenge."))
        if record.hinted:
            raise Refusal(Code.LOCKED, t("A run with a hint, an undo or a warning cannot be sent."))
        table = await challenges.load(record.challenge) if record.challenge else None
        if table and not table.challenge.rated and await self.is_open(table.challenge):
            if record.attempt_at_challenge:
                return table
            hides_seed = True
        if hides_seed:
            raise Refusal(Code.LOCKED, t("Others have yet to play that deal. Send it afterwards."))
        runs = [Entry.of(record, one) for one in record.finishers if not one.is_ghost]
        make = partial(self.create, player, SharedDeal.of(record), runs, name_key=record.name_key)
        table = await self.one_from(record.race, make)
        for entry in table.entries.values():  # so that deleting any of them finds it
            if entry.turn == 0 and entry.house_name is None:
                await challenges.note(entry.player, table.challenge)
        return table

    async def one_from(
        self,
        source: str,
        make: Callable[[], Awaitable[Challenge]],
        still_holds: Callable[[Table], bool] = lambda table: True,
    ) -> Table:
        """Gives the one challenge from a source, however often, and however far, it is asked for.

        One that no longer holds is followed by another. Nobody learns a challenge's code until it
        has been claimed for its source.
        """
        challenges = self._services[ChallengeStore]
        held = await challenges.made_from(source)
        if held and (table := await challenges.load(held)) and still_holds(table):
            return table
        made = await make()
        if (code := await challenges.claim_source(source, held, made)) != made.code:
            await challenges.delete(made.code)  # another device was quicker
        return await challenges.find(code)

    async def create(
        self, sender: str, deal: SharedDeal, entries: Sequence[Entry] = (), **terms: Any
    ) -> Challenge:
        """`terms` are any of a Challenge's optional fields."""
        challenge = Challenge(codes.new_code(codes.CHALLENGE_CODE_LENGTH), sender, 0, deal, **terms)
        now = await self._services.database.time()
        challenge.closes_at = now + (state.WAITING_MS if challenge.rated else state.OPEN_MS)
        await self._services[ChallengeStore].create(challenge, entries)
        return challenge

    async def take_deal(self, pools: Sequence[Pool]) -> Deal:
        """Takes a proved deal from any of these pools, and waits a little for one if need be."""
        if deal := await self._services.deals.take_soon(pools):
            return deal
        raise Refusal(Code.UNAVAILABLE, t("No deal is ready just now. Try again in a moment."))

    async def room_for(self, table: Table, player: str) -> Room:
        """Gives the room with this player's attempt, and makes it if they have had none."""
        challenge, challenges = table.challenge, self._services[ChallengeStore]
        if challenge.rated:
            raise NoSuchChallenge
        await self._services.players.name(player)  # they may have been deleted from elsewhere
        ledger = challenges.ledger(challenge)
        build = partial(attempt_room, challenge=challenge, player=player)
        attempts = self._services[Attempts]
        if table.is_shut:
            room = await attempts.running(ledger, player)
        else:
            room = await attempts.start(ledger, player, challenge.closes_at, build)
        if room:
            await challenges.note(player, challenge)
            if room.state == "waiting":
                await challenges.note_sender(table, player)
            return room
        if await ledger.has_played(player):
            raise Refusal(Code.ALREADY_PLAYED, t("You have had your attempt at this challenge."))
        if await ledger.time() >= challenge.closes_at:
            raise Refusal(Code.WRONG_STATE, t("This challenge has closed. You can send a new one."))
        raise Full

    async def is_running(self, challenge: Challenge, player: str) -> bool:
        """Says whether an attempt has begun and not ended. An ended one is counted."""
        ledger = self._services[ChallengeStore].ledger(challenge)
        room = await self._services[Attempts].running(ledger, player)
        return room is not None and room.state != "waiting"

    async def is_open(self, challenge: Challenge) -> bool:
        ledger = self._services[ChallengeStore].ledger(challenge)
        return await self._services[Attempts].is_open(ledger, challenge.closes_at)

    async def has_finished(self, table: Table, player: str) -> bool:
        if player in table.entries:
            return True
        await self.is_running(table.challenge, player)  # they may have finished this very moment
        return await self._services[ChallengeStore].ledger(table.challenge).has_played(player)

    async def if_in_play(self, code: str) -> Table | None:
        """Gives a challenge that somebody may yet take, or is taking."""
        table = await self._services[ChallengeStore].load(code)
        if table is None or table.is_decided or any(one.unrated for one in table.entries.values()):
            return None
        return table if await self.is_open(table.challenge) else None


@FINDING_LOCKS.add
async def _find_challenge_locks(services: Services, question: Question) -> list[FoundLock]:
    """A race can be an attempt at one challenge, and the source of another."""
    challenges, day, player = services[Challenges], question.contest.day, question.player
    race, found = question.finished_race, []
    made = await services[ChallengeStore].made_from(race) if race else None
    if made and day and await services[DailyAttempts].has_finished(day, player):
        made = None  # it keeps nothing from those who have had their attempt at that day's deal
    for code in filter(None, (question.contest.challenge, made)):
        if table := await challenges.if_in_play(code):
            has_finished = await challenges.has_finished(table, player)
            has_finished |= table.is_shut and question.asker.runner == "self"  # an unranked run
            asker = question.asker._replace(has_finished=has_finished)
            lock: Lock = "match" if table.challenge.rated else "challenge"
            found.append(FoundLock(lock, asker, _when_it_opens(lock), challenge=code))
    return found


def _when_it_opens(lock: Lock) -> str:
    if lock == "match":
        return t("That run opens once it has found a rival.")
    return t("That is a challenge: it opens once you have raced, or it has closed.")
