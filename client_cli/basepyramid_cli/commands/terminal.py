"""Opening the terminal client."""

import asyncio
import os
import sys
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, suppress
from pathlib import Path

from msgspec.structs import replace

from basepyramid_cli.commands.connect import Caller, connected, remember_server, signed_out
from basepyramid_cli.terminal.app import PyramidApp
from basepyramid_cli.terminal.draw import text
from basepyramid_cli.terminal.draw.theme import Theme
from basepyramid_cli.terminal.hang_up import dropping_failed_writes
from basepyramid_cli.terminal.pages.challenges import ChallengePage
from basepyramid_cli.terminal.pages.daily import DailyPage
from basepyramid_cli.terminal.pages.replay import ReplayPage
from basepyramid_cli.terminal.ui.page import OwnServer, Page, Shell
from basepyramid_client.client import Client
from basepyramid_protocol import Code, Refusal, codes, events
from basepyramid_protocol.errors import SIGN_IN_ENDED, bad_input

GOODBYE_S = 1
PROGRAM = os.environ.get("BASEPYRAMID_COMMAND", "basepyramid")  # as the player types it


async def open_terminal(
    caller: Caller,
    force_ascii: bool,
    enter: Callable[[Client], Awaitable[object]] | None = None,
    local_data: Path | None = None,
) -> None:
    """Opens the terminal client. `enter` runs first, so that its refusal is a plain sentence."""
    if local_data and caller.is_local:
        _check_terminal()  # before a server is started for nothing
    async with AsyncExitStack() as stack:
        client, node = await stack.enter_async_context(connected(caller, local_data=local_data))
        _check_terminal()
        remember_server(caller, client)
        while await _run_app(caller, client, node, force_ascii, enter):
            # They have chosen to be another player, whose token is now the saved one.
            await client.close()
            client, enter = (await stack.enter_async_context(connected(caller)))[0], None
            caller.news = f"You are now {client.name}."


async def enter_tournament(client: Client, code: str) -> events.Tournament:
    """Enters a tournament, or else follows one that cannot be entered."""
    if len(code) != codes.TOURNAMENT_WATCH_CODE_LENGTH:
        try:
            return await client.join_tournament(code)
        except Refusal as refusal:
            if refusal.code not in (Code.LOCKED, Code.WRONG_STATE, Code.LIMIT_REACHED):
                raise
    return await client.follow_tournament(code, play=True)


async def _run_app(
    caller: Caller,
    client: Client,
    node: OwnServer | None,
    force_ascii: bool,
    enter: Callable[[Client], Awaitable[object]] | None,
) -> bool:
    """Runs the app until it ends, and says whether that was to switch to another player."""
    entered = await enter(client) if enter else None
    app = PyramidApp(
        client,
        caller.profile,
        Theme.of_terminal(force_ascii),
        own_server=node,
        command=PROGRAM,
        opening=_page_of(entered),
        news=caller.news,
    )
    with dropping_failed_writes():
        await app.run_async()
    if app.has_switched:
        caller.name, caller.news = None, ""
    else:
        await _finish(caller, client, app)
    return app.has_switched


async def _finish(caller: Caller, client: Client, app: PyramidApp) -> None:
    if client.token is None:
        caller.profile.drop(str(client.address))
        print(f"Your data on {client.address} has been deleted.")
        return
    if failure := client.failure:
        if failure.code == Code.REPLACED:
            failure.message += " For two players on one machine, give each a --profile."
        elif failure.reason == SIGN_IN_ENDED:
            failure = signed_out(caller, failure)
        elif failure.reason == "signed_out" and not caller.profile.identity(str(client.address)):
            print(f"You are signed out of {client.address}.")
            return
        elif failure.code == Code.BAD_TOKEN:
            failure.message = (
                "This server no longer knows your player, who was deleted or signed out, or is "
                "missing from its data. The token is kept. Start again to play as a guest."
            )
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
    if isinstance(answer, events.Challenge):
        return lambda shell: ChallengePage(shell, answer.challenge)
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
            caller.profile.keep(str(client.address), replace(identity, room=None))


def _check_terminal() -> None:
    if not (sys.stdin and sys.stdin.isatty() and sys.stdout.isatty()):
        raise bad_input(
            "This needs a terminal; `demo` and `serve` do not, nor anything with --json."
        )
