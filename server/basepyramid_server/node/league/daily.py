"""Gives each player one attempt at the daily challenge, and decides who may see a day's cards."""

from contextlib import suppress
from functools import partial

from basepyramid_protocol import days
from basepyramid_protocol.errors import Code, Refusal, bad_input
from basepyramid_protocol.sentences import t
from basepyramid_server.node.league.results import ResultRecorder
from basepyramid_server.node.rooms.updates import NoSuchRoom, RoomUpdater
from basepyramid_server.race import new_rooms
from basepyramid_server.race.room import Room
from basepyramid_server.store import keys
from basepyramid_server.store.daily import Attempt
from basepyramid_server.store.database import Unavailable
from basepyramid_server.store.encoding import Unreadable
from basepyramid_server.store.store import Store

MAX_ATTEMPTS = 5


class DailyChallenge:
    def __init__(self, store: Store, updater: RoomUpdater, recorder: ResultRecorder) -> None:
        self._store, self._updater, self._recorder = store, updater, recorder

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
        for _ in range(MAX_ATTEMPTS):
            today = await self.today()
            if room := await self.resumable(today, player):
                return room.code
            if await self._has_played(today, player):
                raise Refusal(
                    Code.ALREADY_PLAYED, t("You have had today's attempt. You can practise.")
                )
            # Nobody learns the room's code unless the claim succeeds, so no other can be played.
            room = await self._updater.create(partial(new_rooms.daily, day=today, player=player))
            if await self._store.daily.claim(Attempt(today, player, room.code, room.race.id)):
                return room.code
            await self._store.rooms.delete(room.code, await self._store.rooms.load(room.code))
        raise Unavailable

    async def resumable(self, today: str, player: str) -> Room | None:
        """Gives the room of a running attempt. One begun before midnight comes first."""
        return await self.running(days.shift(today, -1), player) or await self.running(
            today, player
        )

    async def running(self, day: str, player: str) -> Room | None:
        """Gives the room of this day's attempt if it has not ended. If it has, it is counted."""
        attempt = await self._store.daily.running(day, player)
        if attempt is None:
            return None
        with suppress(NoSuchRoom, Unreadable):
            room = (await self._updater.change(attempt.code))[0].room
            if room and room.race.id == attempt.race and room.state != "finished":
                return room
        await self._recorder.record(keys.shard_of(attempt.code), attempt.race)
        # If it is still listed, its room expired before any card was shown.
        await self._store.daily.end(day, player, attempt.race, played=False)
        return None

    async def is_open(self, day: str) -> bool:
        """Says whether a day, or any attempt at it, is still going. A closed day never reopens."""
        if await self._store.database.time(keys.day(day, "running")) < days.ends_at(day):
            return True
        while player := await self._store.daily.anyone_running(day):
            if await self.running(day, player):
                return True
        return False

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
        return player in await self._store.daily.races(day, [player])
