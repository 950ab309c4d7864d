"""The list of public rooms."""

from rich.text import Text

from basepyramid_cli.terminal.draw import text
from basepyramid_cli.terminal.ui.page import Key, Keys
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
        self._chosen()
        return self.cursor.draw([room_row(room) for room in rooms], heading=HEADING)

    def bindings(self) -> Keys:
        if room := self._chosen():
            yield Key("enter", "watch", lambda: self.client.watch(room.room))
            if not room.locked:
                yield Key("j", "join", lambda: self.client.join(room.room))
        yield Key("w", "watch by code", lambda: self.shell.prompt("Code to watch:", self._watch))

    async def fetch(self) -> list[events.Listing]:
        return await self.client.rooms()

    async def _watch(self, typed: str) -> None:
        await self.client.watch(parse_room(typed)[1])

    def _chosen(self) -> events.Listing | None:
        return self.cursor.follow(self.data or [], lambda room: room.room)
