"""Opening the terminal client."""

import asyncio
import os
import sys
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from basepyramid_cli.commands.connect import Caller, connected, remember_server
from basepyramid_cli.terminal.app import PyramidApp
from basepyramid_cli.terminal.draw import text
from basepyramid_cli.terminal.draw.theme import Theme
from basepyramid_cli.terminal.hang_up import dropping_failed_writes
from basepyramid_cli.terminal.pages.daily import DailyPage
from basepyramid_cli.terminal.pages.replay import ReplayPage
from basepyramid_cli.terminal.ui.page import Page, Shell
from basepyramid_client.client import Client
from basepyramid_protocol import Code, Refusal, events
from basepyramid_protocol.errors import bad_input

GOODBYE_S = 1


async def play(
    caller: Caller,
    *,
    force_ascii: bool,
    local_data: Path | None = None,
    enter: Callable[[Client], Awaitable[object]] | None = None,
) -> None:
    """Opens the terminal client. `enter` runs first, so that its refusal is a plain sentence."""
    if local_data and caller.is_local:
        _check_terminal()  # before a server is started for nothing
    async with connected(caller, local_data=local_data) as (client, node):
        _check_terminal()
        remember_server(caller)
        entered = await enter(client) if enter else None
        app = PyramidApp(
            client,
            caller.profile,
            Theme.of_terminal(force_ascii),
            own_server=node,
            command=os.environ.get("BASEPYRAMID_COMMAND", "basepyramid"),
            opening=_page_of(entered),
        )
        with dropping_failed_writes():
            await app.run_async()
        if client.token is None:
            caller.profile.drop(str(client.address))
            print(f"Your data on {client.address} has been deleted.")
            return
        if failure := client.failure:
            if failure.code == Code.REPLACED:
                failure.message += " For two players on one machine, give each a --profile."
            raise failure
        if lost := client.state.unanswered:
            print(f"The server had not confirmed your last {text.count(lost, 'move')}.")
        await _say_goodbye(caller, client)
        if app.return_code:
            sys.exit(app.return_code)


def _page_of(answer: object) -> Callable[[Shell], Page] | None:
    """Gives the page that shows an answer which leaves the client in no room."""
    if isinstance(answer, events.Replay):
        return lambda shell: ReplayPage(shell, answer)
    return DailyPage if isinstance(answer, events.Day) else None


async def _say_goodbye(caller: Caller, client: Client) -> None:
    """Free a seat that others might wait on. A running race keeps its seat, to come back to."""
    room, identity = client.state.room, caller.profile.identity(str(client.address))
    if (
        room
        and identity
        and room.state != "racing"
        and not (room.rated and room.state == "countdown")
    ):
        with suppress(Refusal, TimeoutError):
            async with asyncio.timeout(GOODBYE_S):
                await client.leave()
            caller.profile.keep(str(client.address), replace(identity, room=None, race=None))


def _check_terminal() -> None:
    if not (sys.stdin and sys.stdin.isatty() and sys.stdout.isatty()):
        raise bad_input(
            "This needs a terminal; `demo` and `serve` do not, nor anything with --json."
        )
