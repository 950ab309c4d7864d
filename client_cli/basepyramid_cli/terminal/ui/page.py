"""What every screen is (a title, lines of text and keys), and what it may ask of the app."""

import math
import time
from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from inspect import isawaitable
from typing import NamedTuple, Protocol, TypeVar

from rich.text import Text
from textual.app import App

from basepyramid_cli.saved_profiles import Identity, SavedProfile
from basepyramid_cli.terminal.draw import motion, text
from basepyramid_cli.terminal.draw.board import Marks, Size, draw_board
from basepyramid_cli.terminal.draw.card_keys import KEYBOARDS
from basepyramid_cli.terminal.draw.theme import Theme
from basepyramid_cli.terminal.ui import dialogs
from basepyramid_client import Client
from basepyramid_protocol import BoardView, Refusal, events
from basepyramid_protocol.names import printable

NOTICE_S = 5
FRAME_HEIGHT = 3  # the title, the notice and the line of keys
PARAGRAPH_WIDTH = text.WIDTH - 2

_KEY_NAMES = {"escape": "esc", "pageup": "pgup", "pagedown": "pgdn"}

T = TypeVar("T")
Action = Callable[[], object]


class Key(NamedTuple):
    """Something that a page offers. A letter means the same on every page: see docs/playing.md."""

    key: str  # empty for what is rare enough to be only under `?`
    label: str  # empty to list it nowhere
    action: Action | None


Keys = Iterable[Key]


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
        self.is_new = False  # they have never played, here or in the guided deal
        self.cheered_at = self.moving_until = self._board_left_at = -math.inf
        self.warns = False  # in practice, say as soon as the board cannot be cleared
        self.needs_recovery = False  # they have something to lose, and no recovery code
        self.inbox: list[events.InboxItem] = []
        self.starting = False  # a room is being made, and its lobby is not worth showing
        self.has_switched = self._notice_is_refusal = False
        self.own_server, self._notice, self._pages = own_server, (Text(), 0.0), list[Page]()
        self._result_seen: events.Result | None = None

    def paint(self) -> None:
        """Draws the page that the client's state now calls for."""

    def show_day(self, day: str) -> None:
        """Opens a daily challenge's leaderboard."""

    @property
    def page(self) -> "Page":
        return self._pages[-1]

    def do(self, request: Awaitable[object], *, quietly: bool = False) -> None:
        """Carries out a request without holding up input. Unless quiet, it says why if refused."""

        async def carry_out() -> None:
            try:
                await request
            except Refusal as refusal:
                if not quietly:
                    self.say(refusal.message)
            self.paint()

        self.run_worker(carry_out())

    def cheer(self) -> None:
        if self.animation_level != "none":
            self.cheered_at = time.monotonic()
            self.moving_until = self.cheered_at + motion.CONFETTI_S

    def act(self, action: Action) -> None:
        """Calls what a key or a question does. If that gives a request, it goes to `do`."""
        try:
            if isawaitable(request := action()):
                self.do(request)
        except Refusal as refusal:
            self.say(refusal.message)

    def say(self, words: str, role: str = "bad") -> None:
        self._notice = self.page.text(words, role), time.monotonic() + NOTICE_S
        self._notice_is_refusal = role == "bad"

    def show(self, page: "Page") -> None:
        self._pages.append(page)
        page.shown()

    def back(self, page: "Page | None" = None) -> None:
        """Closes the top page. If a page is named, that is only done while it is on top."""
        if len(self._pages) > 1 and page in (None, self.page):
            self._pages.pop()
            self.page.shown()

    def leave_board(self) -> None:
        """Notes that a board has gone unasked, so that the next keys may still be meant for it."""
        self._board_left_at = time.monotonic()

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

    def menu(self, words: str, keys: Keys) -> None:
        def choose(key: Key) -> None:
            self.act(key.action or partial(page.press, key.key))
            self.paint()

        page = self.page
        rows = [(page.key_name(key), key.label, partial(choose, key)) for key in keys if key.label]
        self._open(dialogs.Menu(f"{words}\n", self.card_theme, rows))

    def tell(self, words: str, read: Action | None = None) -> None:
        self._open(dialogs.Notice(words, self.card_theme, read))

    def lan_address(self) -> str | None:
        return self.own_server.lan_address if self.own_server else self.client.lan_address

    def can_open_to_lan(self) -> bool:
        return self.own_server is not None and self.own_server.lan_address is None

    def offer_lan(self) -> None:
        """Asks whether to let other machines reach this client's own server, if it has one."""
        if (server := self.own_server) and self.can_open_to_lan():
            self.confirm(
                "The server is running here, and only this machine can reach it.\n"
                "Open it to your local network, so that a friend can join?",
                server.open_to_lan,
            )

    def offer_seats(self) -> None:
        """Offers that to a host whose room has seats for others."""
        room = self.client.state.room
        if room and room.host == self.client.state.player and room.seats > len(room.players):
            self.offer_lan()

    def ask_to_quit(self) -> None:
        server = self.own_server
        others = server.others_than(self.client.state.player) if server else 0
        is_asked = isinstance(self.screen, dialogs.Confirm) and self.screen.yes == self.exit
        question = (
            f"Quitting stops your server, and cuts off {text.count(others, 'other player')}.\n"
            "Quit anyway?"
        )
        if others and not is_asked:
            self._open(dialogs.Confirm(question, self.card_theme, self.exit))
        else:
            self.exit()

    def _open(self, dialog: dialogs.Dialog) -> None:
        if isinstance(self.screen, dialogs.Dialog):
            self.screen.close()
        self.push_screen(dialog)


