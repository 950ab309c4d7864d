"""The two usual kinds of page: of something fetched from the server, and of a room."""

import time
from functools import partial
from typing import Generic

from rich.text import Text

from basepyramid_cli.terminal.draw import room_words, text
from basepyramid_cli.terminal.ui.page import Key, Keys, Page, Shell, T
from basepyramid_protocol import events
from basepyramid_protocol.situation import Situation


class FetchedPage(Page, Generic[T]):
    """A page of something that is asked of the server, and asked again now and then."""

    REFRESH_S: float = 10
    WAITING = "Looking..."

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.data: T | None = None
        self._next_look = 0.0
        self._looks = 0

    async def fetch(self) -> T:
        raise NotImplementedError

    def body(self) -> list[Text]:
        return self.message(self.WAITING) if self.data is None else self.lines(self.data)

    def lines(self, data: T, /) -> list[Text]:
        """Gives the body, once the server has answered."""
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
        return self.room.you or Situation("watching")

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
            now = room.paused_at_ms or self.client.now_ms()
            parts.append(f"{text.clock(room.ends_at_ms - now + 999)} to go")
            parts.append(f"time {text.clock(now - room.starts_at_ms)}")
        names = {"daily": "daily challenge", "tournament": f"round {room.round}"}
        name = room.kind if room.kind in ("practice", "challenge") else f"room {room.room}"
        facts = [
            names.get(room.kind, name),
            "rated" if room.rated else "",
            room.grade if room.state != "waiting" else "",
            "no best time" if room.helped else "",
            "no help" if self.is_unaided_practice else "",
        ]
        return ", ".join(filter(None, facts)), "   ".join(parts)

    def label(self, player: events.Player, width: int | None = None) -> str:
        return text.label(player, self.you, width, self.room.players)

    def countdown(self) -> str:
        seconds = ((self.room.starts_at_ms or 0) - self.client.now_ms() + 999) // 1000
        return f"Starting in {seconds}" if seconds > 0 else "Go!"

    def join_keys(self) -> Keys:
        """Gives the key that asks for a seat, to someone who only watches and could have one."""
        if self.can("sit") or self.can("queue"):
            label = "take a seat" if self.can("sit") else "join the next race"
            yield Key("j", label, partial(self.client.join, self.room.room, wait=True))

    def lock_key(self) -> Key:
        is_locked = self.room.locked
        return Key("", "unlock" if is_locked else "lock", lambda: self.client.lock(not is_locked))

    def way_back(self) -> Key:
        label = "leave, keeping your score" if self.situation.stake else "leave"
        question = room_words.LEAVING.get(self.situation.leaving or "")
        return Key("escape", label, lambda: self.shell.confirm(question, self.client.leave))
