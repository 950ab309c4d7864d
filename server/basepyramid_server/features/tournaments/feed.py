"""Follows one tournament on one node, tells its followers of it, and has its rounds dealt."""

import asyncio
import logging
import time
from collections.abc import Sequence
from contextlib import suppress

from msgspec.structs import replace

from basepyramid_protocol import Refusal, events
from basepyramid_server.features.tournaments.dealing import Dealing
from basepyramid_server.features.tournaments.entrant_store import EntrantStore
from basepyramid_server.features.tournaments.follower import Follower
from basepyramid_server.features.tournaments.round_store import RoundStore
from basepyramid_server.features.tournaments.rules import messages
from basepyramid_server.features.tournaments.rules.field import Field, LiveScore
from basepyramid_server.features.tournaments.rules.state import Tournament
from basepyramid_server.features.tournaments.store import (
    TournamentSnapshot,
    TournamentStore,
    tournament_key,
)
from basepyramid_server.net.connection import Outgoing
from basepyramid_server.race.room import Round
from basepyramid_server.rooms.membership import Membership
from basepyramid_server.rooms.renames import RENAMED
from basepyramid_server.runtime.services import Services

TICK_S, RETRY_S = 1, 0.2
SENDS_A_TURN = 50

log = logging.getLogger(__name__)


class TournamentFeed:
    def __init__(self, code: str, services: Services) -> None:
        self.followers: dict[Follower, None] = {}  # the latest last
        self.names: dict[str, str] = {}  # of those in the field
        self._code, self._services = code, services
        self._stored: TournamentSnapshot | None = None
        self._upcoming: Tournament | None = None
        self._changed = asyncio.Event()
        self._stale: set[str] = set()  # the players whose parts must be read again
        self._all_are_stale = True
        self._ticked = 0.0
        self._reported: dict[str, LiveScore] = {}

    def on_subscribed(self) -> None:
        self._all_are_stale = True
        self._changed.set()

    def on_event(self, event: bytes) -> None:
        """An event lists the players whose parts have changed, if any have."""
        self._stale.update(event.decode().split())
        self._changed.set()

    def add(self, follower: Follower) -> None:
        self.followers.pop(follower, None)
        self.followers[follower] = None
        self.on_event(follower.player.encode())  # its part may have changed since it was read

    async def run(self) -> None:
        # A task that ends as cancelled would be in a reference cycle with its task group.
        with suppress(asyncio.CancelledError):
            await self._follow()

    async def _follow(self) -> None:
        async with asyncio.TaskGroup() as deals:
            dealing = Dealing(self._services, deals, lambda player: self.on_event(player.encode()))
            while True:
                with suppress(TimeoutError):
                    async with asyncio.timeout(max(0, self._ticked + TICK_S - time.monotonic())):
                        await self._changed.wait()
                try:
                    await self._look(dealing)
                except Exception as error:
                    if not isinstance(error, Refusal):
                        log.exception("A tournament could not be followed.")
                    self.on_subscribed()
                    await asyncio.sleep(RETRY_S if isinstance(error, Refusal) else TICK_S)

    async def _look(self, dealing: Dealing) -> None:
        if is_tick := time.monotonic() >= self._ticked + TICK_S:
            self._ticked = time.monotonic()
        affected = await self._read() if self._changed.is_set() or self._stored is None else []
        assert self._stored
        tournament = self._stored.tournament
        if is_tick:
            affected = list(self.followers)
        await self._tell(self._stored, affected, everything=is_tick)
        waiting = [one for one in affected if one.awaits_deal(tournament) and one in self.followers]
        dealing.start(tournament, waiting)
        if tournament.round_starts_at is None:
            self._reported = {}
        elif is_tick and self._services.database.now() >= tournament.round_starts_at:
            await self._tell_field(tournament)

    async def _read(self) -> list[Follower]:
        """Reads the tournament and the stale parts. Gives the followers whom that may affect."""
        self._changed.clear()
        stale, self._stale = self._stale, set()
        all_are_stale, self._all_are_stale = self._all_are_stale, False
        known, stored = self._stored, await self._services[TournamentStore].load(self._code)
        tournament = stored.tournament
        # A part says whether its player has been dealt the running round.
        all_are_stale |= known is None or known.tournament.round != tournament.round
        reread = [one for one in self.followers if all_are_stale or one.player in stale]
        players = list({one.player for one in reread})
        parts = await self._services[EntrantStore].parts(tournament, players) if players else {}
        self._upcoming = await self._services[TournamentStore].upcoming(tournament)
        for follower in reread:
            if follower.told_at <= stored.now:
                follower.learn(parts[follower.player], stored.now)
        self._stored = stored
        return reread if known and known.rev == stored.rev else list(self.followers)

    async def _tell(
        self, stored: TournamentSnapshot, followers: Sequence[Follower], *, everything: bool
    ) -> None:
        """Sends each follower what it lacks. Counts that change often wait for the next tick."""
        frames: dict[messages.Reader, Outgoing] = {}
        now = self._services.database.now()
        for count, follower in enumerate(followers, start=1):
            # It may have been answered from a later reading than this one.
            if follower not in self.followers or follower.told_at > stored.now:
                continue
            if (reader := follower.reader(stored, now)) not in frames:
                frames[reader] = Outgoing(stored.described(reader, self._upcoming))
            news, told = frames[reader].message, follower.told
            assert isinstance(news, events.Tournament)
            if news != told and (everything or _gist(news) != _gist(told)):
                follower.told = news
                follower.caller.connection.send(frames[reader])
                if count % SENDS_A_TURN == 0:
                    await asyncio.sleep(0)

    async def _tell_field(self, tournament: Tournament) -> None:
        present = (one.caller[Membership].room_if_any() for one in self.followers)
        rooms = {room.code: room for room in present if room}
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
        scores = await self._services[RoundStore].exchange_field(tournament.code, news)
        self._reported = here
        self.names |= await self._services.players.names(scores.keys() - self.names.keys())
        field = Field(tournament, scores, self.names)
        for count, follower in enumerate(list(self.followers), start=1):
            is_here = follower.plays or follower.caller[Membership].is_seated()
            message = field.seen_by(follower.player, follower.code, plays=is_here)
            if message != follower.field_told:
                follower.field_told = message
                follower.caller.connection.send(Outgoing(message))
            if count % SENDS_A_TURN == 0:
                await asyncio.sleep(0)


class TournamentFeeds:
    """Keeps one feed for each tournament that this node's connections follow."""

    def __init__(self, services: Services) -> None:
        self._services, self._subscriber = services, services.subscriber
        self.open: dict[str, TournamentFeed] = {}
        self._tasks: dict[str, asyncio.Task[None]] = {}

    def add(self, follower: Follower, code: str) -> None:
        if code not in self.open:
            self.open[code] = TournamentFeed(code, self._services)
            self._tasks[code] = asyncio.create_task(self.open[code].run())
            self._subscriber.follow(tournament_key(code), self.open[code])
        self.open[code].add(follower)

    def remove(self, follower: Follower, code: str) -> None:
        del self.open[code].followers[follower]
        if not self.open[code].followers:
            del self.open[code]
            self._tasks.pop(code).cancel()
            self._subscriber.unfollow(tournament_key(code))


@RENAMED.add
async def _show_names(services: Services, names: dict[str, str]) -> None:
    for feed in services[TournamentFeeds].open.values():
        feed.names |= {player: names[player] for player in feed.names.keys() & names.keys()}


def _gist(message: events.Tournament | None) -> events.Tournament | None:
    """Gives the part of a message whose change is told at once."""
    return message and replace(message, entrants=0, standings_version=0)
