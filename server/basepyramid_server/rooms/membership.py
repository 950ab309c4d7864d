"""The room that a connection is in: entering it, acting in it, and leaving it."""

from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from copy import copy
from functools import partial
from typing import TypeAlias

from basepyramid_protocol import Code, Refusal, codes, events, requests, t
from basepyramid_server.net.connection import Outgoing
from basepyramid_server.net.dispatch import Caller
from basepyramid_server.race import delayed_room, kinds, new_rooms, rewinds, seating
from basepyramid_server.race.access import Rights
from basepyramid_server.race.board_cursor import BoardCursor
from basepyramid_server.race.room import Guest, Interest, Room, Seat
from basepyramid_server.rooms.counting import count_race
from basepyramid_server.rooms.feed import RoomFeed
from basepyramid_server.rooms.locks import access_to_room, still_counts
from basepyramid_server.rooms.moves import MoveHandler
from basepyramid_server.rooms.registry import FeedRegistry
from basepyramid_server.rooms.store import RoomStore
from basepyramid_server.rooms.updates import NoSuchRoom, RoomUpdater
from basepyramid_server.rooms.viewer import Viewer
from basepyramid_server.runtime.services import Hook
from basepyramid_server.store import keys

STRANGER = Guest("stranger", "")
WayIn: TypeAlias = Callable[[Room, Guest, str], None]  # the last is the connection's id
ENTERED_ROOM: Hook[[Caller], None] = Hook()


def _crowded() -> Refusal:
    return Refusal(Code.ROOM_FULL, t("That room has all the spectators it can take."))


def _own_race() -> Refusal:
    return Refusal(Code.STILL_PLAYING, t("You are in this race, so you cannot watch it."))


