"""What every screen is: a title, lines of text, and keys."""

import time
from collections.abc import Awaitable, Callable, Sequence
from typing import Generic, NamedTuple, Protocol, TypeVar

from rich.console import Console
from rich.text import Text

from basepyramid_cli.saved_profiles import SavedProfile
from basepyramid_cli.terminal.draw import room_words, text
from basepyramid_cli.terminal.draw.theme import Theme
from basepyramid_client import Client
from basepyramid_protocol import events
from basepyramid_protocol.names import printable
from basepyramid_protocol.situation import Situation

BODY_HEIGHT = text.HEIGHT - 3  # less the title, the notice and the help line
PARAGRAPH_WIDTH = text.WIDTH - 2

_KEY_NAMES = {"escape": "esc", "question_mark": "?", "pageup": "pgup", "pagedown": "pgdn"}

T = TypeVar("T")


class Key(NamedTuple):
    key: str
    label: str  # empty to leave it off the help line
    action: Callable[[], object] | None

    @property
    def shown(self) -> str:
        return _KEY_NAMES.get(self.key, self.key)


class Shell(Protocol):
    """What pages use of the app that shows them."""

    client: Client
    profile: SavedProfile
    card_theme: Theme
    console: Console
    command: str  # how this program was started, for the commands that a page shows
    last_room: str | None  # the code of the room that this player last had a part in
    can_return: bool  # they still have a place in it
    is_named: bool  # they have chosen a name, or have been asked to
    again: Callable[[], Awaitable[object]] | None  # plays the present practice room's deal again
    warns: bool  # in practice, say as soon as the board cannot be cleared
    practice_room: str | None  # the code of the room that was made to practise alone in
    needs_recovery: bool  # they have something to lose, and no recovery code
    starting: bool  # a room is being made, and its lobby is not worth showing

    @property
    def page(self) -> "Page":
        """The page on top."""

    def show(self, page: "Page") -> None:
        """Opens a page over the present one."""

    def back(self) -> None: ...

    def paint(self) -> None:
        """Draws the page that the client's state now calls for."""

    def do(self, request: Awaitable[object]) -> None:
        """Carries out a request without holding up input, and says why if it is refused."""

    def say(self, words: str, role: str = "bad") -> None:
        """Shows a line for a few seconds."""

    def tell(self, words: str) -> None:
        """Shows some lines until a key is pressed."""

    def confirm(self, question: str, yes: Callable[[], object]) -> None: ...

    def prompt(self, label: str, submit: Callable[[str], Awaitable[object]]) -> None: ...

    def copy(self, words: str) -> None: ...

    def show_help(self) -> None: ...

    def show_day(self, day: str) -> None:
        """Opens a daily challenge's leaderboard."""

    def switch_player(self, name: str, token: str) -> None:
        """Sets this player aside, and starts again as the one who has this token."""

    def change_keyboard(self) -> None:
        """Goes on to the next keyboard layout, and remembers it."""

    def put_result_away(self) -> None:
        """Goes on from the last result to the next race's lobby."""

    def ask_to_quit(self) -> None: ...

    def lan_address(self) -> str | None:
        """Gives the address at which other machines can reach the server, if it is known."""

    def can_open_to_lan(self) -> bool: ...

    def offer_lan(self) -> None:
        """Asks whether to let other machines reach this client's own server, if it has one."""


class Page:
    """One screen. It is drawn afresh from the client's state whenever anything changes."""

    def __init__(self, shell: Shell) -> None:
        self.shell, self.client = shell, shell.client

    @property
    def theme(self) -> Theme:
        return self.shell.card_theme

    def key_for(self, pressed: str) -> str:
        """Gives the name that this page has for a key."""
        return self.theme.command_key(pressed)

    def hear(self, event: events.Event | None) -> None:
        """Is called with each event while the page is on top, and with `renamed` beneath it too."""

    def title(self) -> tuple[str, str]:
        """The left and right of the top line."""
        raise NotImplementedError

    def body(self) -> list[Text]:
        raise NotImplementedError

    def bindings(self) -> list[Key]:
        raise NotImplementedError

    def hint(self) -> Text:
        """Gives the words for the notice line, when there is no notice."""
        return Text()

    def alarm(self) -> str | None:
        """Gives any words that must be shown in place of a notice."""
        return None

    def tick(self) -> None:
        """Called several times a second."""

    def shown(self) -> None:
        """Called when the page comes to the top, or back to it."""

    def holds_start(self) -> bool:
        """Says whether the room's next race must wait while this page is open."""
        return False

    def back_keys(self, label: str = "back", go: Callable[[], object] | None = None) -> list[Key]:
        """Gives Esc, which is the way back from every page, and `q`, which does the same."""
        go = go or self.shell.back
        return [Key("escape", label, go), Key("q", "", go)]

    def press(self, key: str) -> None:
        for bound in self.bindings():
            if bound.key == key and bound.action:
                bound.action()
                return

    def text(self, words: str, role: str = "plain", press: str | None = None) -> Text:
        return Text.assemble((words, self.theme.style(role, press)))

    def paragraph(self, words: str, role: str, width: int = PARAGRAPH_WIDTH) -> list[Text]:
        """Gives the server's words, wrapped."""
        return list(self.text(printable(words), role).wrap(self.shell.console, width))


