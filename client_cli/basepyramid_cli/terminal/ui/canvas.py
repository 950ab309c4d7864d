"""The 80 by 24 cells that a page is drawn on."""

from collections.abc import Callable
from itertools import combinations, pairwise

from rich.text import Text
from textual import events
from textual.strip import Strip
from textual.widget import Widget

from basepyramid_cli.terminal.draw import text
from basepyramid_cli.terminal.ui.page import Page
from basepyramid_protocol.names import printable

RIGHT_BUTTON = 3


class Canvas(Widget, can_focus=True):
    """Draws a page, and turns keys and clicks alike into presses."""

    DEFAULT_CSS = f"Canvas {{ width: {text.WIDTH}; height: {text.HEIGHT}; }}"

    def __init__(self, press: Callable[[str, float], None]) -> None:
        super().__init__()
        self._press = press
        self._lines: list[Text] = []

    def draw(self, page: Page, notice: Text) -> None:
        # A long notice, or a second line of keys, borrows from the body.
        said = list(notice.wrap(self.app.console, text.WIDTH - 2))[:2]
        foot = [text.centred(line) for line in (*said, *self._help(page))]
        height = text.HEIGHT - 1 - len(foot)
        body = page.body()[:height]
        self._lines = [self._title(page), *body, *[Text()] * (height - len(body)), *foot]
        self.refresh()

    def render_line(self, y: int) -> Strip:
        base = self.rich_style
        if y >= len(self._lines):
            return Strip.blank(text.WIDTH, base)
        segments = Text.assemble(self._lines[y]).render(self.app.console)
        return Strip(segments).apply_style(base).adjust_cell_length(text.WIDTH, base)

    def on_key(self, event: events.Key) -> None:
        event.stop()
        # Some keyboards have punctuation where QWERTY has letters. Caps Lock changes nothing.
        is_symbol = event.is_printable and event.key not in ("space", "question_mark")
        self._press((str(event.character) if is_symbol else event.key).lower(), event.time)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        key = "draw" if event.button == RIGHT_BUTTON else event.style.meta.get("press")
        if key:
            self._press(key, event.time)

    def _title(self, page: Page) -> Text:
        left, right = map(printable, page.title())
        window = self.app.size
        if window.width < text.WIDTH or window.height < text.HEIGHT:
            words = f" Make this window at least {text.WIDTH}x{text.HEIGHT}."
            return page.text(words.ljust(text.WIDTH), "alarm")
        space = max(14, text.WIDTH - Text(right).cell_len - 1)
        return page.text(f"{text.fit(f' basepyramid   {left}', space)}{right} ", "title")

    def _help(self, page: Page) -> list[Text]:
        items = [
            page.text(key.shown, "accent", key.key) + page.text(f" {key.label}", "faint", key.key)
            for key in page.bindings()
            if key.label
        ]
        gap = Text("  ")
        if gap.join(items).cell_len <= text.WIDTH:
            return [gap.join(items)]
        # Labels differ in length, so take the split whose longest line is shortest.
        for count in (2, 3):
            splits = (
                [gap.join(items[a:b]) for a, b in pairwise((0, *cuts, len(items)))]
                for cuts in combinations(range(1, len(items)), count - 1)
            )
            lines = min(splits, key=lambda lines: max(line.cell_len for line in lines))
            if all(line.cell_len <= text.WIDTH for line in lines):
                break
        return lines
