"""Gives a lone searcher a rated match played apart: a stranger's waiting run, or a fresh deal."""

from contextlib import suppress
from functools import partial

from basepyramid_protocol.variants import BASE
from basepyramid_server.challenge.rooms import attempt_room, recorded_seat
from basepyramid_server.challenge.state import Challenge, Entry, SharedDeal
from basepyramid_server.node.league.attempts import Attempts
from basepyramid_server.node.league.challenges import Challenges
from basepyramid_server.node.net.rate_limits import AddressLimits
from basepyramid_server.race import kinds
from basepyramid_server.race.room import Room, Seat
from basepyramid_server.store.deals import Pool
from basepyramid_server.store.encoding import Unreadable
from basepyramid_server.store.store import Store

MAX_WAITING = 5  # of one player's runs
POOLS = [Pool(BASE.name, grade) for grade in kinds.APART.deal_grades]


class MatchesApart:
    def __init__(self, store: Store, attempts: Attempts, challenges: Challenges) -> None:
        self._store, self._attempts, self._challenges = store, attempts, challenges

    async def running(self, player: str) -> Room | None:
        """Gives the room of a run that this player is in. One whose countdown they left is over."""
        store = self._store.challenges
        if not (code := await store.last_match(player)) or not (table := await store.load(code)):
            return None
        room = await self._attempts.running(store.ledger(table.challenge), player)
        if room and room.state == "waiting":
            await self._attempts.drop_if_waiting(room.code)
            return None
        seat = room.seat_of(player) if room else None
        return room if seat and seat.playing else None

    async def room_for(self, player: str, rating: int, address: AddressLimits) -> Room | None:
        """Gives None if no run waits for them, and too many of their own do."""
        store = self._store
        for code in await store.challenges.waiting_near(rating):
            with suppress(Unreadable):
                if room := await self._take(code, player):
                    return room
        if await self._count_waiting(player) >= MAX_WAITING:
            return None
        await address.spend("new_challenges")
        seed, grade = await self._challenges.take_deal(POOLS)
        match = await self._challenges.create(player, SharedDeal(seed, grade=grade), rated=True)
        return await self._start(match, player, None)

    async def _take(self, code: str, player: str) -> Room | None:
        """Gives a room with this waiting run in it. A run that can never be matched is dropped."""
        store = self._store
        if (table := await store.challenges.load(code)) and table.is_waiting(store.database.now()):
            match = table.challenge
            is_free = await self._attempts.has_space(store.challenges.ledger(match))
            if match.sender == player or not is_free:
                return None
            if rival := await self._seat_for(table.entries[match.sender]):
                return await self._start(match, player, rival)
        await store.challenges.withdraw(code)
        return None

    async def _seat_for(self, run: Entry) -> Seat | None:
        career = await self._store.careers.load(run.player, days=())
        finished = await self._store.races.find(run.race)
        if career is None or career.banned or finished is None:
            return None
        return recorded_seat(run, career.name, career.rating, finished.steps[run.player])

    async def _start(self, match: Challenge, player: str, rival: Seat | None) -> Room | None:
        store = self._store
        build = partial(attempt_room, challenge=match, player=player, rival=rival)
        ledger = store.challenges.ledger(match)
        if room := await self._attempts.start(ledger, player, match.closes_at, build):
            await store.players.set_field(player, "last_match", match.code)
        return room

    async def _count_waiting(self, player: str) -> int:
        store = self._store.challenges
        tables = await store.load_each(await store.codes_of(player, "matches"))
        return sum(table.is_waiting(self._store.database.now()) for table in tables)
