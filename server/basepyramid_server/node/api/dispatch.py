"""Hands each of a guest's requests to what serves it."""

import asyncio
from typing import TypeAlias, assert_never

from websockets.frames import CloseCode

from basepyramid_protocol import Code, Refusal, codes, events, requests
from basepyramid_server.game.solver import Solution
from basepyramid_server.node.api.matchmaking import MatchSearch
from basepyramid_server.node.api.membership import Membership
from basepyramid_server.node.net.connection import Connection, Outgoing
from basepyramid_server.node.net.rate_limits import AddressLimits, TooMany
from basepyramid_server.node.services import Services
from basepyramid_server.node.solving import jobs
from basepyramid_server.race import seating
from basepyramid_server.race.explanations import hint_of
from basepyramid_server.race.room import Guest

Entering: TypeAlias = (
    requests.Create
    | requests.Join
    | requests.Watch
    | requests.Daily
    | requests.Practice
    | requests.Ghost
    | requests.Retry
)
InRoom: TypeAlias = (
    requests.Leave
    | requests.Ready
    | requests.Resign
    | requests.Rematch
    | requests.Start
    | requests.Kick
    | requests.AddBot
    | requests.Lock
    | requests.HandOver
)
Reading: TypeAlias = (
    requests.Rooms
    | requests.Day
    | requests.Leaderboard
    | requests.Ladder
    | requests.Profile
    | requests.Replay
)
OfClubs: TypeAlias = (
    requests.Clubs
    | requests.CreateClub
    | requests.JoinClub
    | requests.LeaveClub
    | requests.RemoveMember
)
Analysing: TypeAlias = requests.Review | requests.Hint
Other: TypeAlias = (
    requests.History
    | requests.Ping
    | requests.Quick
    | requests.Cancel
    | requests.Rename
    | requests.Link
    | requests.Forget
)


