"""Follows one tournament on one node: tells its followers, and deals each round to its entrants.

No list is kept of who is connected. When a round opens, each node deals it to its own.
"""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Iterable, Mapping
from contextlib import suppress
from typing import Protocol

from basepyramid_protocol import Refusal, events
from basepyramid_server.node.net.connection import Connection, Outgoing
from basepyramid_server.node.tournaments.field import Field
from basepyramid_server.node.tournaments.heats import Heats
from basepyramid_server.race.room import Guest, Room, Round
from basepyramid_server.store import keys
from basepyramid_server.store.rounds import LiveScore
from basepyramid_server.store.store import Store
from basepyramid_server.store.subscriber import Subscriber
from basepyramid_server.store.tournaments import TournamentSnapshot
from basepyramid_server.tournament import messages, rounds
from basepyramid_server.tournament.heats import HEAT_SIZE
from basepyramid_server.tournament.state import Heat, Tournament

TICK_S, RETRY_S = 1, 0.2
HEATS_AT_ONCE = 16
SENDS_A_TURN = 50

log = logging.getLogger(__name__)


class Follower(Protocol):
    connection: Connection
    code: str  # the one that it came in by
    entered: bool
    plays: bool  # it is to be dealt rounds
    since: int  # when it began to follow
    dealt_round: int
    told: events.Tournament | None
    told_at: int  # when that was read
    field_told: events.Field | None

    @property
    def guest(self) -> Guest: ...

    def room(self) -> Room | None: ...

    async def take_seat(self, code: str) -> None: ...


class TournamentFeed:
    def __init__(self, code: str, store: Store, heats: Heats) -> None:
        self.followers: dict[Follower, None] = {}  # the latest last
        self.names: dict[str, str] = {}  # of those in the field
        self._code, self._store, self._heats = code, store, heats
        self._stored: TournamentSnapshot | None = None
        self._changed = asyncio.Event()
        self._ticked = 0.0
        self._reported: dict[str, LiveScore] = {}
        self.task = asyncio.create_task(self._run())

    def on_subscribed(self) -> None:
        self._changed.set()

    def on_event(self, event: bytes) -> None:
        """An event is empty, or names a player who is no longer an entrant."""
        for follower in self.followers if event else ():
            if follower.guest.player == event.decode():
                follower.entered = False
        self._changed.set()

    def add(self, follower: Follower, stored: TournamentSnapshot) -> None:
        self.followers[follower] = None
        known = self._stored
        is_countdown = stored.now <= (stored.tournament.round_starts_at or 0)
        if is_countdown or known is None or known.rev < stored.rev:
            self._changed.set()

    async def _run(self) -> None:
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(max(0, self._ticked + TICK_S - time.monotonic())):
                    await self._changed.wait()
            try:
                await self._look()
            except Exception as error:
                if not isinstance(error, Refusal):
                    log.exception("A tournament could not be followed.")
                self._changed.set()
                await asyncio.sleep(RETRY_S if isinstance(error, Refusal) else TICK_S)

    async def _look(self) -> None:
        if is_tick := time.monotonic() >= self._ticked + TICK_S:
            self._ticked = time.monotonic()
        if self._changed.is_set() or self._stored is None:
            self._changed.clear()
            self._stored = await self._store.tournaments.load(self._code)
        tournament = self._stored.tournament
        await self._tell(self._stored, everything=is_tick)
        if tournament.round_starts_at is not None:
            await self._deal(tournament, tournament.round_starts_at)
            if is_tick and self._store.database.now() >= tournament.round_starts_at:
                await self._tell_field(tournament)
        else:
            self._reported = {}

    async def _tell(self, stored: TournamentSnapshot, *, everything: bool) -> None:
        """Sends each follower what it lacks. Small changes wait for the next tick."""
        frames: dict[tuple[str, bool], Outgoing] = {}
        for count, follower in enumerate(list(self.followers), start=1):
            # It may have been answered from a later reading than this one.
            if follower not in self.followers or follower.told_at > stored.now:
                continue
            if (key := (follower.code, follower.entered)) not in frames:
                message = messages.describe(
                    stored.tournament, stored.entrants, key[0], entered=key[1]
                )
                frames[key] = Outgoing(message)
            news, told = frames[key].message, follower.told
            assert isinstance(news, events.Tournament)
            if news is not told and news != told and (everything or _gist(news) != _gist(told)):
                follower.told = news
                follower.connection.send(frames[key])
                if count % SENDS_A_TURN == 0:
                    await asyncio.sleep(0)

    async def _deal(self, tournament: Tournament, starts_at: int) -> None:
        waiting = [
            one
            for one in self.followers
            if one.dealt_round < tournament.round and one.since <= starts_at
        ]
        # Of a player's connections, the latest is dealt.
        free = {
            one.guest.player: one
            for one in waiting
            if one.plays and one.entered and _is_free(one, tournament)
        }
        if free and self._store.database.now() <= rounds.dealing_until(tournament):
            order = await self._store.tournaments.indexes(tournament.code, list(free))
            ranked = sorted(free.values(), key=lambda one: order[one.guest.player])
            groups = [ranked[at : at + HEAT_SIZE] for at in range(0, len(ranked), HEAT_SIZE)]
            turns = asyncio.Semaphore(HEATS_AT_ONCE)
            await _all_of(self._deal_heat(tournament, group, turns) for group in groups)
        for follower in waiting:
            follower.dealt_round = tournament.round

    async def _deal_heat(
        self, tournament: Tournament, group: list[Follower], turns: asyncio.Semaphore
    ) -> None:
        async with turns:
            heat = await self._heats.deal(
                tournament, tournament.round, {f.guest: f.connection.id for f in group}
            )
        await _all_of(self._seat(tournament, follower, heat) for follower in group)

    async def _seat(self, tournament: Tournament, follower: Follower, heat: Heat | None) -> None:
        player = follower.guest.player
        if heat and player in heat.players:
            await follower.take_seat(heat.code)
        # An earlier try may have claimed the round for this very connection, and then failed.
        elif (room := await self._heats.running_room(tournament, player)) and (
            own := room.seat_of(player)
        ):
            is_free = own.holder == follower.connection.id or not room.is_present(player)
            if own.holder and is_free:
                await follower.take_seat(room.code)
        follower.dealt_round = tournament.round

    async def _tell_field(self, tournament: Tournament) -> None:
        rooms = {room.code: room for one in self.followers if (room := one.room())}
        here = {
            seat.player: LiveScore(seat.score.left, seat.score.discard_ms, seat.playing)
            for room in rooms.values()
            if room.race.round == Round(tournament.code, tournament.round)
            and room.kind.ranked
            and room.state != "countdown"
            for seat in room.seats
        }
        news = {
            player: score for player, score in here.items() if self._reported.get(player) != score
        }
        scores = await self._store.rounds.exchange_field(tournament.code, news)
        self._reported = here
        self.names |= await self._store.players.names(scores.keys() - self.names.keys())
        field = Field(tournament, scores, self.names)
        for count, follower in enumerate(list(self.followers), start=1):
            if (message := field.seen_by(follower.guest.player)) != follower.field_told:
                follower.field_told = message
                follower.connection.send(Outgoing(message))
            if count % SENDS_A_TURN == 0:
                await asyncio.sleep(0)


