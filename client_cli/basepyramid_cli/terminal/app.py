"""The Textual app: shows the page that fits the client's state, and carries out its requests."""

import math
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from typing import ClassVar, Protocol

from rich.text import Text
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType

from basepyramid_cli.saved_profiles import Identity, SavedProfile
from basepyramid_cli.terminal.draw import challenge_words, room_words, text
from basepyramid_cli.terminal.draw.card_keys import KEYBOARDS, HoldGuard
from basepyramid_cli.terminal.draw.help import help_text
from basepyramid_cli.terminal.draw.theme import FELT, INK, Theme
from basepyramid_cli.terminal.follow_ups import StartHold, UnseenResults
from basepyramid_cli.terminal.pages.home import HomePage
from basepyramid_cli.terminal.pages.leaderboards import LeaderboardPage
from basepyramid_cli.terminal.pages.lobby import LobbyPage
from basepyramid_cli.terminal.pages.quick_match import QuickMatchPage
from basepyramid_cli.terminal.pages.race import RacePage
from basepyramid_cli.terminal.pages.result import ResultPage
from basepyramid_cli.terminal.pages.spectate import SpectatePage
from basepyramid_cli.terminal.pages.tournaments import TournamentPage
from basepyramid_cli.terminal.ui import dialogs
from basepyramid_cli.terminal.ui.canvas import Canvas
from basepyramid_cli.terminal.ui.page import Page, Shell
from basepyramid_client.client import Client
from basepyramid_protocol import Refusal, events
from basepyramid_protocol.names import printable
from basepyramid_protocol.variants import BASE

TICK_S = 0.2
NOTICE_S = 5
# When a board gives way to another page, keys are dropped until the player has paused this long.
STRAY_KEYS_S, LONGEST_STRAY_KEYS_S = 0.7, 3
GOINGS = {"kicked": "The host removed you from the room.", "closed": "That room is gone."}


class OwnServer(Protocol):
    """The server that this client started, and that stops with it."""

    @property
    def lan_address(self) -> str | None: ...

    async def open_to_lan(self) -> None: ...

    def others_than(self, player: str) -> int: ...