class Page:
    """One screen. It is drawn afresh from the client's state whenever anything changes."""

    TITLE = ""
    CENTRED = False  # each line by itself, and not the body as a block
    HAS_EMBLEM = False  # a few cards fill the space above it, in a large window
    ROW_CLICK: str | None = None  # the key that a click on a row counts as, once it has chosen it
    help = "Press a key, or choose a line."  # above the list under `?`
    holds_start = False  # the room's next race must wait while this page is open

    def __init__(self, shell: Shell) -> None:
        self.shell, self.client, self.cursor = shell, shell.client, Cursor(self)
        self._glows: dict[str, motion.Glows] = {}

    @property
    def width(self) -> int:
        return max(text.WIDTH, self.shell.size.width)

    @property
    def height(self) -> int:
        """How many lines the body can have."""
        return max(text.HEIGHT, self.shell.size.height) - FRAME_HEIGHT

    @property
    def theme(self) -> Theme:
        return self.shell.card_theme

    def key_for(self, pressed: str) -> str:
        """Gives the name that this page has for a key."""
        return self.theme.command_key(pressed)

    def printed(self, key: str) -> str:
        """Gives what to press for a key of that name."""
        return key

    def hear(self, event: events.Event | None) -> None:
        """Is called with each event while the page is on top, and with `renamed` beneath it too."""

    def title(self) -> tuple[str, str]:
        """The left and right of the top line."""
        return self.TITLE, ""

    def body(self) -> list[Text]:
        raise NotImplementedError

    def bindings(self) -> Keys:
        """Gives what matters most first. The bottom line has only the first few."""
        return []

    def way_back(self) -> Key:
        return Key("escape", "back", self.shell.back)

    def all_keys(self) -> list[Key]:
        keys = [*self.bindings(), self.way_back()]
        return [*keys, Key("?", "more", lambda: self.shell.menu(self.help, keys))]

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

    def press(self, key: str) -> None:
        if self.cursor.press(key):
            key = self.ROW_CLICK or key
        for bound in self.all_keys():
            # A click names what has no key by its label. `q` goes back wherever Esc does.
            is_back = key == "q" and bound.key == "escape"
            if bound.action and (is_back or key == (bound.key or bound.label)):
                self.shell.act(bound.action)
                return

    def opening(self, kind: "Callable[..., Page]", *given: object) -> Action:
        """Gives the action of opening another page over this one."""
        return lambda: self.shell.show(kind(self.shell, *given))

    def key_name(self, key: Key) -> str:
        return _KEY_NAMES.get(key.key) or self.printed(key.key)

    def board_lines(self, name: str, board: BoardView, size: Size, marks: Marks) -> list[Text]:
        """Draws one of this page's boards, with a glow where cards have just left it."""
        now, shell = time.monotonic(), self.shell
        glows = self._glows.setdefault(name, motion.Glows(board)).at(now, board)
        if glows and shell.animation_level != "none":
            shell.moving_until = max(shell.moving_until, now + motion.GLOW_S / 2)
            marks = replace(marks, glows=glows)
        return draw_board(board, self.theme, size, marks)

    def message(self, words: str) -> list[Text]:
        return [*[Text()] * 8, self.text(words, "faint")]

    def text(self, words: str, role: str = "plain", press: str | None = None) -> Text:
        return Text.assemble((printable(words), self.theme.style(role, press)))

    def paragraph(self, words: str, role: str, width: int = PARAGRAPH_WIDTH) -> list[Text]:
        """Gives the server's words, wrapped."""
        return list(self.text(words, role).wrap(self.shell.console, width))


class Cursor:
    """A highlighted row that the arrow keys and the mouse move."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self.row = self._rows = 0
        self._ids: Sequence[str] = ()

    def follow(self, rows: Sequence[T], id_of: Callable[[T], str]) -> T | None:
        """Stays on the same id as rows come and go, or else goes to the top. Gives its row."""
        was, ids = self.chosen(self._ids), [id_of(row) for row in rows]
        self.row, self._ids = ids.index(was) if was in ids else 0, ids
        return self.chosen(rows)

    def chosen(self, rows: Sequence[T] | None) -> T | None:
        return rows[self.row % len(rows)] if rows else None

    def press(self, key: str) -> bool:
        """Moves the cursor for a key or a click, and gives whether it was a click on a row."""
        clicked = key.startswith("row ")
        step = {"up": -1, "down": 1}.get(key, 0)
        self.row = int(key.split()[1]) if clicked else (self.row + step) % max(1, self._rows)
        return clicked

    def draw(self, rows: Sequence[str], above: int = 0, heading: str = "") -> list[Text]:
        """Gives as many rows as fit under any heading, when other lines take up `above`."""
        page, height = self._page, self._page.height - above - bool(heading)
        self.row, self._rows = max(0, min(self.row, len(rows) - 1)), len(rows)
        first = max(0, self.row - height + 1)
        lines = [
            page.text(f" {row} ", "cursor" if number == self.row else "plain", f"row {number}")
            for number, row in list(enumerate(rows))[first : first + height]
        ]
        return [page.text(f" {heading}", "faint"), *lines] if heading else lines
