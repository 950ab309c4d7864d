"""The list of public rooms."""

import time
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING

from rich.text import Text

from basepyramid_client.address import parse_room
from basepyramid_client.terminal import lines
from basepyramid_client.terminal.page import BODY_HEIGHT, Cursor, Key, Page
from basepyramid_protocol import events

if TYPE_CHECKING:
    from basepyramid_client.terminal.app import PyramidApp

REFRESH_S = 2
HEADING = f"{'Room':8}{'State':11}{'Seats':7}{'Watching':10}Players"


def room_row(room: events.Listing) -> str:
    state = "locked" if room.locked and room.state == "waiting" else room.state
    seats = f"{len(room.names)}/{room.seats}"
    names = lines.fit(", ".join(room.names), 40)
    return f"{lines.fit(room.room, 8)}{state:11}{seats:7}{room.spectators:<10}{names}"


class PublicRoomsPage(Page):
    def __init__(self, app: "PyramidApp") -> None:
        super().__init__(app)
        self._cursor = Cursor()
        self._rooms: list[events.Listing] | None = None
        self._next_look = 0.0

    def title(self) -> tuple[str, str]:
        return "public rooms", ""

    def body(self) -> list[Text]:
        if not self._rooms:
            words = "Looking..." if self._rooms is None else "No public room is open just now."
            return [Text()] * 8 + [lines.centred(self.text(words, "faint"))]
        rows = self._cursor.draw(self, [room_row(room) for room in self._rooms], BODY_HEIGHT - 2)
        return lines.indent([Text(), self.text(f" {HEADING}", "faint"), *rows], 1)

    def bindings(self) -> list[Key]:
        chosen = [
            Key("enter", "watch", lambda: self._enter(self.client.watch)),
            Key("j", "join", lambda: self._enter(self.client.join)),
        ]
        return [
            *(chosen if self._rooms else []),
            Key("c", "watch by code", lambda: self.app.prompt("Code to watch:", self._watch)),
            Key("escape", "back", self.app.go_home),
            Key("q", "", self.app.go_home),
        ]

    def press(self, key: str) -> None:
        super().press("enter" if self._cursor.press(key, len(self._rooms or [])) else key)

    def tick(self) -> None:
        if time.monotonic() >= self._next_look and self.client.online:
            self._next_look = time.monotonic() + REFRESH_S
            self.app.do(self._look())

    async def _look(self) -> None:
        rooms = await self.client.rooms()
        # The cursor stays with its room as newer ones come in above it.
        codes = [room.room for room in rooms]
        if (chosen := self._chosen()) in codes:
            self._cursor.row = codes.index(chosen)
        self._rooms = rooms

    async def _watch(self, typed: str) -> None:
        await self.client.watch(parse_room(typed)[1])

    def _chosen(self) -> str:
        return self._rooms[self._cursor.row % len(self._rooms)].room if self._rooms else ""

    def _enter(self, how: Callable[[str], Awaitable[object]]) -> None:
        self.app.do(how(self._chosen()))
