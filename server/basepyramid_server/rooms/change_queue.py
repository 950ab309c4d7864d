"""The changes that one node is waiting to make to one room."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from basepyramid_server.race.room import Room
from basepyramid_server.rooms.store import RoomSnapshot
from basepyramid_server.runtime.lock import CallbackLock


@dataclass(slots=True, eq=False)
class Change:
    action: Callable[[Room], None]
    by: str  # the connection that it answers, if any
    # It may be stored in one write with others like it, so that no client sees it by itself.
    folds: bool
    # How it went, if it was tried in the write of a change ahead of it.
    outcome: tuple[RoomSnapshot, int] | Exception | None = None


class ChangeQueue(CallbackLock):
    """Changes queue up here, so only those from different nodes ever collide."""

    __slots__ = ("changes",)

    def __init__(self) -> None:
        super().__init__()
        self.changes: list[Change] = []  # in the order in which they came

    def folding_into(self, first: Change, room: Room) -> Iterator[Change]:
        """Gives the changes that can share the write of `first`, which has been applied.

        Each must be applied before the next is asked for. None follows one that starts the race.
        """
        for change in self.changes[self.changes.index(first) + 1 :]:
            if not change.folds or change.outcome or room.state != "waiting" or room.can_start():
                return
            yield change
