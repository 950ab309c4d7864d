"""Gives each player one attempt at the daily challenge, and decides who may see a day's cards."""

from functools import partial

from basepyramid_protocol import days
from basepyramid_protocol.errors import Code, Refusal, bad_input
from basepyramid_protocol.sentences import t
from basepyramid_server.node.league.attempts import Attempts
from basepyramid_server.race import new_rooms
from basepyramid_server.race.room import Room
from basepyramid_server.store.database import Unavailable
from basepyramid_server.store.store import Store


class DailyChallenge:
    def __init__(self, store: Store, attempts: Attempts) -> None:
        self._store, self._attempts = store, attempts

    async def today(self) -> str:
        return days.day_of(await self._store.database.time())

    async def day_asked(self, day: str | None) -> str:
        today = await self.today()
        if day and day > today:
            raise bad_input(f"{day} has not begun: the server's day is {today}, in UTC.")
        return day or today

    async def room_for(self, player: str) -> str:
        """Gives the code of the room with this player's attempt, and makes it if they have none."""
        await self._store.players.name(player)  # they may have been deleted from elsewhere
        today = await self.today()
        build = partial(new_rooms.daily, day=today, player=player)
        room = await self.running(days.shift(today, -1), player) or await self._attempts.start(
            self._store.daily.ledger(today), player, days.ends_at(today), build
        )
        if room:
            return room.code
        if await self._has_played(today, player):
            raise Refusal(Code.ALREADY_PLAYED, t("You have had today's attempt. You can practise."))
        raise Unavailable  # the day turned meanwhile

    async def resumable(self, today: str, player: str) -> Room | None:
        """Gives the room of a running attempt. One begun before midnight comes first."""
        return await self.running(days.shift(today, -1), player) or await self.running(
            today, player
        )

    async def running(self, day: str, player: str) -> Room | None:
        """Gives the room of this day's attempt if it has not ended. If it has, it is counted."""
        return await self._attempts.running(self._store.daily.ledger(day), player)

    async def is_open(self, day: str) -> bool:
        """Says whether a day, or any attempt at it, is still going. A closed day never reopens."""
        return await self._attempts.is_open(self._store.daily.ledger(day), days.ends_at(day))

    async def check_access(self, day: str | None, player: str) -> bool:
        """Refuses a player whom a daily's boards would spoil. Gives whether its seed is secret."""
        if day is None or not await self.is_open(day):
            return False
        if await self.running(day, player) or not await self._has_played(day, player):
            if day == await self.today():
                why = f"That is the daily deal of {day}: finish your own attempt first."
            else:
                why = f"That is the daily deal of {day}: it opens when its last attempt ends."
            raise Refusal(Code.LOCKED, why)
        return True

    async def _has_played(self, day: str, player: str) -> bool:
        return player in await self._store.daily.ledger(day).races([player])
