"""All that a handler knows about the connection whose request it is serving."""

import asyncio
import logging
from contextlib import suppress

from basepyramid_protocol import Code, Refusal, codes, events
from basepyramid_server.node.api.following import Following
from basepyramid_server.node.api.matchmaking import MatchSearch
from basepyramid_server.node.api.membership import Membership
from basepyramid_server.node.net.connection import Connection, Outgoing
from basepyramid_server.node.net.rate_limits import AddressLimits
from basepyramid_server.node.services import Services
from basepyramid_server.race.history.career import Outcome
from basepyramid_server.race.room import Guest
from basepyramid_server.store.credentials import SignedIn

RETRY_S = 1
AFTER_RACE_MS = 60_000  # that a member stays signed in past a race's limit, to see its result

log = logging.getLogger(__name__)


class Caller:
    """One connection, from its `hello` until `close`. It follows its player's channel meanwhile."""

    def __init__(
        self,
        connection: Connection,
        guest: Guest,
        token_digest: str,
        services: Services,
        address: AddressLimits,
    ) -> None:
        self.player, self.token_digest = guest.player, token_digest
        self.connection, self.services, self.address = connection, services, address
        self.membership = Membership(connection, guest, services)
        self.search = MatchSearch(connection, self.membership, services, address)
        self.following = Following(connection, self.membership, services)
        self.analysis: asyncio.Task[None] | None = None  # a review or hint that is under way
        self._removals_told: set[str] = set()  # clubs
        self._account_is_stale = False
        self._account_reader: asyncio.Task[None] | None = None
        self._signed_in_until: int | None = None  # a member's, as last read
        services.player_channels.add(self.player, self)
        if codes.is_member_id(self.player):
            services.sign_in_checks.add(self._check_sign_in)

    async def close(self) -> None:
        self.services.player_channels.remove(self.player, self)
        self.services.sign_in_checks.discard(self._check_sign_in)
        self.services.happening.drop(self.connection)
        self.following.stop()
        self.membership.disconnect()
        for task in (self.analysis, self._account_reader):
            if task:
                task.cancel()
        await self.search.stop()

    def on_account_changed(self) -> None:
        """Reads the player again soon, as they may have been renamed, banned or signed out."""
        self._account_is_stale = True
        if self._account_reader is None:
            self._account_reader = asyncio.create_task(self._follow_account())

    def on_race_counted(self, outcome: Outcome) -> None:
        """Tells the client how a race of theirs ended, unless it was there for the result."""
        if not self.membership.sees_result_of(outcome.race):
            self.connection.send(Outgoing(events.RaceOver(outcome.shown(to_owner=True))))

    def on_told(self, event: events.Event) -> None:
        self.connection.send(Outgoing(event))

    def _check_sign_in(self) -> None:
        """Reads the account again if the sign-in has run out, or would during this race."""
        needed = max(self.services.database.now(), self._racing_until())
        if self._signed_in_until is not None and needed > self._signed_in_until:
            self.on_account_changed()

    def _racing_until(self) -> int:
        """Gives how long this connection needs for the race that it is in, or 0."""
        with suppress(Refusal):
            room = self.membership.here()[1].replica.room
            if room.state in ("countdown", "racing") and room.seat_of(self.player):
                return (room.race.ends_at or 0) + AFTER_RACE_MS
        return 0

    async def _read_sign_in(self) -> SignedIn:
        credentials, needed = self.services.store.credentials, self._racing_until()
        # It is stored, so that the member can also reconnect to their race.
        if codes.is_member_id(self.player) and needed > (self._signed_in_until or 0):
            await credentials.extend(self.player, self.token_digest, needed)
        stored = await credentials.signed_in(self.player, self.token_digest)
        self._signed_in_until = stored.until
        return stored

    async def _follow_account(self) -> None:
        try:
            while self._account_is_stale and not self.connection.closing:
                self._account_is_stale = False
                if not await self._read_account():
                    self._account_is_stale = True
                    await asyncio.sleep(RETRY_S)
        except Exception:
            log.exception("A change to a player could not be followed.")
        finally:
            self._account_reader = None

    async def _tell_of_removals(self) -> None:
        removals = await self.services.store.clubs.removals(self.player)
        for news in removals:
            if news.club not in self._removals_told:
                self.connection.send(Outgoing(news))
        self._removals_told = {news.club for news in removals}

    async def _read_account(self) -> bool:
        """Brings this connection into line with its stored player. False if Redis is away."""
        with suppress(Refusal):  # nearly always nothing has changed, and no request need wait
            stored = await self._read_sign_in()
            if stored.was_removed:
                await self._tell_of_removals()
            if stored.name == self.membership.guest.name:
                return True
        async with self.connection.lock:
            try:
                await self.membership.rename((await self._read_sign_in()).name)
            except Refusal as refusal:
                if refusal.code == Code.UNAVAILABLE:
                    return False
                message = self.services.with_contact(refusal).message
                error = events.Error(refusal.code, message)
                if refusal.code == Code.BAD_TOKEN:
                    error.reason = refusal.reason or "deleted"
                self.connection.send(Outgoing(error))
                self.connection.close(refusal.code)
        return True
