"""The list of public rooms."""

from rich.text import Text

from basepyramid_cli.terminal.draw import text
from basepyramid_cli.terminal.ui.page import BODY_HEIGHT, Key
from basepyramid_cli.terminal.ui.page_kinds import FetchedPage
from basepyramid_client.address import parse_room
from basepyramid_protocol import events

HEADING = f"{'Room':8}{'State':11}{'Game':10}{'Seats':7}{'Watching':10}Players"


def room_row(room: events.Listing) -> str:
    state: str = "locked" if room.locked and room.state == "waiting" else room.state
    if room.state == "racing" and room.active == 0:
        state = "idle"
    seats = "open" if room.open else f"{len(room.names)}/{room.seats}"
    names = text.fit(", ".join(room.names), 30)
    game = text.fit(room.variant, 10)
    return f"{text.fit(room.room, 8)}{state:11}{game}{seats:7}{room.spectators:<10}{names}"


class PublicRoomsPage(FetchedPage[list[events.Listing]]):
    TITLE = "public rooms"
    ROW_CLICK = "enter"
    REFRESH_S = 2

    def lines(self, rooms: list[events.Listing]) -> list[Text]:
        if not rooms:
            return self.message("No public room is open just now.")
        rows = self.cursor.draw(self, [room_row(room) for room in rooms], BODY_HEIGHT - 2)
        return text.indent([Text(), self.text(f" {HEADING}", "faint"), *rows], 1)

    def bindings(self) -> list[Key]:
        chosen = [Key("enter", "watch", lambda: self.client.watch(self._chosen()))]
        if self.data and not self.cursor.chosen(self.data).locked:
            chosen.append(Key("j", "join", lambda: self.client.join(self._chosen())))
        return [
            *(chosen if self.data else []),
            Key("c", "watch by code", lambda: self.shell.prompt("Code to watch:", self._watch)),
            *self.back_keys(),
        ]

    async def fetch(self) -> list[events.Listing]:
        rooms = await self.client.rooms()
        # The cursor stays with its room as newer ones come in above it.
        codes = [room.room for room in rooms]
        if (chosen := self._chosen()) in codes:
            self.cursor.row = codes.index(chosen)
        return rooms

    async def _watch(self, typed: str) -> None:
        await self.client.watch(parse_room(typed)[1])

    def _chosen(self) -> str:
        return self.cursor.chosen(self.data).room if self.data else ""
