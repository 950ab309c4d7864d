"""The tournaments that a connection follows."""

from contextlib import suppress

from basepyramid_protocol import Refusal, codes, events
from basepyramid_server.features.tournaments.entrant_store import EntrantStore
from basepyramid_server.features.tournaments.feed import TournamentFeeds
from basepyramid_server.features.tournaments.follower import Follower
from basepyramid_server.features.tournaments.rules.state import Tournament
from basepyramid_server.features.tournaments.store import TournamentSnapshot, TournamentStore
from basepyramid_server.net.dispatch import Caller

MAX_FOLLOWED = 12


class Following:
    """Follows the tournament last asked for, and with `plays_all` those that its player is in."""

    def __init__(self, caller: Caller) -> None:
        self._caller, self._services = caller, caller.services
        self.plays_all = False
        self._followers: dict[str, Follower] = {}  # by each tournament's own code, the latest last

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
            await self._services[EntrantStore].note(code, follower.player, closed="")
        self._followers.pop(code, None)
        follower.plays, follower.field_told = plays or self.plays_all, None
        self._followers[code] = follower
        self._services[TournamentFeeds].add(follower, code)
        for earliest in list(self._followers)[:-MAX_FOLLOWED]:
            self.drop(earliest)
        return _answer(stored, follower, upcoming)

    async def describe(self, stored: TournamentSnapshot, typed: str) -> events.Tournament:
        """Gives an answer about a tournament, which this connection may or may not follow."""
        return _answer(stored, *await self._read(stored, typed))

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
                    await store.note(code, follower.player, closed=follower.window)

    async def _read(
        self, stored: TournamentSnapshot, typed: str
    ) -> tuple[Follower, Tournament | None]:
        """Gives its follower, brought up to date, and the next in its series."""
        player = self._caller.player
        part = await self._services[EntrantStore].part(stored.tournament, player)
        upcoming = await self._services[TournamentStore].upcoming(stored.tournament)
        fresh = Follower(self._caller, player, codes.tidy_code(typed), part, self._followers)
        follower = self._followers.get(stored.tournament.code, fresh)
        follower.code = fresh.code
        follower.learn(part, stored.now)
        return follower, upcoming


def _answer(
    stored: TournamentSnapshot, follower: Follower, upcoming: Tournament | None
) -> events.Tournament:
    follower.told = stored.described(follower.reader(stored, stored.now), upcoming)
    follower.told_at = stored.now
    return follower.told


def _has_more(follower: Follower) -> bool:
    return follower.part.is_entrant and not (follower.told and follower.told.stage == "finished")
