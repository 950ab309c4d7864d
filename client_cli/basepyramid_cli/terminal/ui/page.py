"""What every screen is (a title, lines of text and keys), and what it may ask of the app."""

import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from inspect import isawaitable
from typing import NamedTuple, Protocol, TypeVar

from rich.text import Text
from textual.app import App

from basepyramid_cli.saved_profiles import Identity, SavedProfile
from basepyramid_cli.terminal.draw import text
from basepyramid_cli.terminal.draw.card_keys import KEYBOARDS
from basepyramid_cli.terminal.draw.help import help_text
from basepyramid_cli.terminal.draw.theme import Theme
from basepyramid_cli.terminal.ui import dialogs
from basepyramid_client import Client
from basepyramid_protocol import Refusal, events
from basepyramid_protocol.names import printable
from basepyramid_protocol.variants import BASE

NOTICE_S = 5
BODY_HEIGHT = text.HEIGHT - 3  # less the title, the notice and the help line
PARAGRAPH_WIDTH = text.WIDTH - 2

_KEY_NAMES = {"escape": "esc", "question_mark": "?", "pageup": "pgup", "pagedown": "pgdn"}

T = TypeVar("T")
Action = Callable[[], object]


class Key(NamedTuple):
    key: str
    label: str  # empty to leave it off the help line
    action: Action | None

    @property
    def shown(self) -> str:
        return _KEY_NAMES.get(self.key, self.key)


def arrow_keys(less: str, more: str, label: str, go: Callable[[int], object]) -> list[Key]:
    """Gives two keys that go by -1 and by 1, and share one entry on the help line."""
    both = Key(f"{less}/{more}", label, None)
    return [both, Key(less, "", lambda: go(-1)), Key(more, "", lambda: go(1))]


class OwnServer(Protocol):
    """The server that this client started, and that stops with it."""

    @property
    def lan_address(self) -> str | None: ...

    async def open_to_lan(self) -> None: ...

    def others_than(self, player: str) -> int: ...


class Shell(App[None]):
    """What pages use of the app that shows them. app.py decides which page that is."""

    def __init__(
        self,
        client: Client,
        profile: SavedProfile,
        theme: Theme,
        own_server: OwnServer | None,
        command: str,
    ) -> None:
        super().__init__(ansi_color=not theme.colour)
        self.client, self.profile, self.card_theme = client, profile, theme
        self.command = command  # how this program was started, for the commands that a page shows
        if (keyboard := profile.read().keyboard) in KEYBOARDS:
            self.card_theme = replace(theme, keyboard=keyboard)
        known = profile.identity(str(client.address))
        self.last_room = known.room if known else None  # that this player last had a part in
        self.can_return = False  # they still have a place in it
        self.is_named = known.is_named if known else True  # or they have been asked for a name
        self.practice_room: str | None = None  # the room that was made to practise alone in
        self.again: Callable[[], Awaitable[object]] | None = None  # plays its deal again
        self.warns = False  # in practice, say as soon as the board cannot be cleared
        self.needs_recovery = False  # they have something to lose, and no recovery code
        self.inbox: list[events.InboxItem] = []
        self.starting = False  # a room is being made, and its lobby is not worth showing
        self.has_switched = self._notice_is_refusal = False
        self._own_server, self._notice, self._pages = own_server, (Text(), 0.0), list[Page]()
        self._result_seen: events.Result | None = None

    def paint(self) -> None:
        """Draws the page that the client's state now calls for."""

    def show_day(self, day: str) -> None:
        """Opens a daily challenge's leaderboard."""

    @property
    def page(self) -> "Page":
        return self._pages[-1]

    def do(self, request: Awaitable[object]) -> None:
        """Carries out a request without holding up input, and says why if it is refused."""

        async def carry_out() -> None:
            try:
                await request
            except Refusal as refusal:
                self.say(refusal.message)
            self.paint()

        self.run_worker(carry_out())

    def act(self, action: Action) -> None:
        """Calls what a key or a question does. If that gives a request, it goes to `do`."""
        if isawaitable(request := action()):
            self.do(request)

    def say(self, words: str, role: str = "bad") -> None:
        self._notice = self.page.text(printable(words), role), time.monotonic() + NOTICE_S
        self._notice_is_refusal = role == "bad"

    def show(self, page: "Page") -> None:
        self._pages.append(page)
        page.shown()

    def back(self) -> None:
        if len(self._pages) > 1:
            self._pages.pop()
            self.page.shown()

    def switch_player(self, name: str, token: str) -> None:
        """Sets this player aside, and starts again as the one who has this token."""
        self.profile.keep(str(self.client.address), Identity(name, token))
        self.has_switched = True
        self.exit()

    def copy(self, words: str) -> None:
        self.copy_to_clipboard(words)
        self.say("Copied, if your terminal allows it. Shift-drag also selects text.", "good")

    def put_result_away(self) -> None:
        """Goes on from the last result to the next race's lobby."""
        self._result_seen = self.client.state.result

    def confirm(self, question: str | None, yes: Action) -> None:
        """Runs `yes` once the player has agreed, or at once if there is no question."""
        if question:
            self._open(dialogs.Confirm(question, self.card_theme, lambda: self.act(yes)))
        else:
            self.act(yes)

    def prompt(self, label: str, submit: Callable[[str], Awaitable[object]]) -> None:
        self._open(dialogs.Prompt(label, self.card_theme, submit))

    def show_help(self) -> None:
        room = self.client.state.room
        self.tell(help_text(room.variant if room else BASE.name, self.card_theme.keyboard))

    def change_keyboard(self) -> None:
        """Goes on to the next keyboard layout, and remembers it."""
        names = list(KEYBOARDS)
        keyboard = names[(names.index(self.card_theme.keyboard) + 1) % len(names)]
        self.card_theme = replace(self.card_theme, keyboard=keyboard)
        self.profile.remember_keyboard(keyboard)

    def tell(self, words: str, read: Action | None = None) -> None:
        self._open(dialogs.Notice(words, read))

    def lan_address(self) -> str | None:
        return self._own_server.lan_address if self._own_server else self.client.lan_address

    def can_open_to_lan(self) -> bool:
        return self._own_server is not None and self._own_server.lan_address is None

    def offer_lan(self) -> None:
        """Asks whether to let other machines reach this client's own server, if it has one."""
        if (server := self._own_server) and self.can_open_to_lan():
            self.confirm(
                "The server is running here, and only this machine can reach it.\n"
                "Open it to your local network, so that a friend can join?",
                server.open_to_lan,
            )

    def ask_to_quit(self) -> None:
        server = self._own_server
        others = server.others_than(self.client.state.player) if server else 0
        if not others or (isinstance(self.screen, dialogs.Confirm) and self.screen.quits):
            self.exit()
            return
        question = (
            f"Quitting stops your server, and cuts off {text.count(others, 'other player')}.\n"
            "Quit anyway?"
        )
        self._open(dialogs.Confirm(question, self.card_theme, self.exit, quits=True))

    def _open(self, dialog: dialogs.Dialog) -> None:
        if isinstance(self.screen, dialogs.Dialog):
            self.screen.close()
        self.push_screen(dialog)