class Desk:
    def __init__(
        self, connection: Connection, guest: Guest, services: Services, address: AddressLimits
    ) -> None:
        self.player = guest.player
        self._connection, self._services, self._address = connection, services, address
        self._membership = Membership(connection, guest, services)
        self.move = self._membership.move
        self._search = MatchSearch(connection, self._membership, services)
        self._analysis: asyncio.Task[events.Event] | None = None

    async def serve(self, asked: Entering | InRoom | Reading | OfClubs | Analysing | Other) -> None:
        # A room's feed answers the first two kinds, and moves, in the order of its events.
        if isinstance(asked, Entering):
            await self._enter(asked)
            await self._search.stop()
        elif isinstance(asked, InRoom):
            await self._act(asked)
        elif isinstance(asked, Reading):
            self._address.spend_here("lookups")
            await self._membership.count_last_race()
            self._connection.answer(Outgoing(await self._read(asked)))
        elif isinstance(asked, Analysing):
            await self._analyse(asked)
        elif isinstance(asked, OfClubs):
            self._address.spend_here("lookups")
            await self._change_clubs(asked)
            self._connection.answer(Outgoing(await self._services.queries.clubs(self.player)))
        else:
            self._connection.answer(Outgoing(await self._other(asked)))
            if isinstance(asked, requests.Forget):
                self._connection.close("forgotten", CloseCode.NORMAL_CLOSURE)

    async def close(self) -> None:
        self._membership.disconnect()
        if self._analysis:
            self._analysis.cancel()
        await self._search.stop()

    async def _enter(self, asked: Entering) -> None:
        membership, replays = self._membership, self._services.replays
        if isinstance(asked, requests.Join | requests.Watch):
            enter = membership.join if isinstance(asked, requests.Join) else membership.watch
            try:
                async with self._address.guessing():
                    await enter(asked.room)
            except TooMany:
                # A neighbour's guessing must not keep anybody from the seat that they have.
                if not await membership.belongs_to(asked.room):
                    raise
                await enter(asked.room)
            return
        await self._address.spend("new_rooms")
        match asked:
            case requests.Create():
                await membership.create(asked)
            case requests.Daily():
                await membership.daily()
            case requests.Practice():
                await membership.practise(await replays.deal_of_day(asked, self.player))
            case requests.Retry():
                await membership.practise(await replays.retry(asked, self.player))
            case requests.Ghost():
                await membership.practise(*await replays.ghost(asked, self.player))
            case _:
                assert_never(asked)

    async def _act(self, asked: InRoom) -> None:
        membership = self._membership
        match asked:
            case requests.Leave():
                await membership.leave()
            case requests.Ready():
                await membership.act(seating.set_ready, asked.ready)
            case requests.Resign():
                await membership.act(seating.resign)
            case requests.Rematch():
                await membership.act(seating.rematch, codes.new_race_id())
            case requests.Start():
                await membership.act(seating.start)
            case requests.Kick():
                await membership.act(seating.kick, asked.player)
            case requests.AddBot():
                await membership.act(seating.add_bot, asked.level)
            case requests.Lock():
                await membership.act(seating.lock, asked.locked)
            case requests.HandOver():
                await membership.act(seating.hand_over, asked.player)
            case _:
                assert_never(asked)

    async def _read(self, asked: Reading) -> events.Event:
        queries = self._services.queries
        match asked:
            case requests.Rooms():
                return await queries.rooms()
            case requests.Day():
                return await queries.day(asked, self.player)
            case requests.Leaderboard():
                return await queries.leaderboard(asked, self.player)
            case requests.Ladder():
                return await queries.ladder(asked, self.player)
            case requests.Profile():
                return await queries.profile(asked, self.player)
            case requests.Replay():
                self._address.spend_here("replays")
                async with self._address.guessing():
                    return await self._services.replays.replay(asked, self.player)

    async def _analyse(self, asked: Analysing) -> None:
        """In the background, so that moves do not wait for the solver. Only the newest is kept."""
        self._address.spend_here("analyses")
        cursor = (
            await self._membership.board_to_hint() if isinstance(asked, requests.Hint) else None
        )
        services, answer = self._services, self._connection.answer_later()

        async def find() -> events.Event:
            if isinstance(asked, requests.Review):
                return await services.replays.review(asked, self.player)
            assert cursor
            found = await services.solver.ask(Solution, jobs.hint, cursor.board)
            return hint_of(cursor.race, cursor.seq, found)

        def tell(task: asyncio.Task[events.Event]) -> None:
            if task.cancelled():
                answer(events.Error(Code.UNAVAILABLE, "A newer question took this one's place."))
            elif isinstance(refusal := task.exception(), Refusal):
                answer(events.Error(refusal.code, refusal.message))
            else:
                answer(task.result())

        if self._analysis:
            self._analysis.cancel()
        self._analysis = asyncio.create_task(find())
        self._analysis.add_done_callback(tell)

    async def _change_clubs(self, asked: OfClubs) -> None:
        clubs = self._services.store.clubs
        await self._services.store.players.name(self.player)  # not deleted from elsewhere
        match asked:
            case requests.CreateClub():
                await self._address.spend("new_rooms")
                await clubs.create(self.player, asked.name)
            case requests.JoinClub():
                async with self._address.guessing():
                    await clubs.join(self.player, asked.invitation)
            case requests.LeaveClub():
                await clubs.leave(asked.club, self.player)
            case requests.RemoveMember():
                await clubs.remove(asked.club, self.player, asked.player)

    async def _other(self, asked: Other) -> events.Event:
        services, membership = self._services, self._membership
        match asked:
            case requests.History():
                return membership.history()
            case requests.Ping():
                return events.Pong(services.database.now())
            case requests.Quick():
                await self._search.start()
                return self._search.state()
            case requests.Cancel():
                await self._search.stop()
                return self._search.state()
            case requests.Rename():
                await services.store.players.rename(self.player, asked.name)
                membership.guest = membership.guest._replace(name=asked.name)
                return await services.queries.profile(requests.Profile(), self.player)
            case requests.Link():
                return events.Link(*await services.store.players.issue_link(self.player))
            case requests.Forget():
                await membership.step_out()
                await self._search.stop()
                await services.recorder.forget(self.player)
                return events.Forgotten()