class PyramidApp(App[None]):
    """The `Shell` that pages run in. That protocol explains the public attributes."""

    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False
    TITLE = "basepyramid"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c,ctrl+q", "quit", priority=True)]
    CSS = f"""
    Screen {{ align: center middle; overflow: hidden; }}
    Dialog Vertical {{ width: 72; height: auto; padding: 0 2; border: round $foreground; }}
    Dialog Input {{ margin: 1 0; }}
    App.colour Screen {{ background: {FELT}; color: {INK}; }}
    App.colour Dialog {{ background: black 40%; }}
    App.colour Dialog Vertical {{ background: #081c16; }}
    App.ascii Dialog Vertical {{ border: ascii $foreground; }}
    """

    def __init__(
        self,
        client: Client,
        profile: SavedProfile,
        theme: Theme,
        *,
        own_server: OwnServer | None = None,
        command: str = "basepyramid",
        opening: Callable[[Shell], Page] | None = None,
        news: str = "",
    ) -> None:
        super().__init__(ansi_color=not theme.colour)
        self.theme = "textual-dark" if theme.colour else "ansi-dark"
        self.set_class(theme.colour, "colour")
        self.set_class(not theme.unicode, "ascii")
        self.client, self.profile, self.card_theme, self.command = client, profile, theme, command
        if (keyboard := profile.read().keyboard) in KEYBOARDS:
            self.card_theme = replace(theme, keyboard=keyboard)
        known = profile.identity(str(client.address))
        self.last_room = known.room if known else None
        self.practice_room: str | None = None
        self.can_return = self.has_switched = self.needs_recovery = self.warns = False
        self._news = news
        self.is_named = known.is_named if known else True
        self.again: Callable[[], Awaitable[object]] | None = None
        self._pages: list[Page] = [HomePage(self), *([opening(self)] if opening else [])]
        # The page that the client's state calls for, and its race. Others can be opened over it.
        self._called_for: tuple[type[Page] | None, str] = None, ""
        self._kept = known
        self._own_server = own_server
        self._canvas = Canvas(self._press)
        self._holds = HoldGuard()
        self._notice_is_refusal = False
        self._notice = Text(), 0.0
        self.starting = False
        self._result_seen: events.Result | None = None
        self._room_seen = client.state.room
        self._played_at = self._board_left_at = -math.inf
        self._unseen = UnseenResults(self, self._is_idle, self.tell)
        self._start_hold = StartHold(self)

    @property
    def page(self) -> Page:
        return self._pages[-1]

    def compose(self) -> ComposeResult:
        yield self._canvas

    def on_mount(self) -> None:
        self.client.listeners.append(self._hear)
        self.set_interval(TICK_S, self._tick)
        self.paint()
        self.page.shown()
        self._unseen.look()
        if self._news:
            self.say(self._news, "accent")
            self._notice = self._notice[0], math.inf  # until a key is pressed
        room = self.client.state.room
        if room and room.host == self.client.state.player and room.seats > len(room.players):
            self.offer_lan()

    def on_unmount(self) -> None:
        self.client.listeners.remove(self._hear)

    def do(self, request: Awaitable[object]) -> None:
        async def carry_out() -> None:
            try:
                await request
            except Refusal as refusal:
                self.say(refusal.message)
            self.paint()

        self.run_worker(carry_out())

    def say(self, words: str, role: str = "bad") -> None:
        self._notice = self.page.text(printable(words), role), time.monotonic() + NOTICE_S
        self._notice_is_refusal = role == "bad"

    def show(self, page: Page) -> None:
        self._pages.append(page)
        page.shown()

    def back(self) -> None:
        if len(self._pages) > 1:
            self._pages.pop()
            self.page.shown()

    def switch_player(self, name: str, token: str) -> None:
        self.profile.keep(str(self.client.address), Identity(name, token))
        self.has_switched = True
        self.exit()

    def copy(self, words: str) -> None:
        self.copy_to_clipboard(words)
        self.say("Copied, if your terminal allows it. Shift-drag also selects text.", "good")

    def put_result_away(self) -> None:
        self._result_seen = self.client.state.result

    def confirm(self, question: str, yes: Callable[[], object]) -> None:
        self._open(dialogs.Confirm(question, self.card_theme, yes))

    def prompt(self, label: str, submit: Callable[[str], Awaitable[object]]) -> None:
        self._open(dialogs.Prompt(label, self.card_theme, submit))

    def show_day(self, day: str) -> None:
        self.show(LeaderboardPage(self, day=day))

    def show_help(self) -> None:
        room = self.client.state.room
        self.tell(help_text(room.variant if room else BASE.name, self.card_theme.keyboard))

    def change_keyboard(self) -> None:
        names = list(KEYBOARDS)
        keyboard = names[(names.index(self.card_theme.keyboard) + 1) % len(names)]
        self.card_theme = replace(self.card_theme, keyboard=keyboard)
        self.profile.remember_keyboard(keyboard)

    def tell(self, words: str, read: Callable[[], object] | None = None) -> None:
        self._open(dialogs.Notice(words, read))

    def lan_address(self) -> str | None:
        return self._own_server.lan_address if self._own_server else self.client.lan_address

    def can_open_to_lan(self) -> bool:
        return self._own_server is not None and self._own_server.lan_address is None

    def offer_lan(self) -> None:
        if (server := self._own_server) and self.can_open_to_lan():
            self.confirm(
                "The server is running here, and only this machine can reach it.\n"
                "Open it to your local network, so that a friend can join?",
                lambda: self.do(server.open_to_lan()),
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

    async def action_quit(self) -> None:
        self.ask_to_quit()

    def _open(self, dialog: dialogs.Dialog) -> None:
        if isinstance(self.screen, dialogs.Dialog):
            self.screen.close()
        self.push_screen(dialog)

    def _press(self, key: str, at: float) -> None:
        if isinstance(dialog := self.screen, dialogs.Dialog):
            # Typed so soon after the key that opened it that it could not yet take it itself.
            if isinstance(dialog, dialogs.Confirm):
                dialog.call_after_refresh(dialog.answer, key)
            return
        self._choose_page()
        key = self.page.key_for(key)
        if self._holds.is_held(key, at) or self.starting or self._is_stray(key):
            return
        self._notice = Text(), 0.0
        try:
            self.page.press(key)
        except Refusal as refusal:
            self.say(refusal.message)
        self.paint()

    def _is_stray(self, key: str) -> bool:
        """Says whether a key was meant for a board that has just gone."""
        now = time.monotonic()
        if isinstance(self.page, RacePage):
            self._played_at = -math.inf if key == "q" else now
            return False
        if now < min(self._played_at + STRAY_KEYS_S, self._board_left_at + LONGEST_STRAY_KEYS_S):
            self._played_at = now
            return True
        return False

    def _hear(self, event: events.Event | None) -> None:
        if not self.is_running:
            return
        if self.client.failure:
            self.exit()
            return
        self._choose_page()
        # A page beneath this one must not come back with a name that has since been hidden.
        for page in self._pages if isinstance(event, events.Renamed) else [self.page]:
            page.hear(event)
        self._unseen.hear(event)
        if isinstance(event, events.LeftRoom):
            self.can_return, self._room_seen = False, None
            self.last_room = None
            if words := GOINGS.get(event.reason, event.message):
                self.say(words)
        elif isinstance(event, events.Room):
            before, self._room_seen = self._room_seen, event
            is_same_room = before is not None and before.watch_code == event.watch_code
            you = self.client.state.player
            if before and is_same_room and (words := room_words.new_host(before, event, you)):
                self.say(words, "accent")
        elif isinstance(event, events.RemovedFromClub) and not self.client.state.racing:
            what = "The operator has closed" if event.closed else "You were removed from"
            self.say(f"{what} the club {event.name}.", "accent")
            self.do(self.client.clubs(acknowledge=event.club))
        elif isinstance(event, events.ChallengeNews) and not self.client.state.racing:
            self.say(challenge_words.news_words(event), "accent")
        elif isinstance(event, events.Queue) and event.elsewhere:
            self.say("You began to search on another device, so this search has stopped.", "accent")
        elif isinstance(event, events.Error) and self.client.refusal:
            self.say(self.client.refusal.message)
        self.paint()

    def _tick(self) -> None:
        self.page.tick()
        self._unseen.look()
        self.paint()

    def _is_idle(self) -> bool:
        return not (isinstance(self.screen, dialogs.Dialog) or isinstance(self.page, RacePage))

    def paint(self) -> None:
        if self.is_running:
            self._choose_page()
            self._keep_identity()
            self._start_hold.look()
            self._canvas.draw(self.page, self._notice_line())

    def _notice_line(self) -> Text:
        alarm = self.page.alarm()
        if not (self.client.online or alarm):
            alarm = "Connection lost. Reconnecting..."
        if alarm:
            return self.page.text(f" {alarm} ", "alarm")
        notice, until = self._notice
        return notice if time.monotonic() < until else self.page.hint()

    def _choose_page(self) -> None:
        kind, room = self._page_for_state(), self.client.state.room
        called_for = kind, room.race if room and kind in (RacePage, SpectatePage) else ""
        if called_for == self._called_for:
            return
        before, self._called_for = self._called_for[0], called_for
        if before is RacePage:
            self._board_left_at = time.monotonic()
        if before:
            del self._pages[[type(page) for page in self._pages].index(before) :]
        if kind:
            self._pages.append(kind(self))
        if self._notice_is_refusal:  # news still holds on the next page
            self._notice = Text(), 0.0
        self.page.shown()
        # A question about the last page no longer stands, and must not hide a race's start.
        if isinstance(self.screen, dialogs.Dialog):
            self.screen.close()

    def _page_for_state(self) -> type[Page] | None:
        state = self.client.state
        room, me = state.room, state.me
        is_heat = room is not None and room.kind == "tournament"
        if self.client.tournament and (room is None or is_heat):
            if me and me.status == "playing":
                return RacePage
            is_watching = room is not None and me is None and state.result is None
            return SpectatePage if is_watching else TournamentPage
        if room is None:
            return QuickMatchPage if state.queue else None
        if (result := state.result) and result is not self._result_seen:
            # Someone who sat the race out goes on to the next lobby by themselves.
            raced = any(line.player == state.player for line in result.standings)
            if raced or room.state != "waiting" or not (me or state.waiter):
                return ResultPage
        if room.state == "waiting":
            return None if self.starting else LobbyPage
        if me and me.status == "playing":
            return RacePage
        return LobbyPage if room.state == "countdown" else SpectatePage

    def _keep_identity(self) -> None:
        client = self.client
        if room := client.state.room:
            has_seat = client.state.me is not None
            # The way back to a heat is by its tournament.
            has_seat = has_seat and not room.tournament
            self.can_return = has_seat or room.host == client.state.player
            self.last_room = room.room if self.can_return else None
            # A name that has been raced under before others is not asked for again.
            self.is_named |= (has_seat and room.state == "racing") and (
                room.kind == "daily" or sum(not one.bot for one in room.players) > 1
            )
        identity = Identity(client.name, str(client.token), self.last_room, self.is_named)
        if identity != self._kept and client.token and not self.has_switched:
            self._kept = identity
            with suppress(Refusal):  # the token was saved at the start; a race goes on without this
                self.profile.keep(str(client.address), identity)
