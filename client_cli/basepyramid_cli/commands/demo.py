"""`basepyramid demo`: two bots race over real sockets, and a spectator reports."""

import asyncio
import tempfile
from contextlib import AsyncExitStack
from pathlib import Path
from random import Random

from rich.console import Console
from rich.text import Text

from basepyramid_cli.commands.app import command
from basepyramid_cli.commands.flags import Ascii
from basepyramid_cli.terminal.draw import text
from basepyramid_cli.terminal.draw.board import COMPACT, draw_board
from basepyramid_cli.terminal.draw.result_words import headline, standings_lines
from basepyramid_cli.terminal.draw.theme import Theme
from basepyramid_client.address import LOCAL_HOST
from basepyramid_client.client import Client
from basepyramid_protocol import Move, events
from basepyramid_protocol.bot_levels import Level
from basepyramid_protocol.variants import BASE
from basepyramid_server.bots import levels
from basepyramid_server.bots.sight import Sight
from basepyramid_server.node.server import running_node
from basepyramid_server.race.bot_pace import pace_range
from basepyramid_server.runtime.settings import Settings

# Shrewd starts at once, and Sharp reads the stock and then catches up. On an easy deal both nearly
# always clear, in about the same time.
NORTH: Level = "shrewd"
SOUTH: Level = "sharp"
SPEED = 16  # times their pace in a real race


@command
async def demo(ascii: Ascii = False) -> None:
    """Race two bots on a throwaway server, and print what a spectator sees."""
    console, theme = Console(width=text.WIDTH), Theme.of_terminal(ascii)
    async with AsyncExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="basepyramid-"))
        settings = Settings(LOCAL_HOST, 0, Path(folder), deal_pool=1)
        node = await stack.enter_async_context(running_node(settings))
        server = f"{LOCAL_HOST}:{node.port}"
        north, south, spectator = [
            await stack.enter_async_context(Client(server, name=name, bot=True))
            for name in ("North", "South", "Spectator")
        ]
        room = await north.create(countdown_s=1, grade="easy")
        await south.join(room.room)
        await spectator.watch(room.watch_code)
        console.print(Text(f"Room {room.room} on {server}, as a spectator sees it."))
        console.print(Text(f"North plays as {NORTH.title()} and South as {SOUTH.title()}.\n"))

        await north.ready()
        await south.ready()
        await spectator.wait_for(lambda: len(spectator.state.boards) == 2)
        _print_boards(console, theme, spectator)
        spectator.listeners.append(lambda event: _print_discard(console, theme, spectator, event))
        await asyncio.gather(_race(north, NORTH), _race(south, SOUTH))
        result = await spectator.result()

        console.print()
        _print_boards(console, theme, spectator)
        console.print(Text(f"Result: {headline(result, '')}", theme.style("accent")))
        console.print(*standings_lines(result, "", theme), Text(f"seed {result.seed}"), sep="\n")


async def _race(bot: Client, level: Level) -> None:
    """Plays as one of the server's bots would, from what this client is sent, only faster."""
    chance = Random()
    line: list[Move] = []
    kept: list[Move] | None = None
    async for board in bot.turns():
        known = bot.state.known_board
        assert known
        sight = Sight(BASE, board, events.Seen(known.stock, known.waste), line)
        while (move := levels.choose(level, sight, kept, chance)) is None:
            found = await asyncio.to_thread(levels.plan, levels.remember(level, sight, chance))
            kept = levels.plan_to_keep(sight, found.moves)
        await asyncio.sleep(chance.randint(*pace_range(level, kept)) / 1000 / SPEED)
        bot.play(move)
        line.append(move)


def _print_boards(console: Console, theme: Theme, spectator: Client) -> None:
    state = spectator.state
    assert state.room
    left, right = (
        [
            Text(f"{text.label(player)}: {player.left} left", theme.style("accent")),
            *draw_board(state.boards[player.player], theme, COMPACT),
        ]
        for player in state.room.players
    )
    lines = text.beside(text.beside(left, right, text.WIDTH // 2), [], text.WIDTH - 1)
    console.print(*lines, sep="\n", style=theme.style("felt"))  # white cards need a dark ground
    console.print()


def _print_discard(
    console: Console, theme: Theme, spectator: Client, event: events.Event | None
) -> None:
    if isinstance(event, events.Diff) and event.removed and (room := spectator.state.room):
        side = [player.player for player in room.players].index(event.player)
        cards = " ".join(map(theme.card, event.removed))
        line = Text(f"{text.race_time(event.ms)}  {cards:16} {event.left:2} left")
        console.print(*text.indent([line], side * text.WIDTH // 2))
