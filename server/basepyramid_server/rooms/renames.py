"""Takes a player's old name off every screen of this node when it changes.

Rooms hold copies of names, and clients hold those that they have been sent. One channel tells every
node whose name has changed.
"""

import asyncio
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress

from basepyramid_protocol import Refusal, events
from basepyramid_protocol.fields import Message
from basepyramid_server.net.connection import Connection, Outgoing
from basepyramid_server.race.names.naming import generated_name
from basepyramid_server.race.record import Record
from basepyramid_server.rooms.registry import FeedRegistry
from basepyramid_server.runtime.services import Hook, Services

RETRY_S = 1
# Showing changes looks at every connection and room, so those within this time are shown together.
GAP_S = 0.5


# Marks, in these copies of finished races, the names that are hidden from outside them.
MARKING_HIDDEN: Hook[[Services, Collection[Record]], None] = Hook()
# Tells of a name that has just been hidden in a finished race: the race's id, and the player.
NAME_HIDDEN: Hook[[Services, str, str], None] = Hook()
# Gives the present names of some players, which may have changed.
RENAMED: Hook[[Services, dict[str, str]], None] = Hook()


async def names_in(services: Services, records: Collection[Record]) -> dict[str, str]:
    """Makes each record ready to be shown, and gives the own names of the players in them."""
    await MARKING_HIDDEN.run(services, records)
    return await services.players.names(one for record in records for one in record.named_players())


class NameChanges:
    def __init__(self, services: Services, connections: Callable[[], Iterable[Connection]]) -> None:
        self._services, self._feeds = services, services[FeedRegistry]
        self._connections = connections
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
                await self._show(await self._services.players.names(renamed | in_doubt), renamed)
            except Refusal:
                self._renamed |= renamed
                self._may_have_missed = True
            if renamed:
                await asyncio.sleep(GAP_S)

    async def _show(self, names: dict[str, str], renamed: set[str]) -> None:
        await RENAMED.run(self._services, names)
        frames = {player: Outgoing(events.Renamed(player, names[player])) for player in renamed}
        for connection in self._connections() if frames else ():
            for player in connection.named.keys() & frames.keys():
                connection.send(frames[player])
        await self._feeds.show_names(names)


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
