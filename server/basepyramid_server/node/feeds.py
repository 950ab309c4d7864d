"""The feeds of the rooms that this node has connections in."""

from collections.abc import Iterator
from contextlib import contextmanager

from basepyramid_server.node.feed import Feed
from basepyramid_server.node.referee import Referee
from basepyramid_server.store.database import Database, Unavailable
from basepyramid_server.store.subscriber import Subscriber


class Feeds:
    def __init__(self, database: Database, referee: Referee) -> None:
        self.subscriber = Subscriber(database)
        self._database, self._referee = database, referee
        self._open: dict[str, Feed] = {}

    def __len__(self) -> int:
        return len(self._open)

    @contextmanager
    def arriving(self, code: str, player: str) -> Iterator[Feed]:
        """A room's feed, held open for a connection that is on its way in."""
        if code not in self._open:
            self._open[code] = Feed(code, self._database, self._referee, self._forget)
            self.subscriber.follow(code, self._open[code])
        feed = self._open[code]
        feed.arrivals.append(player)
        try:
            yield feed
        except Unavailable:
            feed.report()  # the player may have been marked present
            raise
        finally:
            feed.arrivals.remove(player)
            feed.check_attendance()

    def report_all(self) -> None:
        for feed in self._open.values():
            feed.report()

    def end_all(self) -> None:
        for feed in list(self._open.values()):
            feed.end()

    def _forget(self, feed: Feed) -> None:
        del self._open[feed.code]
        self.subscriber.unfollow(feed.code)
