"""Makes challenges, and gives each player their one attempt at one."""

import asyncio
import random
from collections.abc import Awaitable, Callable, Sequence
from functools import partial

from basepyramid_protocol import codes
from basepyramid_protocol.errors import Code, Refusal
from basepyramid_protocol.sentences import t
from basepyramid_server.challenge.rooms import attempt_room
from basepyramid_server.challenge.state import (
    OPEN_MS,
    WAITING_MS,
    Challenge,
    Entry,
    SharedDeal,
    Table,
)
from basepyramid_server.node.league.attempts import Attempts
from basepyramid_server.race.record import Record
from basepyramid_server.race.room import Room
from basepyramid_server.store.challenges import NoSuchChallenge
from basepyramid_server.store.deals import Deal, Pool
from basepyramid_server.store.store import Store

DEAL_TRIES, DEAL_RETRY_S = 20, 0.25


class Challenges:
    def __init__(self, store: Store, attempts: Attempts) -> None:
        self._store, self._attempts = store, attempts

    async def from_race(self, record: Record, player: str, *, is_sealed: bool) -> Challenge:
        """Gives the one challenge from a finished race, and makes it if there is none yet."""
        challenges = self._store.challenges
        if not any(one.player == player for one in record.finishers):
            raise Refusal(Code.LOCKED, t("You can only send a run of your own as a challenge."))
        if record.hinted:
            raise Refusal(Code.LOCKED, t("A run with a hint, an undo or a warning cannot be sent."))
        table = await challenges.load(record.challenge) if record.challenge else None
        if table and not table.challenge.rated and await self.is_open(table.challenge):
            if record.attempt_at_challenge:
                return table.challenge
            is_sealed = True
        if is_sealed:
            raise Refusal(Code.LOCKED, t("Others have yet to play that deal. Send it afterwards."))
        runs = [Entry.of(record, one) for one in record.finishers if not one.is_ghost]
        make = partial(self.create, player, SharedDeal.of(record), runs, name_key=record.name_key)
        table = await self.one_from(record.race, make)
        for entry in table.entries.values():  # so that deleting any of them finds it
            if entry.turn == 0 and entry.house_name is None:
                await challenges.note(entry.player, table.challenge)
        return table.challenge

    async def one_from(self, source: str, make: Callable[[], Awaitable[Challenge]]) -> Table:
        """Gives the one challenge from a source, however often, and however far, it is asked for.

        Nobody learns a challenge's code until it has been claimed for its source.
        """
        challenges = self._store.challenges
        if await challenges.made_from(source) is None:
            made = await make()
            if not await challenges.claim_source(source, made):
                await challenges.delete(made.code)
        if (table := await challenges.load(await challenges.made_from(source) or "")) is None:
            raise NoSuchChallenge
        return table

    async def create(
        self,
        sender: str,
        deal: SharedDeal,
        entries: Sequence[Entry] = (),
        *,
        to: str | None = None,
        rated: bool = False,
        name_key: str | None = None,
    ) -> Challenge:
        closes_at = await self._store.database.time() + (WAITING_MS if rated else OPEN_MS)
        code = codes.new_code(codes.CHALLENGE_CODE_LENGTH)
        challenge = Challenge(code, sender, closes_at, deal, to, rated, name_key)
        await self._store.challenges.create(challenge, entries)
        return challenge

    async def take_deal(self, pools: Sequence[Pool]) -> Deal:
        """Takes a proved deal from any of these pools, and waits a little for one if need be."""
        for _ in range(DEAL_TRIES):
            for pool in random.sample(pools, len(pools)):
                if deal := await self._store.deals.take(pool):
                    return deal
            await asyncio.sleep(DEAL_RETRY_S)
        raise Refusal(Code.UNAVAILABLE, t("No deal is ready just now. Try again in a moment."))

    async def room_for(self, table: Table, player: str) -> Room:
        """Gives the room with this player's attempt, and makes it if they have had none."""
        challenge, challenges = table.challenge, self._store.challenges
        if challenge.rated:
            raise NoSuchChallenge
        await self._store.players.name(player)  # they may have been deleted from elsewhere
        ledger = challenges.ledger(challenge)
        build = partial(attempt_room, challenge=challenge, player=player)
        if room := await self._attempts.start(ledger, player, challenge.closes_at, build):
            await challenges.note(player, challenge)
            await challenges.clear_news(player, challenge.code)
            return room
        if await ledger.has_played(player):
            raise Refusal(Code.ALREADY_PLAYED, t("You have had your attempt at this challenge."))
        if await ledger.time() >= challenge.closes_at:
            raise Refusal(Code.WRONG_STATE, t("This challenge has closed. You can send a new one."))
        raise Refusal(Code.LIMIT_REACHED, t("This challenge is full. You can send a new one."))

    async def running(self, challenge: Challenge, player: str) -> Room | None:
        """Gives the room of an attempt that has begun and not ended. An ended one is counted."""
        room = await self._attempts.running(self._store.challenges.ledger(challenge), player)
        return room if room and room.state != "waiting" else None

    async def is_open(self, challenge: Challenge) -> bool:
        ledger = self._store.challenges.ledger(challenge)
        return await self._attempts.is_open(ledger, challenge.closes_at)

    async def has_finished(self, table: Table, player: str) -> bool:
        if player in table.entries:
            return True
        await self.running(table.challenge, player)  # they may have finished this very moment
        return await self._store.challenges.ledger(table.challenge).has_played(player)

    async def if_in_play(self, code: str) -> Table | None:
        """Gives a challenge that somebody may yet take, or is taking."""
        table = await self._store.challenges.load(code)
        if table is None or table.is_decided or any(one.unrated for one in table.entries.values()):
            return None
        return table if await self.is_open(table.challenge) else None
