"""The tournament that a connection follows."""

import asyncio
from contextlib import suppress

from basepyramid_protocol import Code, Refusal, codes, events
from basepyramid_server.node.api.membership import Membership
from basepyramid_server.node.net.connection import Connection
from basepyramid_server.node.services import Services
from basepyramid_server.race.room import Guest, Room
from basepyramid_server.store.tournaments import TournamentSnapshot
from basepyramid_server.tournament import messages

SEATING_TRIES, SEATING_RETRY_S = 10, 0.2


class Following:
    """A `Follower` of one tournament's feed at a time. That protocol explains its attributes."""

    def __init__(self, connection: Connection, membership: Membership, services: Services) -> None:
        self.connection, self._membership, self._services = connection, membership, services
        self.followed: str | None = None  # the tournament's own code
        self.code, self.entered, self.plays, self.since, self.dealt_round = "", False, False, 0, 0
        self.told: events.Tournament | None = None
        self.told_at = 0
        self.field_told: events.Field | None = None

    @property
    def guest(self) -> Guest:
        return self._membership.guest

    def follow(self, stored: TournamentSnapshot, typed: str, *, plays: bool) -> events.Tournament:
        """Follows a tournament from now on, and gives the answer that says so."""
        tournament, feeds = stored.tournament, self._services.tournament_feeds
        if self.followed != tournament.code:
            self.stop()
        # It has been here since then, unless it was not yet waiting to be dealt.
        if not (self.followed and self.plays and self.entered):
            self.since, self.dealt_round = stored.now, 0
        self.followed, self.code = tournament.code, codes.tidy_code(typed)
        self.entered, self.plays, self.field_told = stored.entered, plays, None
        feeds.add(self, stored)
        return self.describe(stored, self.code)

    def describe(self, stored: TournamentSnapshot, code: str) -> events.Tournament:
        message = messages.describe(
            stored.tournament, stored.entrants, code, entered=stored.entered
        )
        if self.followed == stored.tournament.code:
            self.told, self.told_at = message, stored.now
        return message

    def stop(self) -> None:
        if self.followed:
            self._services.tournament_feeds.remove(self, self.followed)
        self.followed = None

    def room(self) -> Room | None:
        with suppress(Refusal):
            return self._membership.here()[1].replica.room
        return None

    async def take_seat(self, code: str) -> None:
        """Enters a heat that has a seat for this player, between the connection's own requests."""
        for _ in range(SEATING_TRIES):
            async with self.connection.lock:
                if self.followed is None:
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
