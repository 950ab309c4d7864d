"""Requests that the app makes of its own accord, whichever page is on top."""

import asyncio
from collections.abc import Callable

from basepyramid_cli.terminal.pages.inbox import open_item
from basepyramid_cli.terminal.ui.page import Shell
from basepyramid_protocol import Refusal, events

RETRY_S = 3


class InboxNews:
    """Follows the inbox, and tells of each new item once, when that interrupts nothing."""

    def __init__(self, shell: Shell, is_idle: Callable[[], bool]) -> None:
        self._shell, self._client, self._is_idle = shell, shell.client, is_idle
        self._is_following = False
        self._told: set[str] = set()

    def hear(self, event: events.Event | None) -> None:
        if event is None:
            self._is_following = False
        elif isinstance(event, events.Inbox):
            self._shell.inbox = event.items

    def look(self) -> None:
        if self._client.online and not self._is_following:
            self._is_following = True
            self._shell.do(self._follow())
        state, is_idle = self._client.state, self._is_idle()
        on_screen = state.result.race if state.result else ""
        new = [one for one in self._shell.inbox if not (one.seen or one.item in self._told)]
        is_in_heat = bool(state.room and state.room.tournament)
        for item in reversed(new):
            is_urgent = item.kind in ("round", "tournament_soon")
            if item.race == on_screen or (is_in_heat and item.tournament):
                continue
            if is_idle and item.kind == "result" and not item.challenge:
                self._shell.do(open_item(self._shell, item))
            elif is_idle or is_urgent:
                self._shell.say(f"{item.text} See your inbox, on Home.", "accent")
            else:
                continue
            self._told.add(item.item)
            return

    async def _follow(self) -> None:
        try:
            await self._client.inbox()
        except Refusal:
            await asyncio.sleep(RETRY_S)
            self._is_following = False


class StartHold:
    """Holds a host's next race back for just as long as their page of options is open."""

    def __init__(self, shell: Shell) -> None:
        self._shell, self._client = shell, shell.client
        self._sent: tuple[str, bool] | None = None  # the room, and whether it is held

    def look(self) -> None:
        room, wanted = self._client.state.room, self._shell.page.holds_start
        if not self._client.online:  # a hold lapses after a minute away
            self._sent = None
        elif room and room.host == self._client.state.player and self._sent != (room.room, wanted):
            # It can also be left over from a program that was stopped with the page open.
            is_held = room.held or self._sent == (room.room, True)
            self._sent = room.room, wanted
            if wanted or is_held:
                self._shell.do(self._client.hold(wanted), quietly=True)
