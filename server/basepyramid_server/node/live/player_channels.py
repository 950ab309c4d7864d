"""Passes what is announced about a player to each of their connections on this node."""

from typing import Protocol

from basepyramid_protocol import codec, events
from basepyramid_server.race.history.career import Outcome
from basepyramid_server.store import keys
from basepyramid_server.store.encoding import readable, unpack_outcome
from basepyramid_server.store.players import TOLD
from basepyramid_server.store.subscriber import Subscriber


class PlayerListener(Protocol):
    def on_account_changed(self) -> None: ...

    def on_race_counted(self, outcome: Outcome) -> None: ...

    def on_told(self, event: events.Event) -> None: ...


class _Channel:
    """One subscription, which all of a player's connections share."""

    __slots__ = ("is_subscribed", "listeners")

    def __init__(self) -> None:
        self.listeners: list[PlayerListener] = []
        self.is_subscribed = False

    def on_subscribed(self) -> None:
        self.is_subscribed = True
        self.on_event(b"")  # a change may have been announced before now

    def on_event(self, event: bytes) -> None:
        for listener in self.listeners:
            if not event:
                listener.on_account_changed()
            elif not event.startswith(TOLD):
                for outcome in readable(unpack_outcome, [event]):
                    listener.on_race_counted(outcome)
            elif told := codec.decode_event(event.removeprefix(TOLD)):
                listener.on_told(told)


class PlayerChannels:
    def __init__(self, subscriber: Subscriber) -> None:
        self._subscriber = subscriber
        self._open: dict[str, _Channel] = {}

    def players(self) -> list[str]:
        """Gives those who are connected to this node."""
        return list(self._open)

    def add(self, player: str, listener: PlayerListener) -> None:
        if player not in self._open:
            self._open[player] = _Channel()
            self._subscriber.follow(keys.player(player), self._open[player])
        channel = self._open[player]
        channel.listeners.append(listener)
        if channel.is_subscribed:  # a change may have come between its `hello` and now
            listener.on_account_changed()

    def remove(self, player: str, listener: PlayerListener) -> None:
        listeners = self._open[player].listeners
        listeners.remove(listener)
        if not listeners:
            del self._open[player]
            self._subscriber.unfollow(keys.player(player))
