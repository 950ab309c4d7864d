"""Requests that the app makes of its own accord, whichever page is on top."""

from collections.abc import Callable
from contextlib import suppress

from basepyramid_cli.terminal.draw.result_words import unseen_words
from basepyramid_cli.terminal.ui.page import Shell
from basepyramid_protocol import Refusal, events


class UnseenResults:
    """Shows each result that ended out of this player's sight, when that interrupts nothing."""

    def __init__(
        self,
        shell: Shell,
        is_idle: Callable[[], bool],
        tell: Callable[[str, Callable[[], object]], None],
    ) -> None:
        self._shell, self._client, self._is_idle, self._tell = shell, shell.client, is_idle, tell
        self._may_have_any, self._is_asking, self._has_asked = True, False, False

    def hear(self, event: events.Event | None) -> None:
        if event is None or isinstance(event, events.RaceOver):
            self._may_have_any = True

    def look(self) -> None:
        # The first request does not wait, because the server keeps results only from then on.
        is_time = self._client.online and (self._is_idle() or not self._has_asked)
        if self._may_have_any and is_time and not self._is_asking:
            self._may_have_any, self._is_asking, self._has_asked = False, True, True
            self._shell.do(self._ask())

    async def _ask(self) -> None:
        with suppress(Refusal):
            found, state = await self._client.results(), self._client.state
            on_screen = state.result.race if state.result else None
            if unseen := next((one for one in found if one.outcome.race != on_screen), None):
                self._may_have_any = True  # until it has been read, and there may be more
                if self._is_idle():
                    self._tell(unseen_words(unseen, state.player), lambda: self._read(unseen))
        self._is_asking = False

    def _read(self, unseen: events.Unseen) -> None:
        async def note() -> None:
            with suppress(Refusal):
                await self._client.result_seen(str(unseen.outcome.race))
            self._is_asking = False

        self._is_asking = True
        self._shell.do(note())


class StartHold:
    """Holds a host's next race back for just as long as their page of options is open."""

    def __init__(self, shell: Shell) -> None:
        self._shell, self._client = shell, shell.client
        self._sent: tuple[str, bool] | None = None  # the room, and whether it is held

    def look(self) -> None:
        room, wanted = self._client.state.room, self._shell.page.holds_start()
        if not self._client.online:  # a hold lapses after a minute away
            self._sent = None
        elif room and room.host == self._client.state.player and self._sent != (room.room, wanted):
            # It can also be left over from a program that was stopped with the page open.
            is_held = room.held or self._sent == (room.room, True)
            self._sent = room.room, wanted
            if wanted or is_held:
                self._shell.do(self._send(wanted))

    async def _send(self, hold: bool) -> None:
        with suppress(Refusal):
            await self._client.hold(hold)
