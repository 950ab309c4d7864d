"""Stores who has had their one attempt at a deal, and who is having it."""

from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import TypeVar

from basepyramid_server.race.new_rooms import NewRoomIds
from basepyramid_server.race.room import Attempt, Room
from basepyramid_server.rooms.counting import count_race
from basepyramid_server.rooms.store import RoomStore
from basepyramid_server.rooms.updates import NoSuchRoom, RoomUpdater
from basepyramid_server.runtime.services import Service
from basepyramid_server.store import keys
from basepyramid_server.store.database import Database
from basepyramid_server.store.encoding import Unreadable


class Ledger:
    """Two hashes by player, with one hash tag. `running` has the room and the race of each attempt
    that has not been counted, and `played` has the race of each that has, or more about it."""

    def __init__(self, database: Database, running: str, played: str, *, most: int = 0) -> None:
        """`most` is how many attempts the deal can take, or 0 for any number."""
        self._database, self._running, self._played, self._most = database, running, played, most

    async def claim(self, attempt: Attempt, closes_at: int) -> Attempt | None:
        """Makes this its player's attempt, unless they have one, or the deal is closed or full."""
        [player], names = attempt.players, [self._running, self._played]
        arguments = player, f"{attempt.code} {attempt.race}", closes_at, self._most
        is_claimed = await self._database.run("claim_attempt", names, *arguments)
        return attempt if is_claimed else None

    async def running(self, player: str) -> Attempt | None:
        if held := await self._database.call("HGET", self._running, player):
            code, race = held.decode().split()
            return Attempt(race, code, [player])
        return None

    async def players_running(self) -> list[str]:
        return await self._database.texts("HKEYS", self._running)

    async def anyone_running(self) -> str | None:
        return await self._database.text("HRANDFIELD", self._running)

    async def end(self, player: str, race: str, *, played: bool) -> None:
        """Takes an attempt off the running list. If it was not `played`, they can have another."""
        names = [self._running, self._played]
        await self._database.run("end_attempt", names, player, race, int(played))

    async def has_played(self, player: str) -> bool:
        return bool(await self._database.call("HEXISTS", self._played, player))

    async def is_full(self) -> bool:
        counting = [("HLEN", self._running), ("HLEN", self._played)]
        return bool(self._most) and sum(await self._database.call_all(counting)) >= self._most

    async def races(self, players: Sequence[str]) -> dict[str, str]:
        """Gives the race of each of these players who has finished an attempt."""
        found = await self._database.call("HMGET", self._played, *players) if players else []
        return {player: race.decode() for player, race in zip(players, found, strict=True) if race}

    async def time(self) -> int:
        """Gives the time by the clock that decides whether a claim is too late."""
        return await self._database.time(self._running)


Claimed = TypeVar("Claimed", bound=Attempt)


class Attempts(Service):
    async def start(
        self, ledger: Ledger, player: str, closes_at: int, build: Callable[[NewRoomIds], Room]
    ) -> Room | None:
        """Gives the room of a player's attempt, and makes it with `build` if they have had none.

        Gives None if they have had their attempt, or the deal is closed or full.
        """

        def build_to_expire(ids: NewRoomIds) -> Room:
            room = build(ids)
            room.race.begins_by = closes_at
            return room

        if room := await self.running(ledger, player):
            return room
        if not await ledger.has_played(player) and await self.has_space(ledger):
            await self.claim_room(build_to_expire, partial(ledger.claim, closes_at=closes_at))
        return await self.running(ledger, player)  # a second device may have won the claim

    async def running(self, ledger: Ledger, player: str) -> Room | None:
        """Gives the room of a player's attempt if it has not ended. If it has, it is counted."""
        if (attempt := await ledger.running(player)) is None:
            return None
        return await self.room_of(attempt, partial(ledger.end, player, attempt.race, played=False))

    async def has_space(self, ledger: Ledger) -> bool:
        """Says whether a deal can take another attempt. An abandoned claim does not fill it."""
        if not await ledger.is_full():
            return True
        if player := await ledger.anyone_running():
            await self.running(ledger, player)
        return not await ledger.is_full()

    async def is_open(self, ledger: Ledger, closes_at: int) -> bool:
        """Says whether a deal can be started or is being played. Once closed, it stays so."""
        if await ledger.time() < closes_at:
            return True
        while player := await ledger.anyone_running():
            if (room := await self.running(ledger, player)) and room.state != "waiting":
                return True
            if room:
                await self.drop_if_waiting(room.code)
        return False

    async def claim_room(
        self,
        build: Callable[[NewRoomIds], Room],
        claim: Callable[[Attempt], Awaitable[Claimed | None]],
    ) -> Claimed | None:
        """Makes a waiting room, and claims it for those whom it is reserved for."""
        room = await self._services[RoomUpdater].create(build)
        claimed = await claim(Attempt(room.race.id, room.code, list(room.race.reserved)))
        if claimed is None:
            await self.drop_if_waiting(room.code)
        return claimed

    async def room_of(
        self, attempt: Attempt, give_up: Callable[[], Awaitable[None]]
    ) -> Room | None:
        """Gives an attempt's room if it has not ended, and otherwise settles the attempt.

        Counting its race ends its claim. `give_up` ends a claim that is still there after that,
        whose room went before any card was shown.
        """
        with suppress(NoSuchRoom, Unreadable):
            room = (await self._services[RoomUpdater].change(attempt.code))[0].room
            if room and room.race.id == attempt.race and room.state != "finished":
                return room
        await count_race(self._services, keys.shard_of(attempt.code), attempt.race)
        await give_up()
        return None

    async def drop_if_waiting(self, code: str) -> None:
        stored = await self._services[RoomStore].load(code)
        if stored.room and stored.room.state == "waiting":
            await self._services[RoomStore].delete(code, stored)
