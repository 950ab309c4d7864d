"""The window that a page is drawn in: a title, the page, a notice and a few keys."""

import time
from collections.abc import Callable
from itertools import zip_longest

from rich.text import Text
from textual import events
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from basepyramid_cli.terminal.draw import motion, text
from basepyramid_cli.terminal.draw.board import draw_emblem
from basepyramid_cli.terminal.ui.dialogs import key_name
from basepyramid_cli.terminal.ui.page import Key, Page
from basepyramid_protocol.names import printable

RIGHT_BUTTON = 3
MOST_HINTS = 4  # besides the way back, and `?`
LIST_HEIGHT = 19  # a list is placed as if it were this long, so that it stays put as it grows


class Canvas(Widget, can_focus=True):
    """Draws a page, and turns keys and clicks alike into presses."""

    def __init__(self, press: Callable[[str, float], None]) -> None:
        super().__init__()
        self._press = press
        self._lines: list[Text] = []

    def draw(self, page: Page, notice: Text) -> None:
        width = page.width
        said = list(notice.wrap(self.app.console, width - 2))[:2]
        height = page.height + 1 - len(said)  # a long notice borrows from the body
        body = page.body()[:height]
        if not page.CENTRED:
            body = text.beside(body, [], max((line.cell_len for line in body), default=0))
        tall = len(body) if page.CENTRED else max(len(body), LIST_HEIGHT)
        above = (page.height - tall) // 2
        notice_at = min(height, max(above + tall + 1, (height + LIST_HEIGHT + 3) // 2))
        emblem = [*draw_emblem(page.theme, above - 2), Text()][:above] if page.HAS_EMBLEM else []
        body = [*[Text()] * (above - len(emblem)), *emblem, *body]
        middle = [*body, *[Text()] * (notice_at - len(body)), *said]
        middle += [Text()] * (page.height + 1 - len(middle))
        middle = [text.centred(line, width) for line in middle]
        if (since := time.monotonic() - page.shell.cheered_at) < motion.CONFETTI_S:
            motion.throw_confetti(middle, since, page.theme)
        before, self._lines = self._lines, [self._title(page), *middle, self._hints(page)]
        for y, (old, new) in enumerate(zip_longest(before, self._lines)):
            if old != new:
                self.refresh(Region(0, y, width, 1))

    def render_line(self, y: int) -> Strip:
        base, line = self.rich_style, self._lines[y] if y < len(self._lines) else Text()
        strip = Strip(line.render(self.app.console))
        return strip.apply_style(base).adjust_cell_length(self.size.width, base)

    def on_key(self, event: events.Key) -> None:
        event.stop()
        self._press(key_name(event), event.time)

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
        space = max(14, page.width - Text(right).cell_len - 2)
        title = page.text(f"{text.fit(f' basepyramid   {left}', space)} {right} ", "title")
        title.stylize(page.theme.style("accent"), 0, len(" basepyramid"))
        return title

    def _hints(self, page: Page) -> Text:
        def hint(key: Key) -> Text:
            press = page.printed(key.key)
            name = page.text(page.key_name(key), "accent", press)
            return name + page.text(f" {key.label}", "faint", press)

        *own, back, more = (hint(key) for key in page.all_keys() if key.key and key.label)
        gap = Text("   " if page.width > text.WIDTH else "  ")
        lines = (gap.join([*own[:n], back, more]) for n in range(MOST_HINTS, -1, -1))
        line = text.centred(next(one for one in lines if one.cell_len < page.width), page.width)
        line.stylize_before(page.theme.style("foot"))
        return line
