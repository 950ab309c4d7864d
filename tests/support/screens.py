"""Driving the terminal client through Textual's pilot."""

import asyncio

from rich.cells import cell_len
from textual import events
from textual.widgets import OptionList

from basepyramid_cli.terminal.app import STRAY_KEYS_S
from basepyramid_cli.terminal.draw.card_keys import pile_keys, slot_keys
from basepyramid_cli.terminal.pages.home import HomePage
from basepyramid_cli.terminal.ui.canvas import Canvas
from tests.support.key_meanings import check_keys
from tests.support.wire import until


def key_of(board, card):
    if card not in board.exposed():
        return None
    if card in board.tableau:
        return slot_keys(board)[board.tableau.index(card)]
    return pile_keys(board)[[pile.top for pile in (board.stock, *board.waste)].index(card)]


class Terminal:
    def __init__(self, app, pilot):
        self.app, self.pilot, self.client = app, pilot, app.client

    def rows(self):
        """The screen's cells, dialogs included."""
        with self.app._context():  # drawing needs it, and a test is not in the app's task
            return self.app.screen._compositor.render_strips()

    def text(self):
        return "\n".join(row.text for row in self.rows())

    async def shows(self, words):
        """Waits for the words, and checks that the page they are on is not cut at its edge."""
        try:
            await until(lambda: words in self.text())
        except TimeoutError:
            raise AssertionError(f"{words!r} is not on the screen:\n{self.text()}") from None
        for line in self.app.screen_stack[0].query_one(Canvas)._lines:
            assert cell_len(line.plain.rstrip()) <= self.app.page.width, f"too wide: {line.plain!r}"
        assert len(self.app.page.body()) <= self.app.page.height + 1, f"too tall:\n{self.text()}"
        check_keys(self.app.page.all_keys())

    async def pause(self):
        """Stops pressing for as long as it takes to notice that the board has gone."""
        await asyncio.sleep(STRAY_KEYS_S)

    async def press(self, *keys):
        await self.pilot.press(*keys)

    async def type(self, words):
        await self.pilot.press(*words, "enter")

    def place_of(self, words):
        for y, row in enumerate(self.rows()):
            if words in row.text:
                return row.text.index(words), y
        raise AssertionError(f"{words!r} is not on the screen:\n{self.text()}")

    def style_of(self, words):
        with self.app._context():
            return self.app.screen.get_style_at(*self.place_of(words))

    async def click(self, words):
        """Finds the words and clicks them in one step, as an event could move them in between."""
        await self.settle()
        await self.shows(words)
        x, y = self.place_of(words)
        with self.app._context():
            for kind in (events.MouseDown, events.MouseUp, events.Click):
                self.app.screen._forward_event(kind(None, x, y, 0, 0, 1, False, False, False))
        await self.settle()

    async def settle(self):
        with self.app._context():
            await self.pilot.pause()

    async def resize(self, width, height):
        with self.app._context():
            await self.pilot.resize_terminal(width, height)

    async def choose(self, words):
        """Chooses a line of the menu under `?`."""
        await until(lambda: words in self.offers())
        await self.press("?")
        await self.choose_in_menu(words)

    async def choose_in_menu(self, words):
        menu = await until(lambda: next(iter(self.app.screen.query(OptionList)), None))
        menu.highlighted = next(n for n, one in enumerate(menu.options) if words in one.prompt)
        await self.press("enter")

    def offers(self):
        """Gives the keys and labels that are under `?`."""
        page = self.app.page
        keys = page._more() if isinstance(page, HomePage) else page.all_keys()
        return "".join(f" {key.key} {key.label}\n" for key in keys if key.label)

    async def pick(self, card):
        def key():
            return key_of(self.client.state.board, card)

        await self.press(await until(key))

    async def play(self, game):
        for step in game["moves"]:
            for card in step.get("cards", []):
                await self.pick(card)
            if step["action"] != "pair":
                # The key between keeps two draws from looking like a held key.
                await self.press("escape", "space" if step["action"] == "draw" else "r")
