"""What every screen is: a title, lines of text, and keys."""

import time
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Generic, NamedTuple, TypeVar

from rich.text import Text

from basepyramid_cli.terminal.draw import text
from basepyramid_protocol import events

if TYPE_CHECKING:
    from basepyramid_cli.terminal.app import PyramidApp

BODY_HEIGHT = text.HEIGHT - 3  # less the title, the notice and the help line

_KEY_NAMES = {"escape": "esc", "question_mark": "?", "pageup": "pgup", "pagedown": "pgdn"}

T = TypeVar("T")


class Key(NamedTuple):
    key: str
    label: str  # empty to leave it off the help line
    action: Callable[[], object] | None

    @property
    def shown(self) -> str:
        return _KEY_NAMES.get(self.key, self.key)


class Page:
    """Drawn afresh from the client's state whenever anything changes."""

    def __init__(self, app: "PyramidApp") -> None:
        self.app, self.client, self.theme = app, app.client, app.card_theme

    def title(self) -> tuple[str, str]:
        """The left and right of the top line."""
        raise NotImplementedError

    def body(self) -> list[Text]:
        raise NotImplementedError

    def bindings(self) -> list[Key]:
        raise NotImplementedError

    def hint(self) -> Text:
        """For the notice line, when there is no notice."""
        return Text()

    def alarm(self) -> str | None:
        """Something that outranks any notice."""
        return None

    def tick(self) -> None:
        """Called several times a second."""

    def shown(self) -> None:
        """Called when the page comes to the top, or back to it."""

    def back_keys(self) -> list[Key]:
        return [Key("escape", "back", self.app.back), Key("q", "", self.app.back)]

    def press(self, key: str) -> None:
        for bound in self.bindings():
            if bound.key == key and bound.action:
                bound.action()
                return

    def text(self, words: str, role: str = "plain", press: str | None = None) -> Text:
        return Text.assemble((words, self.theme.style(role, press)))


class FetchedPage(Page, Generic[T]):
    """A page of something that is asked of the server, and asked again now and then."""

    REFRESH_S: float = 10

    def __init__(self, app: "PyramidApp") -> None:
        super().__init__(app)
        self.data: T | None = None
        self.cursor = Cursor()
        self._next_look = 0.0
        self._looks = 0

    async def fetch(self) -> T:
        raise NotImplementedError

    def shown(self) -> None:
        self.refresh()

    def tick(self) -> None:
        if time.monotonic() >= self._next_look and self.client.online:
            self.refresh()

    def refresh(self) -> None:
        async def look(number: int) -> None:
            data = await self.fetch()
            if number == self._looks:
                self.data = data

        self._next_look, self._looks = time.monotonic() + self.REFRESH_S, self._looks + 1
        self.app.do(look(self._looks))

    def message(self, words: str = "Looking...") -> list[Text]:
        return [Text()] * 8 + [text.centred(self.text(words, "faint"))]


class RoomPage(Page):
    """A page that is shown only while in a room."""

    @property
    def room(self) -> events.Room:
        assert self.client.state.room
        return self.client.state.room

    @property
    def you(self) -> str:
        return self.client.state.player

    def title(self) -> tuple[str, str]:
        room, watching = self.room, self.client.state.presence.spectators
        parts = [f"{watching} watching"] if watching else []
        if room.state == "racing" and room.starts_at_ms and room.ends_at_ms:
            now = self.client.now_ms()
            parts.append(f"{text.clock(room.ends_at_ms - now + 999)} to go")
            parts.append(f"time {text.clock(now - room.starts_at_ms)}")
        names = {"daily": "daily challenge", "practice": "practice"}
        name = names.get(room.kind, f"room {room.room}") + ", rated" * room.rated
        name += f", {room.grade}" * bool(room.grade and room.state != "waiting")
        return name, "   ".join(parts)

    def label(self, player: events.Player, width: int | None = None) -> str:
        return text.label(player, self.you, width, self.room.players)

    def countdown(self) -> str:
        seconds = ((self.room.starts_at_ms or 0) - self.client.now_ms() + 999) // 1000
        return f"Starting in {seconds}" if seconds > 0 else "Go!"

    def leave_key(self) -> Key:
        return Key("q", "leave", lambda: self.app.do(self.client.leave()))


class Cursor:
    """A highlighted row that the arrow keys and the mouse move."""

    def __init__(self) -> None:
        self.row = 0

    def press(self, key: str, rows: int) -> bool:
        """Whether this was a click on a row."""
        clicked = key.startswith("row ")
        step = {"up": -1, "down": 1, "tab": 1, "shift+tab": -1}.get(key, 0)
        self.row = int(key.split()[1]) if clicked else (self.row + step) % max(1, rows)
        return clicked

    def draw(self, page: Page, rows: Sequence[str], height: int = BODY_HEIGHT) -> list[Text]:
        self.row = max(0, min(self.row, len(rows) - 1))
        first = max(0, self.row - height + 1)
        return [
            page.text(f" {row} ", "cursor" if number == self.row else "plain", f"row {number}")
            for number, row in list(enumerate(rows))[first : first + height]
        ]
