"""The Textual app: shows the page that fits the client's state, and carries out its requests."""

import math
import time
from collections.abc import Callable
from contextlib import suppress
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from basepyramid_cli.saved_profiles import Identity, SavedProfile
from basepyramid_cli.terminal.draw import room_words
from basepyramid_cli.terminal.draw.card_keys import DRAW_KEY
from basepyramid_cli.terminal.draw.theme import DARK, FELT, GOLD, INK, Theme
from basepyramid_cli.terminal.follow_ups import InboxNews, StartHold
from basepyramid_cli.terminal.pages.home import HomePage
from basepyramid_cli.terminal.pages.leaderboards import LeaderboardPage
from basepyramid_cli.terminal.pages.lobby import LobbyPage
from basepyramid_cli.terminal.pages.quick_match import QuickMatchPage
from basepyramid_cli.terminal.pages.race import RacePage
from basepyramid_cli.terminal.pages.result import ResultPage
from basepyramid_cli.terminal.pages.spectate import SpectatePage
from basepyramid_cli.terminal.pages.tournaments import TournamentPage
from basepyramid_cli.terminal.ui import dialogs
from basepyramid_cli.terminal.ui.board_page import BoardPage
from basepyramid_cli.terminal.ui.canvas import Canvas
from basepyramid_cli.terminal.ui.page import OwnServer, Page, Shell
from basepyramid_client.client import Client
from basepyramid_protocol import Refusal, events

TICK_S, FRAME_S = 0.2, 0.04
# When a board gives way to another page, keys are dropped until the player has paused this long.
STRAY_KEYS_S, LONGEST_STRAY_KEYS_S = 0.7, 3
REPEAT_GAP_S = 0.11  # keyboards repeat at 10 a second or faster, and nobody reads cards that fast
GOINGS = {"kicked": "The host removed you from the room.", "closed": "That room is gone."}


class PyramidApp(Shell):
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False
    TITLE = "basepyramid"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c,ctrl+q", "quit", priority=True)]
    CSS = f"""
    Screen {{ align: center middle; overflow: hidden; }}
    Dialog VerticalScroll {{
        width: 74; height: auto; max-height: 100%; padding: 0 2; border: round $foreground;
        scrollbar-size-vertical: 1;
    }}
    Dialog Input {{ margin: 1 0; }}
    Dialog OptionList {{ background: transparent; background-tint: transparent !important; }}
    Dialog .option-list--option-highlighted {{ text-style: bold underline; }}
    App.colour Dialog .option-list--option-highlighted {{
        color: black; background: {GOLD}; text-style: bold;
    }}
    App.colour Screen {{ background: {FELT}; color: {INK}; }}
    App.colour Dialog {{ background: black 40%; }}
    App.colour Dialog VerticalScroll {{ background: {DARK}; border: round {GOLD}; }}
    App.ascii Dialog VerticalScroll {{ border: ascii $foreground; }}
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
        super().__init__(client, profile, theme, own_server, command)
        self.theme = "textual-dark" if theme.colour else "ansi-dark"
        self.set_class(theme.colour, "colour")
        self.set_class(not theme.unicode, "ascii")
        self._news = news
        self._pages = [HomePage(self), *([opening(self)] if opening else [])]
        # The page that the client's state calls for, and its race. Others can be opened over it.
        self._called_for: tuple[type[Page] | None, str] = None, ""
        self._kept = profile.identity(str(client.address))
        self._canvas = Canvas(self._press)
        self._last_key = "", 0.0
        self._room_seen = client.state.room
        self._played_at = -math.inf
        self._inbox_news = InboxNews(self, self._is_idle)
        self._start_hold = StartHold(self)

    def compose(self) -> ComposeResult:
        yield self._canvas

    def on_mount(self) -> None:
        self.client.listeners.append(self._hear)
        self.set_interval(TICK_S, self._tick)
        self.set_interval(FRAME_S, self._next_frame)
        self.paint()
        self.page.shown()
        self.do(self._notice_newcomer(), quietly=True)
        self._inbox_news.look()
        if self._news:
            self.say(self._news, "accent")
            self._notice = self._notice[0], math.inf  # until a key is pressed
        self.offer_seats()

    def on_unmount(self) -> None:
        self.client.listeners.remove(self._hear)

    def on_resize(self) -> None:
        self.call_after_refresh(self.paint)

    async def _notice_newcomer(self) -> None:
        self.is_new = not (self.profile.read().has_learned or (await self.client.profile()).races)

    def show_day(self, day: str) -> None:
        self.show(LeaderboardPage(self, day=day))

    async def action_quit(self) -> None:
        self.ask_to_quit()

    def _press(self, key: str, at: float) -> None:
        if isinstance(dialog := self.screen, dialogs.Dialog):
            # Typed so soon after the key that opened it that it could not yet take it itself.
            dialog.call_after_refresh(dialog.answer, key)
            return
        self._choose_page()
        key = self.page.key_for(key)
        # A terminal never says that a key went up, so a held key is known by its pace.
        (last_key, last_at), self._last_key = self._last_key, (key, at)
        is_held = key == last_key == DRAW_KEY and at - last_at < REPEAT_GAP_S
        if is_held or self.starting or self._is_stray(key):
            return
        self._notice = Text(), 0.0
        self.page.press(key)
        self.paint()

    def _is_stray(self, key: str) -> bool:
        """Says whether a key was meant for a board that has just gone."""
        now = time.monotonic()
        if isinstance(self.page, BoardPage):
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
        self._inbox_news.hear(event)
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
        elif isinstance(event, events.Diff) and event.status == "cleared":
            self.cheer()
        elif isinstance(event, events.Queue) and event.elsewhere:
            self.say("You began to search on another device, so this search has stopped.", "accent")
        elif isinstance(event, events.Error) and self.client.refusal:
            self.say(self.client.refusal.message)
        self.paint()

    def _tick(self) -> None:
        if self.is_running:  # a timer can still fire while the screens are being taken down
            self.page.tick()
            self._inbox_news.look()
            self.paint()

    def _next_frame(self) -> None:
        if time.monotonic() < self.moving_until:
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
            self.is_new = False
            self.leave_board()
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
