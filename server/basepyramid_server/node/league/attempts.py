"""Gives each player one attempt at a deal that many play, such as a day's or a tournament round's.

A room and the claim to it are in different shards, so they cannot be written together. The room is
made first, with nobody in it. It is then claimed, and only then entered. A room that loses the
claim is deleted, and nobody learns its code.
"""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import TypeVar

from basepyramid_server.node.league.results import ResultRecorder
from basepyramid_server.node.rooms.updates import NoSuchRoom, RoomUpdater
from basepyramid_server.race.attempt import Attempt
from basepyramid_server.race.new_rooms import NewRoomIds
from basepyramid_server.race.room import Room
from basepyramid_server.store import keys
from basepyramid_server.store.encoding import Unreadable
from basepyramid_server.store.ledger import Ledger
from basepyramid_server.store.store import Store

Claimed = TypeVar("Claimed", bound=Attempt)


class Attempts:
    def __init__(self, store: Store, updater: RoomUpdater, recorder: ResultRecorder) -> None:
        self._store, self._updater, self._recorder = store, updater, recorder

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
        room = await self._updater.create(build)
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
            room = (await self._updater.change(attempt.code))[0].room
            if room and room.race.id == attempt.race and room.state != "finished":
                return room
        await self._recorder.record(keys.shard_of(attempt.code), attempt.race)
        await give_up()
        return None

    async def drop_if_waiting(self, code: str) -> None:
        stored = await self._store.rooms.load(code)
        if stored.room and stored.room.state == "waiting":
            await self._store.rooms.delete(code, stored)
