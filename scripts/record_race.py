"""Records the README's animation of the terminal, docs/race.gif.

Run it with `.venv/bin/python scripts/record_race.py`. It needs the font DejaVu Sans Mono.

The race is real: the client runs against a throwaway server, and is sent keys. Both players follow
the solver's line, at a pace that keeps the animation short.
"""

import asyncio
import tempfile
import time
from collections.abc import Iterable, Sequence
from contextlib import AsyncExitStack
from functools import cache
from itertools import pairwise
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont
from rich.segment import Segment
from rich.style import Style
from textual import events

from basepyramid_cli.saved_profiles import SavedProfile
from basepyramid_cli.terminal.app import PyramidApp
from basepyramid_cli.terminal.draw.card_keys import pile_keys, slot_keys
from basepyramid_cli.terminal.draw.theme import Theme
from basepyramid_cli.terminal.ui.canvas import Canvas
from basepyramid_client import Client
from basepyramid_client.address import LOCAL_HOST
from basepyramid_protocol import Move
from basepyramid_protocol.variants import BASE
from basepyramid_server.game.board import Board
from basepyramid_server.game.deal import deck_of
from basepyramid_server.game.solver import solve
from basepyramid_server.node.server import running_node
from basepyramid_server.runtime.settings import Settings

DOCS = Path(__file__).resolve().parent.parent / "docs"
SEED, WINDOW = "1", (130, 38)
FRAME_S, KEY_S, ENDING_S = 0.1, 0.28, 3.5
CELL_WIDTH, CELL_HEIGHT, FONT_SIZE = 8, 16, 13
# Terminals draw these themselves, so that they join up. Each is a part of a cell, in eighths.
BLOCKS = {
    "█": (0, 0, 8, 8),
    "▀": (0, 0, 8, 4),
    "▄": (0, 4, 8, 8),
    "▆": (0, 2, 8, 8),
    "▌": (0, 0, 4, 8),
    "▐": (4, 0, 8, 8),
    "▗": (4, 4, 8, 8),
    "▖": (0, 4, 4, 8),
    "▝": (4, 0, 8, 4),
    "▘": (0, 0, 4, 4),
}

Screen = Sequence[Iterable[Segment]]


@cache
def cell(char: str, ink: str, ground: str, is_bold: bool) -> Image.Image:
    image = Image.new("RGB", (CELL_WIDTH, CELL_HEIGHT), ground)
    if part := BLOCKS.get(char):
        left, top, right, bottom = part
        across, down = CELL_WIDTH // 8, CELL_HEIGHT // 8
        image.paste(ink, (left * across, top * down, right * across, bottom * down))
    else:
        font = ImageFont.truetype(f"DejaVuSansMono{'-Bold' if is_bold else ''}.ttf", FONT_SIZE)
        ImageDraw.Draw(image).text((0, 0), char, ink, font)
    return image


def picture(screen: Screen, window: tuple[int, int]) -> Image.Image:
    image = Image.new("RGB", (window[0] * CELL_WIDTH, window[1] * CELL_HEIGHT))
    for y, row in enumerate(screen):
        cells = ((char, one.style or Style()) for one in row for char in one.text)
        for x, (char, style) in enumerate(cells):
            assert style.color and style.bgcolor
            colours = style.color.get_truecolor().hex, style.bgcolor.get_truecolor().hex
            image.paste(cell(char, *colours, bool(style.bold)), (x * CELL_WIDTH, y * CELL_HEIGHT))
    return image


async def press_keys(app: PyramidApp, line: Sequence[Move]) -> None:
    state = app.client.state
    await app.client.wait_for(lambda: state.racing)
    await asyncio.sleep(3 * KEY_S)
    for move in line:
        await app.client.wait_for(lambda: not state.unanswered)
        board = state.board
        assert board
        tops = [pile.top for pile in (board.stock, *board.waste)]
        cards, names = [*board.tableau, *tops], slot_keys(board) + pile_keys(board)
        turn = "space" if move.action == "draw" else "r"
        for key in [names[cards.index(card)] for card in move.cards] or [turn]:
            app.post_message(events.Key(key, None))
            await asyncio.sleep(KEY_S)


async def play_rival(rival: Client, line: Sequence[Move], pace: tuple[float, float]) -> None:
    """Plays the first and second half of a line at these times of the other player's pace."""
    await rival.wait_for(lambda: rival.state.racing)
    for number, move in enumerate(line):
        await asyncio.sleep(KEY_S * max(1, len(move.cards)) * pace[2 * number >= len(line)])
        rival.play(move)


async def record() -> list[tuple[float, Screen]]:
    """Gives each screen of a race, with its time."""
    line = solve(Board.deal(BASE, deck_of(SEED))).moves
    screens: list[tuple[float, Screen]] = []

    async def watch(canvas: Canvas) -> None:
        while True:
            screens.append((time.monotonic(), [canvas.render_line(y) for y in range(WINDOW[1])]))
            await asyncio.sleep(FRAME_S)

    async with AsyncExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="basepyramid-")))
        node = await stack.enter_async_context(running_node(Settings(LOCAL_HOST, 0, folder)))
        server = f"{LOCAL_HOST}:{node.port}"
        you = await stack.enter_async_context(Client(server, name="North", guide=True))
        rival = await stack.enter_async_context(Client(server, name="South", bot=True))
        app = PyramidApp(you, SavedProfile(folder), Theme())
        await stack.enter_async_context(app.run_test(size=WINDOW))
        await rival.join((await you.create(seed=SEED, countdown_s=0)).room)
        await rival.ready()
        await you.ready()
        await you.wait_for(lambda: you.state.racing)
        watching = asyncio.create_task(watch(app.query_one(Canvas)))
        await asyncio.gather(press_keys(app, line), play_rival(rival, line, (0.95, 1.25)))
        await asyncio.sleep(ENDING_S)
        watching.cancel()
    return screens


def main() -> None:
    screens = asyncio.run(record())
    frames = [picture(screen, WINDOW) for _, screen in screens[:-1]]
    # With one palette for all, a frame need hold only the pixels that have changed.
    samples = frames[:: len(frames) // 16]
    sheet = Image.new("RGB", (frames[0].width, frames[0].height * len(samples)))
    for number, frame in enumerate(samples):
        sheet.paste(frame, (0, number * frame.height))
    palette = sheet.quantize(255, Image.Quantize.FASTOCTREE)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    times = [round(1000 * (after - at)) for (at, _), (after, _) in pairwise(screens)]
    first.save(DOCS / "race.gif", save_all=True, append_images=rest, duration=times, loop=0)


if __name__ == "__main__":
    main()