class Page:
    """One screen. It is drawn afresh from the client's state whenever anything changes."""

    TITLE = ""
    ROW_CLICK: str | None = None  # the key that a click on a row counts as, once it has chosen it

    def __init__(self, shell: Shell) -> None:
        self.shell, self.client, self.cursor = shell, shell.client, Cursor()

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
        return self.TITLE, ""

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

    def back_keys(self, label: str = "back", go: Action | None = None) -> list[Key]:
        """Gives Esc, which is the way back from every page, and `q`, which does the same."""
        go = go or self.shell.back
        return [Key("escape", label, go), Key("q", "", go)]

    def press(self, key: str) -> None:
        if self.cursor.press(key):
            key = self.ROW_CLICK or key
        for bound in self.bindings():
            if bound.key == key and bound.action:
                self.shell.act(bound.action)
                return

    def text(self, words: str, role: str = "plain", press: str | None = None) -> Text:
        return Text.assemble((words, self.theme.style(role, press)))

    def paragraph(self, words: str, role: str, width: int = PARAGRAPH_WIDTH) -> list[Text]:
        """Gives the server's words, wrapped."""
        return list(self.text(printable(words), role).wrap(self.shell.console, width))


class Cursor:
    """A highlighted row that the arrow keys and the mouse move."""

    def __init__(self) -> None:
        self.row = self._rows = 0
        self._ids: Sequence[str] = ()

    def follow(self, ids: Sequence[str]) -> int:
        """Stays on the same id as rows come and go, or else goes to the top. Gives the row."""
        was = self._ids[self.row] if self.row < len(self._ids) else None
        self.row, self._ids = ids.index(was) if was in ids else 0, ids
        return self.row

    def chosen(self, rows: Sequence[T]) -> T:
        return rows[self.row % len(rows)]

    def press(self, key: str) -> bool:
        """Moves the cursor for a key or a click, and gives whether it was a click on a row."""
        clicked = key.startswith("row ")
        step = {"up": -1, "down": 1, "tab": 1, "shift+tab": -1}.get(key, 0)
        self.row = int(key.split()[1]) if clicked else (self.row + step) % max(1, self._rows)
        return clicked

    def draw(self, page: Page, rows: Sequence[str], height: int = BODY_HEIGHT) -> list[Text]:
        self.row, self._rows = max(0, min(self.row, len(rows) - 1)), len(rows)
        first = max(0, self.row - height + 1)
        return [
            page.text(f" {row} ", "cursor" if number == self.row else "plain", f"row {number}")
            for number, row in list(enumerate(rows))[first : first + height]
        ]
