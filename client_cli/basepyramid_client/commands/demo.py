"""`basepyramid demo`: two bots race over real sockets, and a spectator reports."""

import asyncio
import tempfile
from contextlib import AsyncExitStack
from pathlib import Path
from random import Random

from rich.console import Console
from rich.text import Text

from basepyramid_client.address import LOCAL_HOST
from basepyramid_client.client import Client
from basepyramid_client.terminal import lines
from basepyramid_client.terminal.board_art import COMPACT, draw_board
from basepyramid_client.terminal.look import Look
from basepyramid_client.terminal.result import headline, standings_lines
from basepyramid_protocol import events
from basepyramid_server.bots.policies import steady
from basepyramid_server.node.server import running_node
from basepyramid_server.node.settings import Settings

PACE_S = (0.02, 0.1)


async def demo(force_ascii: bool) -> None:
    console, look = Console(width=lines.WIDTH), Look.of_terminal(force_ascii)
    async with AsyncExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="basepyramid-"))
        settings = Settings(LOCAL_HOST, 0, Path(folder), deal_pool=1)
        node = await stack.enter_async_context(running_node(settings))
        server = f"{LOCAL_HOST}:{node.port}"
        north, south, spectator = [
            await stack.enter_async_context(Client(server, name=name, bot=True))
            for name in ("North", "South", "Spectator")
        ]
        room = await north.create(countdown_s=1)
        await south.join(room.room)
        await spectator.watch(room.watch_code)
        console.print(Text(f"Room {room.room} on {server}, as a spectator sees it.\n"))

        await north.ready()
        await south.ready()
        await spectator.wait_for(lambda: len(spectator.state.boards) == 2)
        _print_boards(console, look, spectator)
        spectator.listeners.append(lambda event: _print_discard(console, look, spectator, event))
        await asyncio.gather(_race(north), _race(south))
        result = await spectator.result()

        console.print()
        _print_boards(console, look, spectator)
        console.print(Text(f"Result: {headline(result, '')}", look.style("accent")))
        console.print(*standings_lines(result, "", look), Text(f"seed {result.seed}"), sep="\n")


async def _race(bot: Client) -> None:
    chance = Random()
    async for board in bot.turns():
        await asyncio.sleep(chance.uniform(*PACE_S))
        bot.play(steady(board, chance))


def _print_boards(console: Console, look: Look, spectator: Client) -> None:
    state = spectator.state
    assert state.room
    left, right = (
        [
            Text(f"{lines.label(player)}: {player.left} left", look.style("accent")),
            *draw_board(state.boards[player.player], look, COMPACT),
        ]
        for player in state.room.players
    )
    console.print(*lines.beside(left, right, lines.WIDTH // 2), "", sep="\n")


def _print_discard(
    console: Console, look: Look, spectator: Client, event: events.Event | None
) -> None:
    if isinstance(event, events.Diff) and event.removed and (room := spectator.state.room):
        side = [player.player for player in room.players].index(event.player)
        cards = " ".join(map(look.card, event.removed))
        line = Text(f"{lines.race_time(event.ms)}  {cards:16} {event.left:2} left")
        console.print(*lines.indent([line], side * lines.WIDTH // 2))
