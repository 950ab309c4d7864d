"""Stores the calendar, each day's deal, and who has attempted it."""

from collections.abc import Sequence
from typing import NamedTuple

from basepyramid_protocol import days
from basepyramid_protocol.days import Calendar
from basepyramid_server.race.history.career import Outcome
from basepyramid_server.race.history.streaks import PlayedDays
from basepyramid_server.store import keys
from basepyramid_server.store.database import Database
from basepyramid_server.store.encoding import readable, unpack_outcome
from basepyramid_server.store.ledger import Ledger


class Now(NamedTuple):
    ms: int
    calendar: Calendar
    today: str


class DailyStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def now(self) -> Now:
        """Reads the time and the calendar, so that every node is on the same day."""
        ms, held = await self._database.run("read_calendar", [keys.CALENDAR])
        calendar = Calendar()
        if held:
            zone, changed_at, changed_on = held.decode().split()
            calendar = Calendar(zone, int(changed_at), changed_on)
        return Now(ms, calendar, calendar.day_at(ms))

    async def replace_calendar(self, old: Calendar, new: Calendar) -> None:
        """Does nothing if the stored one is no longer `old`."""
        before, after = ("" if one == Calendar() else " ".join(map(str, one)) for one in (old, new))
        await self._database.swap(keys.CALENDAR, before, after)

    async def seed(self, day: str) -> str | None:
        seed = await self._database.call("GET", keys.day(day, "seed"))
        return seed.decode() if seed else None

    async def offer_seed(self, day: str, seed: str) -> str:
        """Makes this the day's seed, unless another came first. Gives the one that stands."""
        first, stands = await self._database.call_all(
            [("SETNX", keys.day(day, "seed"), seed), ("GET", keys.day(day, "seed"))]
        )
        return seed if first else str(stands.decode())

    def ledger(self, day: str, *, make_up: bool = False) -> Ledger:
        """Gives the attempts made on a day, or those that made it up on the day after."""
        parts = ("make-up:running", "make-up:played") if make_up else ("running", "played")
        return Ledger(self._database, *(keys.day(day, part) for part in parts))

    async def history(
        self, player: str, wanted: Sequence[str]
    ) -> tuple[dict[str, Outcome], PlayedDays]:
        """Gives a player's attempts on these days, and all the days that they have played.

        The second is a summary, to which the wanted days are added. Only if it then has fewer days
        than the player has attempts, as after a long absence, are all of those read.
        """
        own, attempts = keys.player(player), keys.player(player, "days")
        summary, found, count = await self._database.call_all(
            [("HGET", own, "played_days"), ("HMGET", attempts, *wanted), ("HLEN", attempts)]
        )
        first, _, bits = (summary or b" 0").decode().partition(" ")
        known = PlayedDays(first, int(bits, 16))
        played = known.plus(day for day, held in zip(wanted, found, strict=True) if held)
        if played.bits.bit_count() != count:
            every_day = await self._database.call("HKEYS", attempts)
            played = PlayedDays().plus(day.decode() for day in every_day)
        if played != known:
            await self._database.run(
                "update_hash", [own], "played_days", f"{played.first} {played.bits:x}"
            )
        return {str(one.day): one for one in readable(unpack_outcome, found)}, played

    async def played(self, player: str, today: str) -> PlayedDays:
        return (await self.history(player, [today, days.shift(today, -1)]))[1]

    async def erase(self, player: str, played_on: Sequence[str]) -> None:
        parts = ("played", "make-up:played")
        await self._database.call_all(
            [("HDEL", keys.day(day, part), player) for day in played_on for part in parts]
        )
