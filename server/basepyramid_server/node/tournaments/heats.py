"""Deals a round to some entrants, exactly once each, and finds their room again.

An attempt is claimed before its room is made, as the two are in different shards. The claim says
all that the room needs, so if a node dies in between, any other can make it.
"""

from collections.abc import Mapping
from contextlib import suppress

from basepyramid_protocol import codes
from basepyramid_server.node.league.results import ResultRecorder
from basepyramid_server.node.rooms.updates import MAX_ATTEMPTS, NoSuchRoom, RoomUpdater
from basepyramid_server.race import timing
from basepyramid_server.race.new_rooms import NewRoomIds
from basepyramid_server.race.room import Guest, Room, Round
from basepyramid_server.store import keys
from basepyramid_server.store.database import Unavailable
from basepyramid_server.store.encoding import Unreadable
from basepyramid_server.store.store import Store
from basepyramid_server.tournament import rounds
from basepyramid_server.tournament.heats import UNCLAIMED, heat_room
from basepyramid_server.tournament.state import Heat, Tournament

# A room that is missing for longer was lost, as in a restore. Its players may have seen the deal.
REMAKE_MS = 30_000


class Heats:
    def __init__(self, store: Store, updater: RoomUpdater, recorder: ResultRecorder) -> None:
        self._store, self._updater, self._recorder = store, updater, recorder

    async def deal(self, it: Tournament, number: int, guests: Mapping[Guest, str]) -> Heat | None:
        """Makes a heat of those guests who have yet to play the round. Each has a connection."""
        code = codes.new_code(codes.JOIN_CODE_LENGTH)
        while (await self._store.rooms.load(code)).room:
            code = codes.new_code(codes.JOIN_CODE_LENGTH)
        wanted = Heat(codes.new_race_id(), number, code, 0, [guest.player for guest in guests])
        if heat := await self._store.attempts.claim(it, wanted):
            await self._make_room(
                it, heat, {g: c for g, c in guests.items() if g.player in heat.players}
            )
        return heat

    async def running_room(self, it: Tournament, player: str) -> Room | None:
        """Gives the room in which this player has a round to play or to finish, if there is one."""
        for attempt in (await self._store.attempts.of_player(it, player)).values():
            heat = (
                None
                if attempt.left is not None
                else await self._store.attempts.heat(it.code, attempt.race)
            )
            if heat is None:
                continue
            room = await self._room_of(heat)
            if room is None and self._store.database.now() < heat.claimed_at + REMAKE_MS:
                names = await self._store.players.names(heat.players)
                await self._make_room(
                    it, heat, {Guest(one, names[one]): UNCLAIMED for one in heat.players}
                )
                room = await self._room_of(heat)
            if room and room.state != "finished":
                return room
            await self._settle(it, heat)
        return None

    async def chase(self, it: Tournament, now: int) -> bool:
        """Sees to the heats that should be scored by now, and says whether there were any."""
        heats = await self._store.attempts.heats(it.code)
        late = [heat for heat in heats if it.is_ending or rounds.is_overdue(it, heat, now)]
        for heat in late:
            room = await self._room_of(heat)
            if room and room.state == "racing" and it.is_ending:
                room = (await self._updater.change(heat.code, timing.cut_short))[0].room
            if room.state == "finished" if room else rounds.is_overdue(it, heat, now):
                await self._settle(it, heat)
        return bool(late)

    async def _room_of(self, heat: Heat) -> Room | None:
        with suppress(NoSuchRoom, Unreadable):
            room = (await self._updater.change(heat.code))[0].room
            if room and room.race.id == heat.race:
                return room
        return None

    async def _settle(self, it: Tournament, heat: Heat) -> None:
        """Scores a heat that has finished, or gives up one that has no room and no record."""
        await self._recorder.record(keys.shard_of(heat.code), heat.race)
        await self._store.attempts.score(Round(it.code, heat.round), heat.race, {})

    async def _make_room(self, it: Tournament, heat: Heat, guests: Mapping[Guest, str]) -> None:
        def build(ids: NewRoomIds) -> Room:
            room = heat_room(ids, it, heat, guests)
            for guest, holder in guests.items():
                if holder != UNCLAIMED:
                    self._updater.mark_present(room, guest.player)
            return room

        for _ in range(MAX_ATTEMPTS):
            stored = await self._store.rooms.load(heat.code)
            if stored.room or await self._store.races.has_finished(
                keys.shard_of(heat.code), heat.race
            ):
                return
            if await self._updater.create_at(heat.code, heat.race, build, stored):
                return
        raise Unavailable
