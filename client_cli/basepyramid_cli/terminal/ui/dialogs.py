"""Questions, menus and notices, shown over a page."""

from collections.abc import Awaitable, Callable, Sequence

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.screen import ModalScreen
from textual.widget import Widget
from textual.widgets import Input, OptionList, Static

from basepyramid_cli.terminal.draw.theme import Theme
from basepyramid_protocol import Refusal
from basepyramid_protocol.names import printable

MOVING_KEYS = ("up", "down", "pageup", "pagedown", "home", "end")


def key_name(event: events.Key) -> str:
    """Some keyboards have punctuation where QWERTY has letters. Caps Lock changes nothing."""
    is_symbol = event.is_printable and event.key != "space"
    return (str(event.character) if is_symbol else event.key).lower()


class Dialog(ModalScreen[None]):
    """A box with some words, and then any controls."""

    def __init__(self, words: str, theme: Theme, *controls: Widget) -> None:
        super().__init__()
        self._words = "\n".join(map(printable, words.split("\n")))
        self._theme, self._controls = theme, controls

    def compose(self) -> ComposeResult:
        is_all_words = all(isinstance(one, Static) for one in self._controls)
        yield VerticalScroll(Static(Text(self._words)), *self._controls, can_focus=is_all_words)

    def on_key(self, event: events.Key) -> None:
        if self.answer(self._theme.command_key(key_name(event))):
            event.stop()

    def answer(self, key: str) -> bool:
        """Acts on a key, and says whether that was all that the key should do."""
        if key == "escape":
            self.close()
        return key == "escape"

    def close(self, then: Callable[[], object] | None = None) -> None:
        if self.is_active:
            self.dismiss()
            if then:
                then()


class Confirm(Dialog):
    """Asks a question. Only `y` agrees, so the keys of a race, still being pressed, never do."""

    def __init__(self, question: str, theme: Theme, yes: Callable[[], object]) -> None:
        agree, refuse = theme.style("cursor", "y"), theme.style("cursor", "n")
        buttons = Text.assemble("\n", (" y  yes ", agree), "   ", (" n  no ", refuse))
        super().__init__(question, theme, Static(buttons))
        self.yes = yes

    def on_click(self, event: events.Click) -> None:
        self.answer(event.style.meta.get("press", ""))

    def answer(self, key: str) -> bool:
        if key in ("y", "n", "escape"):
            self.close(self.yes if key == "y" else None)
        return True


class Prompt(Dialog):
    """Asks for a line of text. It stays open, with the reason, until that is accepted."""

    def __init__(
        self, label: str, theme: Theme, submit: Callable[[str], Awaitable[object]]
    ) -> None:
        self._why = Static(Text("enter: go   esc: back", theme.style("faint")))
        line = Input(max_length=1000, compact=True, select_on_focus=False)
        super().__init__(label, theme, line, self._why)
        self._submit, self._is_trying = submit, False

    def on_input_submitted(self, event: Input.Submitted) -> None:
        if not self._is_trying:  # Enter pressed twice makes one of whatever it makes
            self._is_trying = True
            self.app.run_worker(self._try(event.value))

    async def _try(self, typed: str) -> None:
        try:
            await self._submit(typed)
        except Refusal as refusal:
            self._is_trying = False
            self._why.update(Text(printable(refusal.message), self._theme.style("bad")))
        else:
            self.close()


class Notice(Dialog):
    """Shows some lines. One that must be `read` comes unasked, so a stray key does not close it."""

    def __init__(self, words: str, theme: Theme, read: Callable[[], object] | None) -> None:
        closing = "Enter or Esc closes this." if read else "Any key closes this."
        super().__init__(words, theme, Static(Text(f"\n{closing}", theme.style("faint"))))
        self._read = read

    def answer(self, key: str) -> bool:
        if key in ("enter", "escape") or not (self._read or key in MOVING_KEYS):
            self.on_click()
        return key not in MOVING_KEYS

    def on_click(self) -> None:
        self.close(self._read)


class Menu(Dialog):
    """Offers rows of a key, a label and an action. Any row can be chosen, even one with no key."""

    def __init__(
        self, words: str, theme: Theme, rows: Sequence[tuple[str, str, Callable[[], object]]]
    ) -> None:
        width, accent = max(len(key) for key, _, _ in rows), theme.style("strong")
        prompts = [Text.assemble((f" {key:>{width}}  ", accent), label) for key, label, _ in rows]
        super().__init__(words, theme, OptionList(*prompts, compact=True))
        self._rows = rows

    def answer(self, key: str) -> bool:
        typed = self._theme.command_key
        actions = [action for shown, _, action in self._rows if typed(shown) == key != "enter"]
        if actions or key in ("escape", "?", "q"):
            self.close(actions[0] if actions else None)
        return key not in (*MOVING_KEYS, "enter")

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.close(self._rows[event.option_index][2])
