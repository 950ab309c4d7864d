"""Gives each player one attempt at the daily challenge."""

import asyncio
from functools import partial

from basepyramid_protocol import days
from basepyramid_protocol.errors import Code, Refusal, bad_input
from basepyramid_protocol.sentences import t
from basepyramid_protocol.variants import BASE
from basepyramid_server.node.league.attempts import Attempts
from basepyramid_server.node.rooms.updates import NoSuchRoom
from basepyramid_server.race import new_rooms
from basepyramid_server.race.room import Room
from basepyramid_server.store.daily import Now
from basepyramid_server.store.database import Unavailable
from basepyramid_server.store.deals import Pool
from basepyramid_server.store.store import Store

DAYS_TO_PRACTISE = 366  # and any earlier day that has a deal
DEAL_PATIENCE_S, DEAL_RETRY_S = 5, 0.1


class DailyChallenge:
    def __init__(self, store: Store, attempts: Attempts) -> None:
        self._store, self._attempts = store, attempts

    async def today(self) -> str:
        return (await self._store.daily.now()).today

    async def day_asked(self, day: str | None) -> str:
        return day_asked(day, await self._store.daily.now())

    async def room_for(self, player: str, *, make_up: bool = False) -> str:
        """Gives the code of the room with this player's attempt, and makes it if they have none.

        The attempt is today's, or with `make_up` the one for a yesterday that they missed.
        """
        await self._store.players.name(player)  # they may have been deleted from elsewhere
        now = await self._store.daily.now()
        other = await self.resumable(now.today, player, make_up=not make_up)
        if other and other.state != "waiting":
            raise Refusal(
                Code.STILL_PLAYING, t("Another day's attempt is running: finish it first.")
            )
        day = days.shift(now.today, -1) if make_up else now.today
        if room := await self.running(days.shift(day, -1), player, make_up=make_up):
            return room.code
        if not await self._has_played(day, player):
            ledger = self._store.daily.ledger(day, make_up=make_up)
            build = partial(new_rooms.daily, day=day, player=player, make_up=make_up)
            closes_at = now.calendar.ends_at(now.today)
            if room := await self._attempts.start(ledger, player, closes_at, build):
                return room.code
            if not await self._has_played(day, player):
                raise Unavailable(t("The day has just changed. Try again."))
        if make_up:
            raise Refusal(Code.ALREADY_PLAYED, t("You have played yesterday's. You can practise."))
        raise Refusal(Code.ALREADY_PLAYED, t("You have had today's attempt. You can practise."))

    async def resumable(self, today: str, player: str, *, make_up: bool = False) -> Room | None:
        """Gives the room of a running attempt. One begun before midnight comes first."""
        day = days.shift(today, -1) if make_up else today
        earlier = await self.running(days.shift(day, -1), player, make_up=make_up)
        return earlier or await self.running(day, player, make_up=make_up)

    async def running(self, day: str, player: str, *, make_up: bool = False) -> Room | None:
        """Gives the room of this day's attempt if it has not ended. If it has, it is counted."""
        return await self._attempts.running(self._store.daily.ledger(day, make_up=make_up), player)

    async def is_open(self, day: str) -> bool:
        """Says whether a day, or any attempt at it, is still going. A closed day never reopens."""
        closes_at = (await self._store.daily.now()).calendar.ends_at(day)
        return await self._attempts.is_open(self._store.daily.ledger(day), closes_at)

    async def seed_to_practise(self, day: str) -> str:
        """Gives a day's seed. A past day that nobody played gets its deal now, and keeps it."""
        if seed := await self._store.daily.seed(day):
            return seed
        if days.between(day, await self.today()) > DAYS_TO_PRACTISE:
            why = t("Only the last {most} days can be practised.", most=DAYS_TO_PRACTISE)
            raise NoSuchRoom(why)
        pool = Pool(BASE.name, new_rooms.grade_of_day(day))
        for _ in range(round(DEAL_PATIENCE_S / DEAL_RETRY_S)):
            if deal := await self._store.deals.take(pool):
                return await self._store.daily.offer_seed(day, deal.seed)
            await asyncio.sleep(DEAL_RETRY_S)
        raise Unavailable(t("The server is still finding a deal for that day. Try again shortly."))

    async def has_finished(self, day: str, player: str) -> bool:
        await self.running(day, player)  # they may have finished this very moment
        return await self._has_played(day, player)

    async def _has_played(self, day: str, player: str) -> bool:
        ledgers = (self._store.daily.ledger(day, make_up=late) for late in (False, True))
        return any([await ledger.races([player]) for ledger in ledgers])


def day_asked(day: str | None, now: Now) -> str:
    """Gives the day that a request names, or today if it names none."""
    if day and day > now.today:
        raise bad_input(
            t(
                "{day} has not begun: the server's day is {today}, in {zone}.",
                day=day,
                today=now.today,
                zone=now.calendar.zone,
            )
        )
    return day or now.today
