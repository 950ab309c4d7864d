"""The tournaments that a connection follows."""

import asyncio
from contextlib import suppress

from basepyramid_protocol import Code, Refusal, codes, events
from basepyramid_server.features.tournaments.entrant_store import EntrantStore
from basepyramid_server.features.tournaments.feed import TournamentFeeds
from basepyramid_server.features.tournaments.follower import Follower
from basepyramid_server.features.tournaments.rules import messages
from basepyramid_server.features.tournaments.rules.state import Tournament
from basepyramid_server.features.tournaments.store import TournamentSnapshot, TournamentStore
from basepyramid_server.net.dispatch import Caller
from basepyramid_server.race.room import Guest, Room
from basepyramid_server.rooms.membership import Membership

SEATING_TRIES, SEATING_RETRY_S = 10, 0.2
MAX_FOLLOWED = 12


class Following:
    """Follows the tournament last asked for, and with `plays_all` those that its player is in."""

    def __init__(self, caller: Caller) -> None:
        self._caller, self.connection, self._services = caller, caller.connection, caller.services
        self._membership = caller[Membership]
        self.plays_all = False
        self._followers: dict[str, Follower] = {}  # by each tournament's own code, the latest last

    @property
    def guest(self) -> Guest:
        return self._caller.guest

    def play_all(self, plays: bool) -> None:
        self.plays_all = plays
        for follower in self._followers.values():
            follower.plays &= plays

    def came_in_by(self, code: str) -> bool:
        return any(follower.code == code for follower in self._followers.values())

    def code_for(self, own_code: str) -> str:
        """Gives the code that a tournament is followed by, or else its own."""
        follower = self._followers.get(own_code)
        return follower.code if follower else own_code

    async def follow(
        self, stored: TournamentSnapshot, typed: str, *, plays: bool
    ) -> events.Tournament:
        """Follows a tournament from now on, and gives the answer that says so."""
        code = stored.tournament.code
        follower, upcoming = await self._read(stored, typed)
        if follower.part.closed == follower.window:
            await self._services[EntrantStore].note_closed(code, follower.player, "")
        self._followers.pop(code, None)
        follower.plays, follower.field_told = plays or self.plays_all, None
        self._followers[code] = follower
        self._services[TournamentFeeds].add(follower, code)
        for earliest in list(self._followers)[:-MAX_FOLLOWED]:
            self.drop(earliest)
        return self._tell(follower, stored, upcoming)

    async def describe(self, stored: TournamentSnapshot, typed: str) -> events.Tournament:
        """Gives an answer about a tournament, which this connection may or may not follow."""
        follower, upcoming = await self._read(stored, typed)
        return self._tell(follower, stored, upcoming)

    def drop_others(self, code: str) -> None:
        """Stops following all but this one, and those whose rounds it is still to be dealt."""
        for other, follower in list(self._followers.items()):
            if other != code and not (self.plays_all and _has_more(follower)):
                self.drop(other)

    def drop(self, code: str) -> None:
        if follower := self._followers.pop(code, None):
            self._services[TournamentFeeds].remove(follower, code)

    async def close(self) -> None:
        followers, store = dict(self._followers), self._services[EntrantStore]
        for code in followers:
            self.drop(code)
        with suppress(Refusal):
            for code, follower in followers.items():
                if follower.part.device == follower.window and _has_more(follower):
                    await store.note_closed(code, follower.player, follower.window)

    def room(self) -> Room | None:
        return self._membership.room_if_any()

    def is_seated(self) -> bool:
        with suppress(Refusal):
            return self._membership.here()[0].seated
        return False

    async def take_seat(self, code: str) -> None:
        """Enters a heat that has a seat for this player, between the connection's own requests."""
        for _ in range(SEATING_TRIES):
            async with self.connection.lock:
                if not self._followers:
                    return
                try:
                    await self._membership.take_reserved_seat(code)
                    return
                except Refusal as refusal:
                    if refusal.code == Code.UNAVAILABLE:
                        raise
                    if refusal.code != Code.STILL_PLAYING:  # as its last heat may still seem to be
                        return
            await asyncio.sleep(SEATING_RETRY_S)

    async def _read(
        self, stored: TournamentSnapshot, typed: str
    ) -> tuple[Follower, Tournament | None]:
        """Gives its follower, brought up to date, and the next in its series."""
        part = await self._services[EntrantStore].part(stored.tournament, self.guest.player)
        upcoming = await self._services[TournamentStore].upcoming(stored.tournament)
        fresh = Follower(self, self.guest.player, codes.tidy_code(typed), part)
        follower = self._followers.get(stored.tournament.code, fresh)
        follower.code = fresh.code
        follower.learn(part, stored.now)
        return follower, upcoming

    def _tell(
        self, follower: Follower, stored: TournamentSnapshot, upcoming: Tournament | None
    ) -> events.Tournament:
        reader = follower.reader(stored, stored.now)
        follower.told = messages.describe(stored.tournament, stored.entrants, reader, upcoming)
        follower.told_at = stored.now
        return follower.told


def _has_more(follower: Follower) -> bool:
    return follower.part.is_entrant and not (follower.told and follower.told.stage == "finished")