class FetchedPage(Page, Generic[T]):
    """A page of something that is asked of the server, and asked again now and then."""

    REFRESH_S: float = 10

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.data: T | None = None
        self.cursor = Cursor()
        self._next_look = 0.0
        self._looks = 0

    async def fetch(self) -> T:
        raise NotImplementedError

    def shown(self) -> None:
        self.refresh()

    def hear(self, event: events.Event | None) -> None:
        if isinstance(event, events.Renamed):
            self._next_look = 0

    def tick(self) -> None:
        if time.monotonic() >= self._next_look and self.client.online:
            self.refresh()

    def refresh(self) -> None:
        async def look(number: int) -> None:
            data = await self.fetch()
            if number == self._looks:
                self.data = data

        self._next_look, self._looks = time.monotonic() + self.REFRESH_S, self._looks + 1
        self.shell.do(look(self._looks))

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

    @property
    def situation(self) -> Situation:
        """What the server says that this player waits for, and can do."""
        if self.room.you:
            return self.room.you
        # An older server says nothing, so the keys are offered, and it refuses what it must.
        me, can = self.client.state.me, []
        if me:
            can += ["unready" if me.ready else "ready", "rematch"]
        if self.room.host == self.you:
            can += ["start", "rematch", "options", "add_bot", "manage"]
        return Situation("player" if me else "watching", tuple(can))

    @property
    def is_unaided_practice(self) -> bool:
        """Whether this is another try at a deal that still counts."""
        return self.room.kind == "practice" and not self.room.hints

    def can(self, action: str) -> bool:
        return action in self.situation.can

    def title(self) -> tuple[str, str]:
        room, watching = self.room, self.client.state.presence.spectators
        parts = [f"{watching} watching"] if watching else []
        if room.state == "racing" and room.starts_at_ms and room.ends_at_ms:
            now = self.client.now_ms()
            parts.append(f"{text.clock(room.ends_at_ms - now + 999)} to go")
            parts.append(f"time {text.clock(now - room.starts_at_ms)}")
        names = {
            "daily": "daily challenge",
            "practice": "practice",
            "challenge": "challenge",
            "tournament": f"round {room.round}",
        }
        facts = [names.get(room.kind, f"room {room.room}")]
        if room.rated:
            facts.append("rated")
        if room.grade and room.state != "waiting":
            facts.append(room.grade)
        if room.helped:
            facts.append("no best time")
        if self.is_unaided_practice:
            facts.append("no help")
        return ", ".join(facts), "   ".join(parts)

    def label(self, player: events.Player, width: int | None = None) -> str:
        return text.label(player, self.you, width, self.room.players)

    def countdown(self) -> str:
        seconds = ((self.room.starts_at_ms or 0) - self.client.now_ms() + 999) // 1000
        return f"Starting in {seconds}" if seconds > 0 else "Go!"

    def join_keys(self) -> list[Key]:
        """Gives the key that asks for a seat, to someone who only watches and could have one."""
        if not (self.can("sit") or self.can("queue")):
            return []
        label = "take a seat" if self.can("sit") else "join the next race"
        code = self.room.room
        return [Key("j", label, lambda: self.shell.do(self.client.join(code, wait=True)))]

    def leave_keys(self) -> list[Key]:
        label = "leave, keeping your score" if self.situation.stake else "leave"
        return self.back_keys(label, self._leave)

    def _leave(self) -> None:
        def leave() -> None:
            self.shell.do(self.client.leave())

        if question := room_words.LEAVING.get(self.situation.leaving or ""):
            self.shell.confirm(question, leave)
        else:
            leave()


class Cursor:
    """A highlighted row that the arrow keys and the mouse move."""

    def __init__(self) -> None:
        self.row = 0
        self._ids: Sequence[str] = ()

    def follow(self, ids: Sequence[str]) -> int:
        """Stays on the same id as rows come and go, or else goes to the top. Gives the row."""
        was = self._ids[self.row] if self.row < len(self._ids) else None
        self.row, self._ids = ids.index(was) if was in ids else 0, ids
        return self.row

    def press(self, key: str, rows: int) -> bool:
        """Moves the cursor for a key or a click, and gives whether it was a click on a row."""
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
