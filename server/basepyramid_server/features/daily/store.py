"""Stores the calendar, each day's deal, and who has attempted it."""

from collections.abc import Sequence
from typing import NamedTuple

import msgspec

from basepyramid_protocol import days
from basepyramid_protocol.days import Calendar
from basepyramid_protocol.fields import Period
from basepyramid_server.features.careers.rules.career import Outcome
from basepyramid_server.features.careers.store import best_key, days_key, recent_key, unpack_outcome
from basepyramid_server.features.careers.tables import pack_sort_key
from basepyramid_server.features.daily.rules import PlayedDays, grade_of_day
from basepyramid_server.rooms.attempts import Ledger
from basepyramid_server.store import keys
from basepyramid_server.store.database import Store
from basepyramid_server.store.encoding import readable

CALENDAR = "bp:calendar"  # string: the fields of a days.Calendar; absent if it has always been UTC


def day_key(date: str, part: str) -> str:
    """One day's challenge:

    seed      a string
    running   a hash, by player: the room and race of an attempt that has not been counted
    played    a hash, by player: the race of one that has
    table     its leaderboard
    make-up:running, make-up:played   the same two hashes, of attempts made on the day after
    """
    return f"bp:day:{{{date}}}:{part}"


def table_of(day: str, period: Period) -> str:
    return day_key(day, "table") if period == "day" else f"bp:week:{days.week_of(day)[0]}"


class Now(NamedTuple):
    ms: int
    calendar: Calendar
    today: str


class DailyStore(Store):
    async def now(self) -> Now:
        """Reads the time and the calendar, so that every node is on the same day."""
        ms, held = await self._database.run("read_calendar", [CALENDAR])
        calendar = Calendar()
        if held:
            zone, changed_at, changed_on = held.decode().split()
            calendar = Calendar(zone, int(changed_at), changed_on)
        return Now(ms, calendar, calendar.day_at(ms))

    async def replace_calendar(self, old: Calendar, new: Calendar) -> None:
        """Does nothing if the stored one is no longer `old`."""
        before, after = ("" if one == Calendar() else " ".join(map(str, one)) for one in (old, new))
        await self._database.swap(CALENDAR, before, after)

    async def seed(self, day: str) -> str | None:
        return await self._database.text("GET", day_key(day, "seed"))

    async def offer_seed(self, day: str, seed: str) -> str:
        """Makes this the day's seed, unless another came first. Gives the one that stands."""
        return await self._database.swap(day_key(day, "seed"), "", seed)

    def ledger(self, day: str, *, make_up: bool = False) -> Ledger:
        """Gives the attempts made on a day, or those that made it up on the day after."""
        parts = ("make-up:running", "make-up:played") if make_up else ("running", "played")
        return Ledger(self._database, *(day_key(day, part) for part in parts))

    async def history(
        self, player: str, wanted: Sequence[str]
    ) -> tuple[dict[str, Outcome], PlayedDays]:
        """Gives a player's attempts on these days, and all the days that they have played.

        The second is a summary, to which the wanted days are added. Only if it then has fewer days
        than the player has attempts, as after a long absence, are all of those read.
        """
        own, attempts = keys.player(player), days_key(player)
        summary, found, count = await self._database.call_all(
            [("HGET", own, "played_days"), ("HMGET", attempts, *wanted), ("HLEN", attempts)]
        )
        first, _, bits = (summary or b" 0").decode().partition(" ")
        known = PlayedDays(first, int(bits, 16))
        played = known.plus(day for day, held in zip(wanted, found, strict=True) if held)
        if played.bits.bit_count() != count:
            played = PlayedDays().plus(await self._database.texts("HKEYS", attempts))
        if played != known:
            summary = f"{played.first} {played.bits:x}"
            await self._database.run("update_hash", [own], "played_days", summary)
        return {str(one.day): one for one in readable(unpack_outcome, found)}, played

    async def played(self, player: str, today: str) -> PlayedDays:
        return (await self.history(player, [today, days.shift(today, -1)]))[1]

    async def count_clears(self, day: str) -> int:
        slowest = pack_sort_key((1, 0)) - 1
        return int(await self._database.call("ZCOUNT", table_of(day, "day"), 0, slowest))

    async def strike(self, player: str, attempt: Outcome) -> None:
        struck = msgspec.msgpack.encode(msgspec.structs.replace(attempt, unranked="struck"))
        names = [key(player) for key in (days_key, recent_key, best_key, keys.player)]
        best = f"best:{grade_of_day(day := str(attempt.day))}"
        await self._database.run("strike_attempt", names, day, struck, best, attempt.ms)

    async def erase(self, player: str, played_on: Sequence[str]) -> None:
        parts = ("played", "make-up:played")
        await self._database.call_all(
            [("HDEL", day_key(day, part), player) for day in played_on for part in parts]
        )
