"""Deals a round to some entrants, exactly once each, and finds their room again.

A heat is an attempt that several share: see rooms/attempts.py. Its claim names its players, so if
a node dies before it has seated them, any other can.
"""

from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from typing import cast

from basepyramid_server.features.tournaments.entrant_store import EntrantStore
from basepyramid_server.features.tournaments.round_store import RoundStore
from basepyramid_server.features.tournaments.rules import heats, rounds
from basepyramid_server.features.tournaments.rules.state import Heat, RoundRun, Tournament
from basepyramid_server.features.tournaments.store import TournamentStore
from basepyramid_server.race import timing
from basepyramid_server.race.room import Guest, Room, Round
from basepyramid_server.rooms.attempts import Attempts
from basepyramid_server.rooms.counting import ENTERING, Uncounted
from basepyramid_server.rooms.store import RoomStore
from basepyramid_server.rooms.updates import NoSuchRoom, RoomUpdater
from basepyramid_server.runtime.services import Service, Services


class Heats(Service):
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
        heat = await self._services[Attempts].claim_room(
            lambda ids: heats.heat_room(ids, tournament, number, players),
            partial(self._services[RoundStore].claim, tournament, number),
        )
        if heat:
            dealt = {guest: its for guest, its in guests.items() if guest.player in heat.players}
            await self._begin(tournament, heat, dealt, heat.claimed_at, is_late=is_late)
        return heat

    async def running_room(self, tournament: Tournament, player: str) -> Room | None:
        """Gives the room in which this player has a round to play or to finish, if there is one."""
        services = self._services
        for run in (await services[RoundStore].of_player(tournament, player)).values():
            heat = run.left is None and await services[RoundStore].heat(tournament.code, run.race)
            if heat and (room := await self._room_of(tournament, heat)):
                if room.state != "waiting":
                    return room
                names = await services.players.names(heat.players)
                guests = {Guest(one, names[one]): heats.UNCLAIMED for one in heat.players}
                return await self._begin(tournament, heat, guests, await services.database.time())
        return None

    async def chase(self, tournament: Tournament, now: int) -> bool:
        """Sees to the heats that should be scored by now, and says whether there were any."""
        has_late = False
        for heat in await self._services[RoundStore].heats(tournament.code):
            if is_overdue := rounds.is_overdue(tournament, heat, now):
                await self._services[Attempts].drop_if_waiting(heat.code)
            if is_overdue or tournament.is_stopping_heats:
                has_late = True
                if (room := await self._room_of(tournament, heat)) and tournament.is_stopping_heats:
                    await self._end(tournament, heat, room)
        return has_late

    async def update_last_heat(self, tournament: Tournament, player: str, *, is_out: bool) -> None:
        """Carries a change of a player's name or entry over to the room that they last raced in."""

        def update(room: Room) -> None:
            if room.race.round and room.race.round.tournament == tournament.code:
                if is_out:
                    heats.remove_from_heat(room, player)
                heats.hide_names(room, tournament)

        running = await self.running_room(tournament, player)
        last = await self._services[EntrantStore].last_heat(tournament.code, player)
        if code := running.code if running else last:
            with suppress(NoSuchRoom):
                await self._services[RoomUpdater].change(code, update)

    async def _end(self, tournament: Tournament, heat: Heat, room: Room) -> None:
        """Scores a heat as it stands. One that was ended in its countdown was not played."""
        rooms = self._services[RoomStore]
        is_void = tournament.is_together and heat.round > tournament.round
        if room.state == "racing" and not is_void:
            with suppress(NoSuchRoom):
                await self._services[RoomUpdater].change(heat.code, timing.cut_short)
            await self._room_of(tournament, heat)
        elif await rooms.delete(heat.code, await rooms.load(heat.code)):
            await self._score_as_unplayed(tournament, heat)

    async def _score_as_unplayed(self, tournament: Tournament, heat: Heat) -> None:
        await self._services[RoundStore].score(Round(tournament.code, heat.round), heat.race, {})

    async def _room_of(self, tournament: Tournament, heat: Heat) -> Room | None:
        give_up = partial(self._score_as_unplayed, tournament, heat)
        return await self._services[Attempts].room_of(heat, give_up)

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
            heats.begin_heat(room, tournament, guests, now, is_late=is_late)
            for guest, holder in guests.items():
                if holder != heats.UNCLAIMED:
                    self._services[RoomUpdater].mark_present(room, guest.player)

        with suppress(NoSuchRoom):
            return (await self._services[RoomUpdater].change(heat.code, begin))[0].room
        return None


@ENTERING.add
async def _score_heat(services: Services, race: Uncounted) -> bool:
    of, runs = race.record.heat_of, {}
    for stored in await services[TournamentStore].load_each([of.tournament] if of else []):
        for one in race.record.finishers:
            is_allowed = one.unfair == "bot" and stored.tournament.terms.rank_bots
            unranked = None if is_allowed else one.unfair
            runs[one.player] = RoundRun(race.record.race, one.left, one.ms, unranked)
        await services[RoundStore].score(cast(Round, of), race.record.race, runs)
    return False
