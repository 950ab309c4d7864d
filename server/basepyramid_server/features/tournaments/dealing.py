"""Deals a `together` round to the entrants who follow its tournament on this node.

No list is kept of who is connected. When a round opens, each node deals it to its own.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterable, Sequence

from basepyramid_protocol import Code, Refusal
from basepyramid_server.features.tournaments.follower import Follower
from basepyramid_server.features.tournaments.heats import Heats
from basepyramid_server.features.tournaments.rules import rounds
from basepyramid_server.features.tournaments.rules.heats import HEAT_SIZE
from basepyramid_server.features.tournaments.rules.state import Heat, Tournament
from basepyramid_server.features.tournaments.store import TournamentStore
from basepyramid_server.rooms.membership import Membership
from basepyramid_server.runtime.services import Services

HEATS_AT_ONCE = 16
# A player's chosen device may be on another node, which has this long to deal to it.
OTHER_DEVICES_WAIT_MS = rounds.SHORTEST_ROUND_MS // 2
RETRY_S, FAULT_RETRY_S = 0.2, 1
SEATING_TRIES = 10

log = logging.getLogger(__name__)


class Dealing:
    """Deals in tasks of its own, so that a connection that is slow to be seated delays no other.

    `on_done` is given each player whom it has dealt, passed over, or failed to deal.
    """

    def __init__(
        self, services: Services, tasks: asyncio.TaskGroup, on_done: Callable[[str], None]
    ) -> None:
        self._tasks = tasks
        self._services, self._heats, self._on_done = services, services[Heats], on_done
        self._being_dealt: dict[str, list[Follower]] = {}  # by player

    def start(self, tournament: Tournament, waiting: Sequence[Follower]) -> None:
        """Starts to deal to those of these whose players are not being dealt already."""
        players: dict[str, list[Follower]] = {}
        for follower in waiting:
            if follower.player not in self._being_dealt:
                players.setdefault(follower.player, []).append(follower)
        if players:
            self._being_dealt |= players
            self._tasks.create_task(self._deal(tournament, players))

    async def _deal(self, tournament: Tournament, players: dict[str, list[Follower]]) -> None:
        """Deals to each player's chosen device if it is awake, and failing that to another."""
        waiting = [one for its in players.values() for one in its]
        chosen = [one for one in waiting if one.is_chosen_device and not _is_away(one)]
        dealt = {one.player for one in chosen}
        others = [one for one in waiting if one.player not in dealt]
        number = tournament.round
        try:
            await _all_of(
                [self._deal_to(tournament, chosen), self._deal_to_others(tournament, others)]
            )
        except Exception as error:
            if not isinstance(error, Refusal):
                log.exception("A round could not be dealt.")
            number = 0  # so those who are left still await it
            await asyncio.sleep(RETRY_S if isinstance(error, Refusal) else FAULT_RETRY_S)
        for player, its in players.items():
            if self._being_dealt.get(player) is its:
                self._finish(player, number)

    async def _deal_to_others(self, tournament: Tournament, others: list[Follower]) -> None:
        if others:
            waited_ms = self._services.database.now() - (tournament.round_opened_at or 0)
            await asyncio.sleep(max(0, OTHER_DEVICES_WAIT_MS - max(0, waited_ms)) / 1000)
            await self._deal_to(tournament, sorted(others, key=_is_away, reverse=True))

    def _finish(self, player: str, number: int) -> None:
        for follower in self._being_dealt.pop(player):
            follower.dealt_round = max(follower.dealt_round, number)
        self._on_done(player)

    async def _deal_to(self, tournament: Tournament, followers: Sequence[Follower]) -> None:
        """Of one player's connections, the last is dealt."""
        free = {one.player: one for one in followers if _is_free(one, tournament)}
        if free and self._services.database.now() <= rounds.dealing_until(tournament):
            order = await self._services[TournamentStore].indexes(tournament.code, list(free))
            ranked = sorted(free.values(), key=lambda one: order[one.player])
            groups = [ranked[at : at + HEAT_SIZE] for at in range(0, len(ranked), HEAT_SIZE)]
            turns = asyncio.Semaphore(HEATS_AT_ONCE)
            await _all_of(self._deal_heat(tournament, group, turns) for group in groups)

    async def _deal_heat(
        self, tournament: Tournament, group: list[Follower], turns: asyncio.Semaphore
    ) -> None:
        new = [one.caller for one in group if not one.part.dealt]
        async with turns:
            guests = {one.guest: one.connection.id for one in new}
            heat = await self._heats.deal(tournament, tournament.round, guests) if new else None
        await _all_of(self._seat(tournament, follower, heat) for follower in group)

    async def _seat(self, tournament: Tournament, follower: Follower, heat: Heat | None) -> None:
        player = follower.player
        if heat and player in heat.players:
            await _take_seat(follower, heat.code)
        # An earlier try may have claimed the round for this very connection, and then failed.
        elif room := await self._heats.running_room(tournament, player):
            own = room.seat_of(player)
            holder = own.holder if own else ""
            if holder == follower.caller.connection.id or (holder and not room.is_present(player)):
                await _take_seat(follower, room.code)
        self._finish(player, tournament.round)


async def _take_seat(follower: Follower, code: str) -> None:
    """Enters a heat that has a seat for this player, between the connection's own requests."""
    for _ in range(SEATING_TRIES):
        async with follower.caller.connection.lock:
            if not follower.followed:
                return
            try:
                await follower.caller[Membership].take_reserved_seat(code)
                return
            except Refusal as refusal:
                if refusal.code == Code.UNAVAILABLE:
                    raise
                if refusal.code != Code.STILL_PLAYING:  # as its last heat may still seem to be
                    return
        await asyncio.sleep(RETRY_S)


def _is_away(follower: Follower) -> bool:
    return follower.caller.connection.away


def _is_free(follower: Follower, tournament: Tournament) -> bool:
    """Says whether it is in no other race. This node may not yet have seen its last heat finish."""
    room = follower.caller[Membership].room_if_any()
    is_own_heat = room and room.race.round and room.race.round.tournament == tournament.code
    return room is None or bool(is_own_heat) or not room.is_committed(follower.player)


async def _all_of(jobs: Iterable[Awaitable[None]]) -> None:
    """Runs jobs side by side. One that fails stops no other, and is raised at the end."""
    for failure in filter(None, await asyncio.gather(*jobs, return_exceptions=True)):
        raise failure
