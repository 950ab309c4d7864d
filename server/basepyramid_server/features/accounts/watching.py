"""Keeps each connection in step with its player, who may be changed from elsewhere."""

import asyncio
from contextlib import suppress

from basepyramid_protocol import Code, Refusal, codec, codes, events, t
from basepyramid_server.features.accounts.credentials import CredentialStore, SignedIn, SignInEnded
from basepyramid_server.features.careers.store import unpack_outcome
from basepyramid_server.features.inbox.following import InboxFollower
from basepyramid_server.features.inbox.store import CHANGED
from basepyramid_server.net.connection import Outgoing
from basepyramid_server.net.dispatch import Caller
from basepyramid_server.rooms.membership import Membership
from basepyramid_server.runtime.rereader import Rereader
from basepyramid_server.runtime.services import BACKGROUND, Services
from basepyramid_server.store import keys
from basepyramid_server.store.encoding import readable
from basepyramid_server.store.players import TOLD

CHECK_S = 1
AFTER_RACE_MS = 60_000  # that a member stays signed in past a race's limit, to see its result


def with_contact(services: Services, refusal: Refusal) -> Refusal:
    """Adds where to turn after a ban or an ended sign-in, when `about` cannot be asked for."""
    if isinstance(refusal, SignInEnded):
        return SignInEnded(services.site.url or services.site.name)
    if refusal.code == Code.BANNED and (contact := services.settings.contact):
        why = t("{ban} Contact: {contact}", ban=refusal.message, contact=contact)
        return Refusal(refusal.code, why)
    return refusal


class AccountWatch:
    """Follows the channel of one connection's player."""

    def __init__(self, caller: Caller) -> None:
        self._caller, self._connection, self._services = caller, caller.connection, caller.services
        self._reader = Rereader(self._read_account)
        self._signed_in_until: int | None = None  # a member's, as last read

    def start(self) -> None:
        self._services[PlayerChannels].add(self._caller.player, self)

    async def close(self) -> None:
        self._services[PlayerChannels].remove(self._caller.player, self)
        self._reader.stop()

    def on_account_changed(self) -> None:
        """Reads the player again soon, as they may have been renamed, banned or signed out."""
        # The inbox too may have changed while nobody listened.
        self._caller[InboxFollower].reader.note_change()
        self._reader.note_change()

    def on_event(self, event: bytes) -> None:
        """Takes an event from the player's channel, which store/keys.py describes."""
        if not event:
            self.on_account_changed()
        elif event == CHANGED:
            self._caller[InboxFollower].reader.note_change()
        elif not event.startswith(TOLD):
            for outcome in readable(unpack_outcome, [event]):
                if not self._caller[Membership].sees_result_of(outcome.race):
                    self._connection.send(Outgoing(events.RaceOver(outcome.shown(to_owner=True))))
        elif told := codec.decode_event(event.removeprefix(TOLD)):
            self._connection.send(Outgoing(told))

    def check_sign_in(self) -> None:
        """Reads the account again if the sign-in has run out, or would during this race."""
        needed = max(self._services.database.now(), self._racing_until())
        if self._signed_in_until is not None and needed > self._signed_in_until:
            self.on_account_changed()

    def _racing_until(self) -> int:
        """Gives how long this connection needs for the race that it is in, or 0."""
        room = self._caller[Membership].room_if_any()
        if room and room.state in ("countdown", "racing") and room.seat_of(self._caller.player):
            return (room.race.ends_at or 0) + AFTER_RACE_MS
        return 0

    async def _read_sign_in(self) -> SignedIn:
        credentials, needed = self._services[CredentialStore], self._racing_until()
        # It is stored, so that the member can also reconnect to their race.
        if codes.is_member_id(self._caller.player) and needed > (self._signed_in_until or 0):
            await credentials.extend(self._caller.player, self._caller.token_digest, needed)
        stored = await credentials.signed_in(self._caller.player, self._caller.token_digest)
        self._signed_in_until = stored.until
        return stored

    async def _read_account(self) -> None:
        """Brings this connection into line with its stored player. Raises if Redis is away."""
        if self._connection.closing:
            return
        with suppress(Refusal):  # nearly always nothing has changed, and no request need wait
            if (await self._read_sign_in()).name == self._caller.guest.name:
                return
        async with self._connection.lock:
            try:
                await self._caller[Membership].rename((await self._read_sign_in()).name)
            except Refusal as refusal:
                if refusal.code == Code.UNAVAILABLE:
                    raise
                message = with_contact(self._services, refusal).message
                error = events.Error(refusal.code, message)
                if refusal.code == Code.BAD_TOKEN:
                    error.reason = refusal.reason or "deleted"
                self._connection.send(Outgoing(error))
                self._connection.close(refusal.code)


class _Channel:
    """One subscription, which all of a player's connections share."""

    __slots__ = ("is_subscribed", "listeners")

    def __init__(self) -> None:
        self.listeners: list[AccountWatch] = []
        self.is_subscribed = False

    def on_subscribed(self) -> None:
        self.is_subscribed = True
        self.on_event(b"")  # a change may have been announced before now

    def on_event(self, event: bytes) -> None:
        for listener in self.listeners:
            listener.on_event(event)


class PlayerChannels:
    def __init__(self, services: Services) -> None:
        self._subscriber = services.subscriber
        self._open: dict[str, _Channel] = {}

    def players(self) -> list[str]:
        """Gives those who are connected to this node."""
        return list(self._open)

    def of_members(self) -> list[AccountWatch]:
        members = filter(codes.is_member_id, self._open)
        return [watch for member in members for watch in self._open[member].listeners]

    def add(self, player: str, listener: AccountWatch) -> None:
        if player not in self._open:
            self._open[player] = _Channel()
            self._subscriber.follow(keys.player(player), self._open[player])
        channel = self._open[player]
        channel.listeners.append(listener)
        if channel.is_subscribed:  # a change may have come between its `hello` and now
            listener.on_account_changed()

    def remove(self, player: str, listener: AccountWatch) -> None:
        listeners = self._open[player].listeners
        listeners.remove(listener)
        if not listeners:
            del self._open[player]
            self._subscriber.unfollow(keys.player(player))


@BACKGROUND.add
async def _check_sign_ins(services: Services) -> None:
    """A check costs no call to Redis until a member's sign-in is near its end."""
    while True:
        await asyncio.sleep(CHECK_S)
        for watch in services[PlayerChannels].of_members():
            watch.check_sign_in()
