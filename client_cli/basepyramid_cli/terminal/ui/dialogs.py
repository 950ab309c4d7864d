"""Questions and help, shown over a page."""

from collections.abc import Awaitable, Callable

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.widgets import Input, Static

from basepyramid_cli.terminal.draw.theme import Theme
from basepyramid_protocol import Refusal
from basepyramid_protocol.names import printable


class Dialog(ModalScreen[None]):
    def close(self) -> None:
        if self.is_active:
            self.dismiss()


class Confirm(Dialog):
    """Asks a question. Only `y` agrees, so the keys of a race, still being pressed, never do."""

    def __init__(
        self, question: str, theme: Theme, yes: Callable[[], object], *, quits: bool = False
    ) -> None:
        super().__init__()
        self.quits = quits
        self._question, self._theme, self._yes = question, theme, yes

    def compose(self) -> ComposeResult:
        question = _printable_lines(self._question)
        yes, no = self._theme.style("cursor", "y"), self._theme.style("cursor", "n")
        with Vertical():
            yield Static(Text.assemble(question, "\n\n", (" y  yes ", yes), "   ", (" n  no ", no)))

    def on_key(self, event: events.Key) -> None:
        event.stop()
        self.answer(
            (event.character if event.is_printable and event.character else event.key).lower()
        )

    def on_click(self, event: events.Click) -> None:
        self.answer(event.style.meta.get("press"))

    def answer(self, key: str | None) -> None:
        key = key and self._theme.command_key(key)
        if key in ("y", "n", "escape") and self.is_active:
            self.close()
            if key == "y":
                self._yes()


class Prompt(Dialog):
    """Asks for a line of text. It stays open, with the reason, until that is accepted."""

    def __init__(
        self, label: str, theme: Theme, submit: Callable[[str], Awaitable[object]]
    ) -> None:
        super().__init__()
        self._label, self._theme, self._submit = label, theme, submit
        self._is_trying = False

    def compose(self) -> ComposeResult:
        with Vertical():
            yield Static(Text(self._label))
            yield Input(max_length=1000, compact=True, select_on_focus=False)
            yield Static(Text("enter: go   esc: back", self._theme.style("faint")), id="why")

    def on_key(self, event: events.Key) -> None:
        if event.key == "escape":
            event.stop()
            self.close()

    def on_input_submitted(self, event: Input.Submitted) -> None:
        if not self._is_trying:  # Enter pressed twice makes one of whatever it makes
            self._is_trying = True
            self.app.run_worker(self._try(event.value))

    async def _try(self, typed: str) -> None:
        try:
            await self._submit(typed)
        except Refusal as refusal:
            self._is_trying = False
            for why in self.query("#why").results(Static):
                why.update(Text(printable(refusal.message), self._theme.style("bad")))
        else:
            self.close()


class Notice(Dialog):
    """Shows some lines. One that must be `read` comes unasked, so a stray key does not close it."""

    def __init__(self, words: str, read: Callable[[], object] | None = None) -> None:
        super().__init__()
        self._words, self._read = words, read

    def compose(self) -> ComposeResult:
        closing = "Enter or Esc closes this." if self._read else "Any key closes this."
        with Vertical():
            yield Static(Text(f"{_printable_lines(self._words)}\n\n{closing}"))

    def on_key(self, event: events.Key) -> None:
        event.stop()
        if not self._read or event.key in ("enter", "escape"):
            self.on_click()

    def on_click(self) -> None:
        if self._read and self.is_active:
            self._read()
        self.close()


def _printable_lines(text: str) -> str:
    return "\n".join(map(printable, text.split("\n")))
