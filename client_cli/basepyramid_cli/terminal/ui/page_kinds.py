"""The two usual kinds of page: of something fetched from the server, and of a room."""

import time
from typing import Generic

from rich.text import Text

from basepyramid_cli.terminal.draw import room_words, text
from basepyramid_cli.terminal.ui.page import Key, Page, Shell, T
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

    def message(self, words: str) -> list[Text]:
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
        return [Key("j", label, lambda: self.client.join(code, wait=True))]

    def leave_keys(self) -> list[Key]:
        label = "leave, keeping your score" if self.situation.stake else "leave"
        question = room_words.LEAVING.get(self.situation.leaving or "")
        return self.back_keys(label, lambda: self.shell.confirm(question, self.client.leave))
