"""Gives each player one attempt at the daily challenge."""

import logging
from functools import partial

from basepyramid_protocol import Code, Refusal, bad_input, days, t
from basepyramid_protocol.variants import BASE
from basepyramid_server.features.daily.rules import attempt_room, grade_of_day
from basepyramid_server.features.daily.store import DailyStore, Now
from basepyramid_server.race.room import Room
from basepyramid_server.rooms.attempts import Attempts
from basepyramid_server.rooms.start_costs import pools_of
from basepyramid_server.rooms.updates import CHOOSING_DEAL, NoSuchRoom
from basepyramid_server.runtime.player_parts import STAKES, Stake
from basepyramid_server.runtime.services import STARTING, Service, Services
from basepyramid_server.store.database import Unavailable
from basepyramid_server.store.deals import Deal, Pool

DAYS_TO_PRACTISE = 366  # and any earlier day that has a deal

log = logging.getLogger(__name__)


class DailyAttempts(Service):
    async def today(self) -> str:
        return (await self._services[DailyStore].now()).today

    async def day_asked(self, day: str | None) -> str:
        return day_asked(day, await self._services[DailyStore].now())

    async def room_for(self, player: str, *, make_up: bool = False) -> str:
        """Gives the code of the room with this player's attempt, and makes it if they have none.

        The attempt is today's, or with `make_up` the one for a yesterday that they missed.
        """
        await self._services.players.name(player)  # they may have been deleted from elsewhere
        now = await self._services[DailyStore].now()
        other = await self.resumable(now.today, player, make_up=not make_up)
        if other and other.state != "waiting":
            why = t("Another day's attempt is running: finish it first.")
            raise Refusal(Code.STILL_PLAYING, why)
        day = days.shift(now.today, -1) if make_up else now.today
        if room := await self.running(days.shift(day, -1), player, make_up=make_up):
            return room.code
        if not await self._has_played(day, player):
            ledger = self._services[DailyStore].ledger(day, make_up=make_up)
            build = partial(attempt_room, day=day, player=player, make_up=make_up)
            closes_at = now.calendar.ends_at(now.today)
            if room := await self._services[Attempts].start(ledger, player, closes_at, build):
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
        ledger = self._services[DailyStore].ledger(day, make_up=make_up)
        return await self._services[Attempts].running(ledger, player)

    async def is_open(self, day: str) -> bool:
        """Says whether a day, or any attempt at it, is still going. A closed day never reopens."""
        store = self._services[DailyStore]
        closes_at = (await store.now()).calendar.ends_at(day)
        return await self._services[Attempts].is_open(store.ledger(day), closes_at)

    async def seed_to_practise(self, day: str) -> str:
        """Gives a day's seed. A past day that nobody played gets its deal now, and keeps it."""
        if seed := await self._services[DailyStore].seed(day):
            return seed
        if days.between(day, await self.today()) > DAYS_TO_PRACTISE:
            why = t("Only the last {most} days can be practised.", most=DAYS_TO_PRACTISE)
            raise NoSuchRoom(why)
        pool = Pool(BASE.name, grade_of_day(day))
        if deal := await self._services.deals.take_soon([pool]):
            return await self._services[DailyStore].offer_seed(day, deal.seed)
        raise Unavailable(t("The server is still finding a deal for that day. Try again shortly."))

    async def has_finished(self, day: str, player: str) -> bool:
        await self.running(day, player)  # they may have finished this very moment
        return await self._has_played(day, player)

    async def _has_played(self, day: str, player: str) -> bool:
        ledgers = (self._services[DailyStore].ledger(day, make_up=late) for late in (False, True))
        return any([await ledger.races([player]) for ledger in ledgers])


def day_asked(day: str | None, now: Now) -> str:
    """Gives the day that a request names, or today if it names none."""
    if day and day > now.today:
        values = {"day": day, "today": now.today, "zone": now.calendar.zone}
        raise bad_input(t("{day} has not begun: the server's day is {today}, in {zone}.", **values))
    return day or now.today


@CHOOSING_DEAL.add
async def _deal_of_day(services: Services, room: Room) -> Deal | None:
    """A day's first deal becomes everyone's for that day."""
    daily, day = services[DailyStore], str(room.race.day)
    if dealt := await daily.seed(day):
        return Deal(dealt, room.options.grade)
    deal = await services.deals.take_any(pools_of(room))
    return deal and deal._replace(seed=await daily.offer_seed(day, deal.seed))


@STARTING.add
async def _set_time_zone(services: Services) -> None:
    """Puts this node's `--time-zone` into the store's calendar, which all nodes go by."""
    zone = services.settings.time_zone
    while zone and (now := await services[DailyStore].now()).calendar.zone != zone:
        # With no recent deal there is no day to repeat and no streak to break.
        dealt = [await services[DailyStore].seed(days.shift(now.today, -ago)) for ago in range(3)]
        new = now.calendar.moved_to(zone, now.ms) if any(dealt) else days.Calendar(zone)
        await services[DailyStore].replace_calendar(now.calendar, new)
        log.info("Changed the time zone.", extra={"from": now.calendar.zone, "to": zone})


@STAKES.add
async def _stakes(services: Services, player: str) -> list[Stake]:
    stakes, today = [], await services[DailyAttempts].today()
    if (streak := (await services[DailyStore].played(player, today)).streak(today)) > 1:
        # Translators: an item of the list {stakes}, which is best put after a colon.
        words = t("a streak of {count} day", "a streak of {count} days", count=streak)
        stakes.append(Stake(10, words))
    resumable = partial(services[DailyAttempts].resumable, today, player)
    if await resumable() or await resumable(make_up=True):
        stakes.append(Stake(90, t("a daily challenge that is running")))
    return stakes
