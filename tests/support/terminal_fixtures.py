import asyncio

import pytest

from basepyramid_cli.saved_profiles import SavedProfile
from basepyramid_cli.terminal.app import PyramidApp
from basepyramid_cli.terminal.draw.theme import Theme
from tests.support.screens import Terminal


@pytest.fixture
def open_terminal(stack, new_client, tmp_path):
    async def open_one(server, name="Ann", *, theme=Theme(), token=None, **options):  # noqa: B008
        client = await new_client(server, name=name, token=token, wait=True, guide=True)
        app = PyramidApp(client, SavedProfile(tmp_path / "config"), theme, **options)
        app.animation_level = "none"  # or each press would wait for the screen to be still
        opened, done = asyncio.Future(), asyncio.Event()

        # Textual's context variables must be set and reset in one task.
        async def run():
            async with app.run_test(size=(80, 24)) as pilot:
                opened.set_result(Terminal(app, pilot))
                await done.wait()

        async def close():
            done.set()
            await running

        running = asyncio.create_task(run())
        stack.push_async_callback(close)
        return await opened

    return open_one


@pytest.fixture
async def terminal(open_terminal, node):
    return await open_terminal(node)


@pytest.fixture
def race_in():
    """Starts a race of seed 1 between a terminal and any bare connections."""

    async def start(terminal, *rivals, **options):
        options = {"seats": 1 + len(rivals), "seed": "1", "countdown_s": 0} | options
        room = await terminal.client.create(**options)
        for rival in rivals:
            await rival.ask("join", room=room.room)
            await rival.ask("ready")
        await terminal.client.ready()
        await terminal.shows("pass 1/3")
        return room.room

    return start
