"""Gives a lone searcher a rated match played apart: a stranger's waiting run, or a fresh deal."""

from contextlib import suppress
from functools import partial

from basepyramid_protocol.variants import BASE
from basepyramid_server.features.careers.store import CareerStore
from basepyramid_server.features.challenges.attempts import Challenges
from basepyramid_server.features.challenges.rules.rooms import attempt_room, record, recorded_seat
from basepyramid_server.features.challenges.rules.state import Challenge, SharedDeal
from basepyramid_server.features.challenges.store import ChallengeStore, matches_key
from basepyramid_server.net.rate_limits import AddressLimits
from basepyramid_server.race import kinds
from basepyramid_server.race.room import Ghost, Room, Seat, Step
from basepyramid_server.rooms.attempts import Attempts
from basepyramid_server.rooms.bots import FOLLOWING_RUN
from basepyramid_server.rooms.store import RoomStore
from basepyramid_server.rooms.updates import RoomUpdater
from basepyramid_server.runtime.services import Service, Services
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
        if room := await self._start(match, player, None):
            await services[ChallengeStore].offer(match.code, rating)
        return room

    async def _take(self, code: str, player: str) -> Room | None:
        """Gives a room with this first run in it. A run that can never be matched is dropped."""
        services, store = self._services, self._services[ChallengeStore]
        if table := await store.load(code):
            match, ledger = table.challenge, store.ledger(table.challenge)
            if match.sender == player or not await services[Attempts].has_space(ledger):
                return None
            # Reading the run counts one that has just ended, so the table is read again after it.
            run, table = await self.first_run(match), await store.load(code)
            is_unfinished = table is not None and not table.entries
            if is_unfinished and run is None and await ledger.running(match.sender):
                return None  # it has yet to show its cards
            is_waiting = is_unfinished or (table and table.is_waiting(services.database.now()))
            if run and is_waiting and (rival := await self._seat_for(match.sender, run)):
                return await self._start(match, player, rival)
        await store.withdraw(code)
        return None

    async def _seat_for(self, player: str, run: Ghost) -> Seat | None:
        career = await self._services[CareerStore].load(player, days=())
        if career is None or career.banned:
            return None
        return recorded_seat(player, career.name, career.rating, run)

    async def first_run(self, match: Challenge) -> Ghost | None:
        """Gives a match's first run as far as it has gone, or None if it has shown no cards."""
        services, store = self._services, self._services[ChallengeStore]
        if room := await services[Attempts].running(store.ledger(match), match.sender):
            moves = (await services[RoomStore].load(room.code)).moves(match.sender)
            run = Ghost([Step(one.move, one.ms) for one in moves], "playing")
            return run if room.is_dealt else None
        table = await store.load(match.code)
        entry = table.entries.get(match.sender) if table else None
        if not (entry and (finished := await services.races.find(entry.race))):
            return None
        steps = list(finished.steps[match.sender])
        return Ghost(steps, entry.status, interrupted=finished.record.interrupted)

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


@FOLLOWING_RUN.add
async def _follow_first_run(services: Services, room: Room, seat: Seat) -> None:
    """Brings a match's first run up to date in the room of its second."""
    table = await services[ChallengeStore].load(str(room.race.challenge))
    found = await services[MatchesApart].first_run(table.challenge) if table else None

    def catch_up(room: Room) -> None:
        own = room.seat_of(seat.player)
        if own and own.ghost and own.follows_live_run:
            # If its player has been deleted, or Redis has lost it, the match is unrated.
            run = found or Ghost(own.ghost.steps, "timed_out", interrupted=True)
            if len(run.steps) < len(own.ghost.steps):
                run.steps = own.ghost.steps
            record(own, run)
            room.race.interrupted |= run.interrupted

    await services[RoomUpdater].change(room.code, catch_up)
