"""All that a handler knows about the connection whose request it is serving."""

import asyncio
import logging
from contextlib import suppress
from functools import partial

from basepyramid_protocol import Code, Refusal, events
from basepyramid_server.node.api.following import Following
from basepyramid_server.node.api.matchmaking import MatchSearch
from basepyramid_server.node.api.membership import Membership
from basepyramid_server.node.net.connection import Connection, Outgoing
from basepyramid_server.node.net.rate_limits import AddressLimits
from basepyramid_server.node.services import Services
from basepyramid_server.race.history.career import Outcome
from basepyramid_server.race.room import Guest
from basepyramid_server.store.credentials import SignedOut

RETRY_S = 1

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
        services.player_channels.add(self.player, self)

    async def close(self) -> None:
        self.services.player_channels.remove(self.player, self)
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
        read = partial(self.services.store.credentials.signed_in, self.player, self.token_digest)
        with suppress(Refusal):  # nearly always nothing has changed, and no request need wait
            stored = await read()
            if stored.was_removed:
                await self._tell_of_removals()
            if stored.name == self.membership.guest.name:
                return True
        async with self.connection.lock:
            try:
                await self.membership.rename((await read()).name)
            except Refusal as refusal:
                if refusal.code == Code.UNAVAILABLE:
                    return False
                message = self.services.with_contact(refusal).message
                error = events.Error(refusal.code, message)
                if refusal.code == Code.BAD_TOKEN:
                    error.reason = "signed_out" if isinstance(refusal, SignedOut) else "deleted"
                self.connection.send(Outgoing(error))
                self.connection.close(refusal.code)
        return True
