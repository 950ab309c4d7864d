"""Hands each of a guest's requests to what serves it."""

import asyncio
from typing import TypeAlias, assert_never

from websockets.frames import CloseCode

from basepyramid_protocol import Code, Refusal, codes, events, requests
from basepyramid_server.game.solver import Solution
from basepyramid_server.node import jobs
from basepyramid_server.node.allowances import Address, TooMany
from basepyramid_server.node.connection import Connection, Frame
from basepyramid_server.node.search import Search
from basepyramid_server.node.services import Services
from basepyramid_server.node.visit import Visit
from basepyramid_server.race import seating
from basepyramid_server.race.advice import hint_of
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
        self, connection: Connection, guest: Guest, services: Services, address: Address
    ) -> None:
        self.player = guest.player
        self._connection, self._services, self._address = connection, services, address
        self._visit = Visit(connection, guest, services)
        self.move = self._visit.move
        self._search = Search(connection, self._visit, services)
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
            await self._visit.settle()
            self._connection.answer(Frame(await self._read(asked)))
        elif isinstance(asked, Analysing):
            await self._analyse(asked)
        elif isinstance(asked, OfClubs):
            self._address.spend_here("lookups")
            await self._change_clubs(asked)
            self._connection.answer(Frame(await self._services.reports.clubs(self.player)))
        else:
            self._connection.answer(Frame(await self._other(asked)))
            if isinstance(asked, requests.Forget):
                self._connection.close("forgotten", CloseCode.NORMAL_CLOSURE)

    async def close(self) -> None:
        self._visit.disconnect()
        if self._analysis:
            self._analysis.cancel()
        await self._search.stop()

    async def _enter(self, asked: Entering) -> None:
        visit, archive = self._visit, self._services.archive
        if isinstance(asked, requests.Join | requests.Watch):
            enter = visit.join if isinstance(asked, requests.Join) else visit.watch
            try:
                async with self._address.guessing():
                    await enter(asked.room)
            except TooMany:
                # A neighbour's guessing must not keep anybody from the seat that they have.
                if not await visit.belongs_to(asked.room):
                    raise
                await enter(asked.room)
            return
        await self._address.spend("new_rooms")
        match asked:
            case requests.Create():
                await visit.create(asked)
            case requests.Daily():
                await visit.daily()
            case requests.Practice():
                await visit.practise(await archive.deal_of_day(asked, self.player))
            case requests.Retry():
                await visit.practise(await archive.retry(asked, self.player))
            case requests.Ghost():
                await visit.practise(*await archive.ghost(asked, self.player))
            case _:
                assert_never(asked)

    async def _act(self, asked: InRoom) -> None:
        visit = self._visit
        match asked:
            case requests.Leave():
                await visit.leave()
            case requests.Ready():
                await visit.act(seating.set_ready, asked.ready)
            case requests.Resign():
                await visit.act(seating.resign)
            case requests.Rematch():
                await visit.act(seating.rematch, codes.new_race_id())
            case requests.Start():
                await visit.act(seating.start)
            case requests.Kick():
                await visit.act(seating.kick, asked.player)
            case requests.AddBot():
                await visit.act(seating.add_bot, asked.level)
            case requests.Lock():
                await visit.act(seating.lock, asked.locked)
            case requests.HandOver():
                await visit.act(seating.hand_over, asked.player)
            case _:
                assert_never(asked)

    async def _read(self, asked: Reading) -> events.Event:
        reports = self._services.reports
        match asked:
            case requests.Rooms():
                return await reports.rooms()
            case requests.Day():
                return await reports.day(asked, self.player)
            case requests.Leaderboard():
                return await reports.leaderboard(asked, self.player)
            case requests.Ladder():
                return await reports.ladder(asked, self.player)
            case requests.Profile():
                return await reports.profile(asked, self.player)
            case requests.Replay():
                self._address.spend_here("replays")
                async with self._address.guessing():
                    return await self._services.archive.replay(asked, self.player)

    async def _analyse(self, asked: Analysing) -> None:
        """In the background, so that moves do not wait for the solver. Only the newest is kept."""
        self._address.spend_here("analyses")
        track = await self._visit.board_to_hint() if isinstance(asked, requests.Hint) else None
        services, answer = self._services, self._connection.answer_later()

        async def find() -> events.Event:
            if isinstance(asked, requests.Review):
                return await services.archive.review(asked, self.player)
            assert track
            found = await services.analyst.ask(Solution, jobs.hint, track.board)
            return hint_of(track.race, track.seq, found)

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
        services, visit = self._services, self._visit
        match asked:
            case requests.History():
                return visit.history()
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
                visit.guest = visit.guest._replace(name=asked.name)
                return await services.reports.profile(requests.Profile(), self.player)
            case requests.Link():
                return events.Link(*await services.store.players.issue_link(self.player))
            case requests.Forget():
                await visit.step_out()
                await self._search.stop()
                await services.clerk.forget(self.player)
                return events.Forgotten()
