"""The commands that open the terminal client."""

from typing import Any

from basepyramid_cli.commands.app import command
from basepyramid_cli.commands.connect import Caller, data_folder, saying_where
from basepyramid_cli.commands.flags import Ascii, DataDir, Room, calling
from basepyramid_cli.commands.request_flags import options_of
from basepyramid_cli.commands.terminal import enter_tournament, open_terminal
from basepyramid_cli.terminal.pages.challenges import join_or_find
from basepyramid_client.client import Client
from basepyramid_protocol import requests
from basepyramid_protocol.codes import TOURNAMENT_CODE_LENGTHS


@command
@calling
async def play(caller: Caller, ascii: Ascii = False, data_dir: DataDir = None) -> None:
    """Open the terminal client, starting the local server if none runs."""
    await open_terminal(caller, ascii, local_data=data_folder(data_dir))


@command
@calling
@options_of(requests.Create)
async def create(
    options: dict[str, Any], caller: Caller, ascii: Ascii = False, data_dir: DataDir = None
) -> None:
    """Make a room and open its lobby."""
    requests.Create(**options)  # refuses a bad seed or deck before any server is started
    await open_terminal(
        caller, ascii, lambda client: client.create(**options), data_folder(data_dir)
    )


@command
@calling
async def join(caller: Caller, room: Room, ascii: Ascii = False) -> None:
    """Take a seat in a room, or watch until one is free; or open a challenge or a tournament."""
    caller, code = caller.following(room)
    how = enter_tournament if len(code) in TOURNAMENT_CODE_LENGTHS else join_or_find
    await open_terminal(caller, ascii, lambda client: saying_where(client, how(client, code)))


@command
@calling
async def watch(caller: Caller, room: Room, ascii: Ascii = False) -> None:
    """Watch a room."""
    caller, code = caller.following(room)
    how = Client.follow_tournament if len(code) in TOURNAMENT_CODE_LENGTHS else Client.watch
    await open_terminal(caller, ascii, lambda client: saying_where(client, how(client, code)))


@command
@calling
async def quick(caller: Caller, ascii: Ascii = False, data_dir: DataDir = None) -> None:
    """Look for a rated race."""
    await open_terminal(
        caller, ascii, lambda client: client.quick(apart=True), data_folder(data_dir)
    )


@command
@calling
async def daily(caller: Caller, ascii: Ascii = False, data_dir: DataDir = None) -> None:
    """Open the daily challenge. The attempt begins only when you press Start."""
    await open_terminal(caller, ascii, Client.day, data_folder(data_dir))
