"""Takes a player's old name off every screen of this node when it changes.

Rooms hold copies of names, and clients hold those that they have been sent. One channel tells every
node whose name has changed.
"""

import asyncio
from collections.abc import Callable, Iterable
from contextlib import suppress

from basepyramid_protocol import Refusal, events
from basepyramid_protocol.fields import Message
from basepyramid_server.node.live.registry import FeedRegistry
from basepyramid_server.node.net.connection import Connection, Outgoing
from basepyramid_server.race.names.generated_names import generated_name
from basepyramid_server.store.store import Store

RETRY_S = 1


class NameChanges:
    def __init__(
        self,
        store: Store,
        feeds: FeedRegistry,
        connections: Callable[[], Iterable[Connection]],
        on_renamed: Callable[[dict[str, str]], None],
    ) -> None:
        self._store, self._feeds = store, feeds
        self._connections, self._on_renamed = connections, on_renamed
        self._renamed: set[str] = set()
        self._may_have_missed = False
        self._has_news = asyncio.Event()

    def on_subscribed(self) -> None:
        self._may_have_missed = True
        self._has_news.set()

    def on_event(self, event: bytes) -> None:
        """An event is a player's id, and then the place that has hidden their name, if one has."""
        player, _, place = event.decode().partition(" ")
        if place:
            self._hide(player, place)
        else:
            self._renamed.add(player)
            self._has_news.set()

    def _hide(self, player: str, place: str) -> None:
        frame = Outgoing(events.Renamed(player, generated_name(player), hidden=True))
        for connection in self._connections():
            if connection.named.get(player) == place:
                del connection.named[player]
                connection.send(frame)

    async def run(self) -> None:
        while True:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._has_news.wait(), RETRY_S)
            self._has_news.clear()
            renamed, self._renamed = self._renamed, set()
            in_doubt = self._feeds.people() if self._may_have_missed else set()
            self._may_have_missed = False
            try:
                await self._show(await self._store.players.names(renamed | in_doubt), renamed)
            except Refusal:
                self._renamed |= renamed
                self._may_have_missed = True

    async def _show(self, names: dict[str, str], renamed: set[str]) -> None:
        self._on_renamed(names)
        frames = {player: Outgoing(events.Renamed(player, names[player])) for player in renamed}
        for connection in self._connections() if frames else ():
            for player in connection.named.keys() & frames.keys():
                connection.send(frames[player])
        await asyncio.gather(*(feed.show_names(names) for feed in self._feeds.showing_any(names)))


def players_named_in(answer: Message) -> list[str]:
    """Gives the players whose own names an answer shows."""
    match answer:
        case events.Leaderboard():
            return [one.player for one in (*answer.entries, *answer.neighbours)]
        case events.Ladder():
            return [one.player for one in answer.entries]
        case events.Standings():
            return [
                one.player for one in (*answer.entries, *answer.round_leaders) if not one.hidden
            ]
        case events.Recap():
            leaders = (one for club in answer.clubs for one in club.leaders)
            waiting = [one.player for club in answer.clubs for one in club.yet_to_play]
            return [one.player for one in (*answer.entries, *leaders)] + waiting
        case events.Clubs():
            return [one.player for club in answer.clubs for one in club.members]
        case events.Invitation():
            return [answer.owner.player]
        case events.Profile():
            met = (one.rival.player for one in answer.recent if one.rival and not one.rival.hidden)
            return [answer.player, *(one.player for one in answer.rivals if not one.hidden), *met]
        case events.Challenge():
            shown = [one.player for one in answer.entries if not one.hidden]
            return [answer.sender, *shown, *([answer.to.player] if answer.to else [])]
        case events.Challenges():
            listed = (*answer.challenges, *answer.matches)
            return [player for one in listed for player in players_named_in(one)]
        case events.Pacers():
            return [one.player for one in answer.pacers if not one.hidden]
    return []
