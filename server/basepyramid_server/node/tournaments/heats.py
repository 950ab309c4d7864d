"""Deals a round to some entrants, exactly once each, and finds their room again.

A heat is an attempt that several share: see league/attempts.py. Its claim names its players, so if
a node dies before it has seated them, any other can.
"""

from collections.abc import Mapping
from contextlib import suppress
from functools import partial

from basepyramid_server.node.league.attempts import Attempts
from basepyramid_server.node.rooms.updates import NoSuchRoom, RoomUpdater
from basepyramid_server.race import timing
from basepyramid_server.race.room import Guest, Room, Round
from basepyramid_server.store.store import Store
from basepyramid_server.tournament import rounds
from basepyramid_server.tournament.heats import (
    UNCLAIMED,
    begin_heat,
    heat_room,
    hide_names,
    remove_from_heat,
)
from basepyramid_server.tournament.state import Heat, Tournament


class Heats:
    def __init__(self, store: Store, updater: RoomUpdater, attempts: Attempts) -> None:
        self._store, self._updater, self._attempts = store, updater, attempts

    async def deal(
        self,
        tournament: Tournament,
        number: int,
        guests: Mapping[Guest, str],
        *,
        is_late: bool = False,
    ) -> Heat | None:
        """Makes a heat of those guests who have yet to play the round. Each has a connection."""
        players = [guest.player for guest in guests]
        heat = await self._attempts.claim_room(
            lambda ids: heat_room(ids, tournament, number, players),
            partial(self._store.rounds.claim, tournament, number),
        )
        if heat:
            dealt = {guest: its for guest, its in guests.items() if guest.player in heat.players}
            await self._begin(tournament, heat, dealt, heat.claimed_at, is_late=is_late)
        return heat

    async def running_room(self, tournament: Tournament, player: str) -> Room | None:
        """Gives the room in which this player has a round to play or to finish, if there is one."""
        store = self._store
        for run in (await store.rounds.of_player(tournament, player)).values():
            heat = await store.rounds.heat(tournament.code, run.race) if run.left is None else None
            if heat and (room := await self._room_of(tournament, heat)):
                if room.state != "waiting":
                    return room
                names = await store.players.names(heat.players)
                guests = {Guest(one, names[one]): UNCLAIMED for one in heat.players}
                return await self._begin(tournament, heat, guests, await store.database.time())
        return None

    async def chase(self, tournament: Tournament, now: int) -> bool:
        """Sees to the heats that should be scored by now, and says whether there were any."""
        has_late = False
        for heat in await self._store.rounds.heats(tournament.code):
            if is_overdue := rounds.is_overdue(tournament, heat, now):
                await self._attempts.drop_if_waiting(heat.code)
            if is_overdue or tournament.is_ending:
                has_late = True
                if (room := await self._room_of(tournament, heat)) and tournament.is_ending:
                    await self._end(tournament, heat, room)
        return has_late

    async def update_last_heat(self, tournament: Tournament, player: str, *, is_out: bool) -> None:
        """Carries a change of a player's name or entry over to the room that they last raced in."""

        def update(room: Room) -> None:
            if room.race.round and room.race.round.tournament == tournament.code:
                if is_out:
                    remove_from_heat(room, player)
                hide_names(room, tournament)

        running = await self.running_room(tournament, player)
        last = await self._store.entrants.last_heat(tournament.code, player)
        if code := running.code if running else last:
            with suppress(NoSuchRoom):
                await self._updater.change(code, update)

    async def _end(self, tournament: Tournament, heat: Heat, room: Room) -> None:
        """Scores a heat as it stands. One that was ended in its countdown was not played."""
        is_void = tournament.is_together and heat.round > tournament.round
        if room.state == "racing" and not is_void:
            with suppress(NoSuchRoom):
                await self._updater.change(heat.code, timing.cut_short)
            await self._room_of(tournament, heat)
        elif await self._store.rooms.delete(heat.code, await self._store.rooms.load(heat.code)):
            await self._store.rounds.score(Round(tournament.code, heat.round), heat.race, {})

    async def _room_of(self, tournament: Tournament, heat: Heat) -> Room | None:
        of = Round(tournament.code, heat.round)
        return await self._attempts.room_of(
            heat, partial(self._store.rounds.score, of, heat.race, {})
        )

    async def _begin(
        self,
        tournament: Tournament,
        heat: Heat,
        guests: Mapping[Guest, str],
        now: int,
        *,
        is_late: bool = False,
    ) -> Room | None:
        def begin(room: Room) -> None:
            begin_heat(room, tournament, guests, now, is_late=is_late)
            for guest, holder in guests.items():
                if holder != UNCLAIMED:
                    self._updater.mark_present(room, guest.player)

        with suppress(NoSuchRoom):
            return (await self._updater.change(heat.code, begin))[0].room
        return None
