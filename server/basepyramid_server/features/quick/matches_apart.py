"""Gives a lone searcher a rated match played apart: a stranger's waiting run, or a fresh deal."""

from contextlib import suppress
from functools import partial

from basepyramid_protocol.variants import BASE
from basepyramid_server.features.careers.store import CareerStore
from basepyramid_server.features.challenges.attempts import Challenges
from basepyramid_server.features.challenges.rules.rooms import attempt_room, recorded_seat
from basepyramid_server.features.challenges.rules.state import Challenge, Entry, SharedDeal
from basepyramid_server.features.challenges.store import ChallengeStore, matches_key
from basepyramid_server.net.rate_limits import AddressLimits
from basepyramid_server.race import kinds
from basepyramid_server.race.room import Room, Seat
from basepyramid_server.rooms.attempts import Attempts
from basepyramid_server.runtime.services import Service
from basepyramid_server.store.deals import Pool
from basepyramid_server.store.encoding import Unreadable

MAX_WAITING = 5  # of one player's runs
POOLS = [Pool(BASE.name, grade) for grade in kinds.APART.deal_grades]


class MatchesApart(Service):
    async def running(self, player: str) -> Room | None:
        """Gives the room of a run that this player is in. One whose countdown they left is over."""
        store = self._services[ChallengeStore]
        if not (code := await store.last_match(player)) or not (table := await store.load(code)):
            return None
        room = await self._services[Attempts].running(store.ledger(table.challenge), player)
        if room and room.state == "waiting":
            await self._services[Attempts].drop_if_waiting(room.code)
            return None
        seat = room.seat_of(player) if room else None
        return room if seat and seat.playing else None

    async def room_for(self, player: str, rating: int, address: AddressLimits) -> Room | None:
        """Gives None if no run waits for them, and too many of their own do."""
        services = self._services
        for code in await services[ChallengeStore].waiting_near(rating):
            with suppress(Unreadable):
                if room := await self._take(code, player):
                    return room
        if await self._count_waiting(player) >= MAX_WAITING:
            return None
        await address.spend("new_challenges")
        seed, grade = await self._services[Challenges].take_deal(POOLS)
        match = await services[Challenges].create(player, SharedDeal(seed, grade=grade), rated=True)
        return await self._start(match, player, None)

    async def _take(self, code: str, player: str) -> Room | None:
        """Gives a room with this waiting run in it. A run that can never be matched is dropped."""
        services, store = self._services, self._services[ChallengeStore]
        if (table := await store.load(code)) and table.is_waiting(services.database.now()):
            match = table.challenge
            is_free = await services[Attempts].has_space(store.ledger(match))
            if match.sender == player or not is_free:
                return None
            if rival := await self._seat_for(table.entries[match.sender]):
                return await self._start(match, player, rival)
        await store.withdraw(code)
        return None

    async def _seat_for(self, run: Entry) -> Seat | None:
        career = await self._services[CareerStore].load(run.player, days=())
        finished = await self._services.races.find(run.race)
        if career is None or career.banned or finished is None:
            return None
        return recorded_seat(run, career.name, career.rating, finished.steps[run.player])

    async def _start(self, match: Challenge, player: str, rival: Seat | None) -> Room | None:
        services = self._services
        build = partial(attempt_room, challenge=match, player=player, rival=rival)
        ledger = services[ChallengeStore].ledger(match)
        if room := await self._services[Attempts].start(ledger, player, match.closes_at, build):
            await services.players.set_field(player, "last_match", match.code)
        return room

    async def _count_waiting(self, player: str) -> int:
        store = self._services[ChallengeStore]
        tables = await store.load_each(await store.codes_of(player, matches_key))
        return sum(table.is_waiting(self._services.database.now()) for table in tables)
