"""Takes a player's old name off every screen of this node when it changes.

Rooms hold copies of names, and clients hold those that they have been sent. Nodes poll a short log
of changes, so one that has missed a moment catches up.
"""

import asyncio
from collections.abc import Callable, Iterable
from contextlib import suppress

from basepyramid_protocol import Refusal, events
from basepyramid_protocol.fields import Message
from basepyramid_server.node.live.registry import FeedRegistry
from basepyramid_server.node.net.connection import Connection, Outgoing
from basepyramid_server.store.store import Store

POLL_S = 0.5
# Each poll looks this much further back than the last, for entries that were slow to be written.
OVERLAP_MS = 5000


async def follow_renames(
    store: Store,
    feeds: FeedRegistry,
    connections: Callable[[], Iterable[Connection]],
    on_renamed: Callable[[dict[str, str]], None],
) -> None:
    since = store.database.now()
    done: set[tuple[str, float]] = set()
    while True:
        await asyncio.sleep(POLL_S)
        with suppress(Refusal):  # the next poll tries again
            now = store.database.now()
            changes = await store.players.renamed_since(since - OVERLAP_MS)
            if new := changes - done:
                names = await store.players.names(player for player, _ in new)
                on_renamed(names)
                _tell(connections(), names)
                await asyncio.gather(*(feed.show_names(names) for feed in feeds.showing_any(names)))
            since, done = now, changes


def players_named_in(answer: Message) -> list[str]:
    """Gives the players whose own names an answer shows."""
    match answer:
        case events.Leaderboard():
            return [one.player for one in (*answer.entries, *answer.neighbours)]
        case events.Ladder():
            return [one.player for one in answer.entries]
        case events.Replay():
            return [one.player for one in answer.standings if not one.hidden]
        case events.Standings():
            return [
                one.player for one in (*answer.entries, *answer.round_leaders) if not one.hidden
            ]
        case events.Clubs():
            return [one.player for club in answer.clubs for one in club.members]
        case events.Invitation():
            return [answer.owner.player]
        case events.Profile():
            return [answer.player]
    return []


def _tell(connections: Iterable[Connection], names: dict[str, str]) -> None:
    frames = {player: Outgoing(events.Renamed(player, name)) for player, name in names.items()}
    for connection in connections:
        if connection.named:
            for player in connection.named.keys() & frames.keys():
                connection.send(frames[player])
