"""A guest's comings and goings, and their requests in the room that they are in."""

from collections.abc import Callable
from contextlib import suppress

from basepyramid_protocol import codes, events, requests
from basepyramid_protocol.errors import Code, Refusal
from basepyramid_server.node.connection import Connection, Frame
from basepyramid_server.node.feed import Feed
from basepyramid_server.node.feeds import Feeds
from basepyramid_server.node.judge import judge
from basepyramid_server.node.limits import MAX_SPECTATORS
from basepyramid_server.node.referee import NoSuchRoom, Referee
from basepyramid_server.node.viewer import Viewer
from basepyramid_server.race import seating
from basepyramid_server.race.room import Guest, Room


class Visit:
    def __init__(self, connection: Connection, guest: Guest, referee: Referee, feeds: Feeds):
        self.guest = guest
        self._connection, self._referee, self._feeds = connection, referee, feeds
        self._place: tuple[Viewer, Feed] | None = None

    async def create(self, asked: requests.Create) -> None:
        self._check_free()
        code = await self._referee.create(asked, self.guest, self._connection.id)
        with self._feeds.arriving(code, self.guest.player) as feed:
            await feed.reach(1)
            await self._enter(feed, code, seated=asked.play)

    async def join(self, typed: str) -> None:
        def sit(room: Room) -> None:
            seating.join(room, self.guest, self._connection.id)
            self._referee.mark_present(room, self.guest.player)

        code = codes.tidy_code(typed)
        if codes.is_code(code, codes.WATCH_CODE_LENGTH):
            raise NoSuchRoom("A code of that length is for watching only: watch it instead.")
        if not codes.is_code(code, codes.JOIN_CODE_LENGTH):
            raise NoSuchRoom
        if not self._is_in(code):
            self._check_free()
        with self._feeds.arriving(code, self.guest.player) as feed:
            _, n = await self._referee.change(code, sit)
            await feed.reach(n)
            await self._enter(feed, code, seated=True)

    async def watch(self, typed: str) -> None:
        self._check_free()
        shown = codes.tidy_code(typed)
        code: str | None = shown
        if codes.is_code(shown, codes.WATCH_CODE_LENGTH):
            code = await self._referee.rooms.code_watched_by(shown)
        if code is None or not codes.is_code(code, codes.JOIN_CODE_LENGTH):
            raise NoSuchRoom
        with self._feeds.arriving(code, self.guest.player) as feed:
            # The feed may be behind a change that this player has just made on another node.
            stored = await self._referee.rooms.load(code)
            if stored.room is None or shown not in (code, stored.room.watch_code):
                raise NoSuchRoom
            await feed.reach(stored.n)
            room = feed.mirror.room
            seat = room.seat_of(self.guest.player)
            holds = seat is not None and seat.holder == self._connection.id
            if holds and room.state in ("waiting", "countdown"):
                await self._go(seating.stand_up)
                holds = False
            elif seat and seat.playing:
                raise Refusal(Code.STILL_PLAYING, "You are in this race, so you cannot watch it.")
            elif not room.is_member(self.guest.player) and room.spectators() >= MAX_SPECTATORS:
                raise Refusal(Code.ROOM_FULL, "That room has all the spectators it can take.")
            await self._enter(feed, shown, seated=holds)

    async def leave(self) -> None:
        viewer, _ = self._here()
        await self._go(seating.leave)
        self._connection.answer(Frame(events.LeftRoom(viewer.code, "left")))

    async def move(self, asked: requests.Move) -> None:
        await judge(asked, *self._here(), self._referee)

    async def act(self, action: Callable[..., None], *arguments: object) -> None:
        """Do one of `seating`'s actions as this guest, and answer with the room."""
        viewer, feed = self._here()

        def as_guest(room: Room) -> None:
            if not viewer.seat(room) and self._seat_is_elsewhere(room):
                raise Refusal(Code.NOT_PLAYING, "You are watching: join to take your seat back.")
            action(room, self.guest.player, *arguments)

        _, n = await self._referee.change(feed.code, as_guest, self._connection.id)
        await feed.reach(n)
        if self._connection.unanswered:  # nothing changed, so there was no event
            self._here()
            viewer.refresh(feed.mirror, answering=True)

    def disconnect(self) -> None:
        """The seat waits, and the clock runs."""
        if self._place:
            viewer, feed = self._place
            feed.remove(viewer)
            self._place = None

    async def _enter(self, feed: Feed, code: str, seated: bool) -> None:
        if self._is_in(feed.code):
            self.disconnect()
        elif self._place:
            await self._go(seating.leave)
        viewer = Viewer(self._connection, self.guest.player, code, seated)
        feed.add(viewer)
        self._place = viewer, feed

    async def _go(self, action: Callable[[Room, str], None]) -> None:
        assert self._place
        viewer, feed = self._place

        def as_guest(room: Room) -> None:
            if viewer.seat(room) or not self._seat_is_elsewhere(room):
                action(room, self.guest.player)

        # A spectator's going changes nothing but the count.
        if not viewer.gone and feed.mirror.room.is_member(self.guest.player):
            viewer.muted = True
            try:
                with suppress(NoSuchRoom):
                    _, n = await self._referee.change(feed.code, as_guest)
                    await feed.reach(n)
            except Refusal:
                viewer.muted = False
                feed.resync()
                raise
        self.disconnect()

    def _seat_is_elsewhere(self, room: Room) -> bool:
        """Whether this player has a seat that this connection cannot speak for."""
        seat = room.seat_of(self.guest.player)
        return seat is not None and seat.holder != self._connection.id

    def _here(self) -> tuple[Viewer, Feed]:
        if self._place is None or self._place[0].gone:
            raise Refusal(Code.NOT_IN_ROOM, "You are not in a room: create, join or watch one.")
        return self._place

    def _is_in(self, code: str) -> bool:
        return self._place is not None and self._place[1].code == code

    def _check_free(self) -> None:
        if self._place and not self._place[0].gone:
            viewer, feed = self._place
            if viewer.seated and feed.mirror.room.is_racing(viewer.player):
                raise Refusal(Code.STILL_PLAYING, "You are in a race: finish it or resign first.")