class Membership:
    def __init__(self, caller: Caller) -> None:
        self._caller, self._connection, self._services = caller, caller.connection, caller.services
        self._updater, self._feeds = caller.services[RoomUpdater], caller.services[FeedRegistry]
        self._place: tuple[Viewer, RoomFeed] | None = None
        self._last_race: tuple[str, str] | None = None  # in a room that it has left: code and id
        self._counted: tuple[str, str] | None = None

    async def create(self, asked: requests.Create) -> None:
        def build(ids: new_rooms.NewRoomIds) -> Room:
            room = new_rooms.hosted(ids, asked, self._caller.guest, self._connection.id)
            self._updater.mark_present(room, self._caller.player)
            return room

        async def enter(code: str) -> None:
            with self._feeds.arriving(code, self._caller.player, self._connection) as feed:
                await feed.wait_for_event(1)
                await self._enter(feed, code, has_place=asked.play)

        self.check_free()
        await self._feeds.create(build, enter)

    async def practise(self, deal: new_rooms.KnownDeal, ghost: Seat | None = None) -> None:
        self.check_free()
        build = partial(new_rooms.practice, deal=deal, player=self._caller.player, ghost=ghost)
        await self._feeds.create(build, partial(self.join, how=seating.sit_ready))

    async def take_reserved_seat(self, code: str) -> None:
        """Enters a room that was made with a seat for this player, unless it is there already."""
        with suppress(Refusal):
            viewer, feed = self.here()
            if feed.code == code and viewer.seat(feed.replica.room):
                return
        await self.join(code)

    async def join_as_asked(self, asked: requests.Join) -> None:
        """Takes a seat or waits for one. One who would wait, and can do neither, watches."""
        interest: Interest | None = None
        if asked.look:
            interest = "looking"
        elif asked.wait or self._caller.guest.waits:
            interest = "asked"

        def how(room: Room, guest: Guest, holder: str) -> None:
            is_new = not (room.is_member(guest.player) or self._is_in(room.code))
            seating.join(room, guest, holder, interest)
            is_crowded = room.spectators() >= self._services.limits.spectators
            if is_new and is_crowded and not room.seat_of(guest.player):
                raise _crowded()

        try:
            await self.join(asked.room, how)
        except seating.NoSeat:
            if interest is None:
                raise
            await self.watch(asked.room)

    async def join(self, typed: str, how: WayIn = seating.join) -> None:
        def sit(room: Room) -> None:
            feed.attend(room)  # somebody may have gone since it was last stored
            seating.reopen_if_forgotten(room, long_ago, codes.new_race_id())
            how(room, self._caller.guest, self._connection.id)
            feed.attend(room)

        code, services = codes.tidy_code(typed), self._services
        long_ago = services.database.now() - services.settings.room_expiry_s * 1000
        if codes.is_code(code, codes.WATCH_CODE_LENGTH):
            raise NoSuchRoom(t("A code of that length is for watching only: watch it instead."))
        if not codes.is_code(code, codes.JOIN_CODE_LENGTH):
            raise NoSuchRoom
        if not self._is_in(code):
            self.check_free()
        with self._feeds.arriving(code, self._caller.player, self._connection) as feed:
            await feed.store_departure_of(self._connection)
            stored, n = await self._updater.change(code, sit)
            assert stored.room
            await feed.wait_for_event(await self._show_seed_if_closed(stored.room) or n)
            # They may wait for the next race, while an earlier one has become a challenge.
            granted = await self._rights_in(stored.room, self._caller.player)
            await self._enter(feed, code, has_place=True, granted=granted)

    async def watch(self, typed: str, *, as_stranger: bool = False) -> None:
        """Enters a room to watch. `as_stranger` shows what anyone would see, as on a projector."""
        guest = STRANGER if as_stranger else self._caller.guest
        player = guest.player
        self.check_free()
        stored = await self._services[RoomStore].find(typed)
        if not (stored and stored.room):
            raise NoSuchRoom
        if stored.room.race.hides_seed and stored.room.is_racing(player):
            raise _own_race()
        # A room is given its day or round when it is made, so nobody is inside before this applies.
        (access := await access_to_room(self._services, stored.room, player)).require("watch")
        granted = await self._rights_in(stored.room, player) | {stored.room.race.id: access.rights}
        with self._feeds.arriving(stored.room.code, player, self._connection) as feed:
            await feed.store_departure_of(self._connection)
            # The feed may be behind a change that this player has just made on another node.
            await feed.wait_for_event(await self._show_seed_if_closed(stored.room) or stored.n)
            room = feed.replica.room
            if room.watch_code != stored.room.watch_code:
                raise NoSuchRoom
            seat, place = room.seat_of(player), room.place_of(player)
            most = self._services.limits.spectators
            is_new = not (room.is_member(player) or self._is_in(room.code))
            holds = place is not None and place.holder == self._connection.id
            if holds and (seat is None or room.state in ("waiting", "countdown")):
                await self.depart(seating.stand_up)
                holds = False
            elif seat and seat.playing:
                raise _own_race()
            elif is_new and feed.has_spectators(most):
                raise _crowded()
            code = codes.tidy_code(typed)
            await self._enter(feed, code, has_place=holds, guest=guest, granted=granted)

    async def step_out(self, how: Callable[[Room, str], None] = seating.leave) -> None:
        """Leaves whatever room this connection is in, to do something that needs none."""
        self.check_free()
        if viewer := self._viewer:
            await self.depart(how)
            self._connection.send(Outgoing(events.LeftRoom(viewer.code, "left")))
        await self.count_last_race()

    async def count_last_race(self) -> None:
        """Counts the last race that this guest saw, so that what they read next includes it."""
        if (last := self._race_here() or self._last_race) and last != self._counted:
            await count_race(self._services, keys.shard_of(last[0]), last[1])
            self._counted = last

    def sees_result_of(self, race: str) -> bool:
        """Says whether this connection has been sent a race's result, or is in its room for it."""
        if (room := self.room_if_any()) and race in (room.race.id, room.last_race):
            return True
        return self._last_race is not None and self._last_race[1] == race

    async def set_away(self, away: bool) -> None:
        """Notes that the player has switched apps or come back, and tells their room at once."""
        was_away, self._connection.away = self._connection.away, away
        if away != was_away:
            await self._change_own_room(lambda room: None)

    def check_free(self, unless: kinds.RoomKind | None = None) -> None:
        """Refuses if entering another room would resign a race, unless it is of this kind."""
        if (viewer := self._viewer) and viewer.seated:
            room = self.room()
            if room.is_committed(viewer.player) and room.kind is not unless:
                raise Refusal(
                    Code.STILL_PLAYING, t("You are in a race: finish it or resign first.")
                )

    async def rename(self, name: str) -> None:
        """Uses this name from now on, and shows it in the room where this guest is seated."""
        await self._change_own_room(partial(seating.rename, names={self._caller.player: name}))
        self._caller.guest = self._caller.guest._replace(name=name)

    def player_meant(self, shown: str) -> str:
        """Gives the player in this room whose id, or alias, a request names."""
        room = self.room()
        people = (place.player for place in (*room.seats, *room.waiting_list))
        return room.naming.player_meant(shown, people, self._caller.player)

    def board_to_hint(self) -> tuple[BoardCursor, Callable[[], Awaitable[None]]]:
        """Gives a copy of this player's board, and what to await before a hint for it is sent.

        That bars a best time, wherever the player has gone by then.
        """
        viewer, feed = self.here()
        rewinds.check_help(feed.replica.room, viewer.player, self._connection.id)
        race = feed.replica.room.race

        async def note_hint() -> None:
            if not race.hinted:
                await self._updater.change(feed.code, partial(rewinds.note_hint, race=race.id))

        return copy(feed.replica.live[viewer.player]), note_hint

    async def undo(self, asked: requests.Undo) -> None:
        viewer, feed = self.here()
        rewinds.check_help(feed.replica.room, viewer.player, self._connection.id)
        await self._services[MoveHandler].undo(asked, viewer, feed, self._note_undo)

    async def act(
        self, action: Callable[..., None], *arguments: object, folds: bool = False
    ) -> None:
        """Does one of `seating`'s actions as this guest, and answers with the room."""
        viewer, feed = self.here()

        def as_guest(room: Room) -> None:
            if self._place_is_elsewhere(room):
                raise Refusal(Code.NOT_PLAYING, t("You are watching: join to take your seat back."))
            feed.attend(room)  # a race must not start with somebody who has only just gone
            action(room, self._caller.player, *arguments)

        _, n = await self._updater.change(feed.code, as_guest, self._connection.id, folds=folds)
        await feed.wait_for_event(n)
        if self._connection.unanswered:  # nothing changed, so there was no event
            self.here()
            feed.fan_out.catch_up(viewer)
            viewer.refresh(feed.replica, answering=True)

    async def close(self) -> None:
        """Stops following the room. Any seat stays this player's, and the clock runs."""
        if self._place:
            self._last_race = self._race_here() or self._last_race
            viewer, feed = self._place
            feed.remove(viewer)
            self._place = None

    async def _note_undo(self) -> None:
        viewer, feed = self.here()
        note = partial(rewinds.note_undo, player=viewer.player, holder=self._connection.id)
        room = feed.replica.room
        if room.race.hinted and not viewer.awaiting_resync:
            note(room)  # there is nothing more to store
        else:
            await feed.change(note)

    async def _change_own_room(self, action: Callable[[Room], None]) -> None:
        """Changes the room, and stores who is here, if this guest has a part in one."""
        if self._place is None or self._place[0].gone:
            return
        feed = self._place[1]

        def change(room: Room) -> None:
            feed.attend(room)
            action(room)

        with suppress(NoSuchRoom):
            if feed.replica.room.is_member(self._caller.player):
                await feed.change(change)

    async def _enter(
        self,
        feed: RoomFeed,
        code: str,
        has_place: bool,
        guest: Guest | None = None,
        granted: Mapping[str, Rights] = {},
    ) -> None:
        await feed.check_names()
        if self._is_in(feed.code):
            await self.close()
        elif self._place:
            await self._move_on(*self._place)
        viewer = Viewer(self._connection, guest or self._caller.guest, code, has_place)
        viewer.granted = granted
        feed.fan_out.add(viewer, feed.replica)
        self._place = viewer, feed
        await ENTERED_ROOM.run(self._caller)

    async def _move_on(self, viewer: Viewer, feed: RoomFeed) -> None:
        """Leaves one room for another. A busy node stores the leaving of a finished race later."""
        room = feed.replica.room
        can_wait = (
            viewer.seated and not (viewer.gone or room.options.open) and room.state == "finished"
        )
        if can_wait and self._services.database.load_meter.is_busy():
            feed.note_departure(viewer)
            await self.close()
        else:
            await self.depart(seating.move_on)

    async def depart(self, action: Callable[[Room, str], None]) -> None:
        """Stops following the room, having first applied `action` if the guest has a part in it."""
        assert self._place
        viewer, feed = self._place

        def as_guest(room: Room) -> None:
            if not self._place_is_elsewhere(room):
                action(room, self._caller.player)
            feed.attend(room, leaving=viewer)

        # A spectator's going changes nothing but the count.
        if not viewer.gone and feed.replica.room.is_member(self._caller.player):
            viewer.muted = True
            try:
                with suppress(NoSuchRoom):
                    await feed.change(as_guest)
            except Refusal:
                viewer.muted = False
                feed.resync()
                raise
        await self.close()

    def _place_is_elsewhere(self, room: Room) -> bool:
        """Says whether this player has a place that this connection cannot speak for."""
        place = room.place_of(self._caller.player)
        return place is not None and place.holder != self._connection.id

    def here(self) -> tuple[Viewer, RoomFeed]:
        """Gives this connection's viewer and its room's feed, or refuses if it is in no room."""
        if self._place is None or self._place[0].gone:
            raise Refusal(Code.NOT_IN_ROOM, t("You are not in a room: create, join or watch one."))
        return self._place

    def room(self) -> Room:
        return self.here()[1].replica.room

    def room_if_any(self) -> Room | None:
        return self.room() if self._viewer else None

    def is_seated(self) -> bool:
        return self._viewer is not None and self._viewer.seated

    @property
    def _viewer(self) -> Viewer | None:
        return self._place[0] if self._place and not self._place[0].gone else None

    def _is_in(self, code: str) -> bool:
        return self._place is not None and self._place[1].code == code

    def _race_here(self) -> tuple[str, str] | None:
        room = self.room_if_any()
        return (room.code, room.last_race) if room and room.last_race else None

    async def _rights_in(self, room: Room, player: str) -> dict[str, Rights]:
        """Gives a player's rights to each finished race of others that a room may show them."""
        return {
            one.race.id: (await access_to_room(self._services, one, player)).rights
            for one in delayed_room.races_of(room)
            if one.state == "finished" and not one.seat_of(player)
        }

    async def _show_seed_if_closed(self, room: Room) -> int | None:
        """Lets a result show its seed once that is no secret. Gives the event's number."""

        def show_seed(room: Room) -> None:
            room.race.hides_seed = room.race.hides_seed and room.race.id != race.id

        race = room.race
        is_being_dealt = race.round and room.state != "finished" and room.kind.ranked
        if not race.hides_seed or is_being_dealt or await still_counts(self._services, room):
            return None
        return (await self._updater.change(room.code, show_seed))[1]