class TournamentFeeds:
    """Keeps one feed for each tournament that this node's connections follow."""

    def __init__(self, store: Store, subscriber: Subscriber, heats: Heats) -> None:
        self._subscriber = subscriber
        self._new: Callable[[str], TournamentFeed] = lambda code: TournamentFeed(code, store, heats)
        self._open: dict[str, TournamentFeed] = {}

    def add(self, follower: Follower, stored: TournamentSnapshot) -> None:
        if (code := stored.tournament.code) not in self._open:
            self._open[code] = self._new(code)
            self._subscriber.follow(keys.tournament(code), self._open[code])
        self._open[code].add(follower, stored)

    def remove(self, follower: Follower, code: str) -> None:
        del self._open[code].followers[follower]
        if not self._open[code].followers:
            self._open.pop(code).task.cancel()
            self._subscriber.unfollow(keys.tournament(code))

    def show_names(self, names: Mapping[str, str]) -> None:
        for feed in self._open.values():
            feed.names |= {player: names[player] for player in feed.names.keys() & names.keys()}


def _gist(message: events.Tournament | None) -> object:
    """Gives the fields whose change is told at once."""
    return message and (message.stage, message.round, message.next_round_at_ms, message.entered)


def _is_free(follower: Follower, tournament: Tournament) -> bool:
    """Says whether it is in no other race. This node may not yet have seen its last heat finish."""
    room = follower.room()
    is_own_heat = room and room.race.round and room.race.round.tournament == tournament.code
    return room is None or bool(is_own_heat) or not room.is_committed(follower.guest.player)


async def _all_of(jobs: Iterable[Awaitable[None]]) -> None:
    """Runs jobs side by side. One that fails stops no other, and is raised at the end."""
    for failure in filter(None, await asyncio.gather(*jobs, return_exceptions=True)):
        raise failure
