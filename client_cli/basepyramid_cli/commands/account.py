"""`basepyramid link`, `export` and `forget`."""

from typing import Annotated

from typer import Argument, Option

from basepyramid_cli.commands.app import command
from basepyramid_cli.commands.connect import DEVICE, Caller, connected, remember_server
from basepyramid_cli.commands.flags import calling
from basepyramid_cli.playback import json_file
from basepyramid_cli.saved_profiles import Identity
from basepyramid_client import own_data
from basepyramid_client.client import Client
from basepyramid_protocol import Code, Refusal, bad_input, codes
from basepyramid_protocol.names import printable


@command
@calling
async def link(
    caller: Caller,
    code: Annotated[
        list[str], Argument(help="From `add a device` in your profile, or your recovery code.")
    ],
    replace: Annotated[
        bool, Option("--replace", help="Even if this profile's player has something to lose.")
    ] = False,
) -> None:
    """Become, on this device, the player that you are on another."""
    server = str(caller.address)
    # Before the code is used up.
    known = caller.profile.identity(server)
    if known and not replace and (stakes := await _stakes(server, known.token)):
        raise bad_input(
            f"This profile is already {known.name} on {server}, with {' and '.join(stakes)}: "
            "give another --profile, or --replace to set that player aside."
        )
    typed, held = " ".join(code), caller.profile.tokens(server)
    async with Client(server, name=caller.name, link=typed, device=DEVICE, held=held) as client:
        caller.profile.keep(server, Identity(client.name, str(client.token)))
    remember_server(caller, client)
    print(printable(f"You are now {client.name} on {server}."))


async def _stakes(server: str, token: str) -> list[str]:
    try:
        async with Client(server, token=token) as client:
            is_member = codes.is_member_id(client.state.player)  # whose site can bring them back
            return [] if is_member else (await client.account()).stakes
    except Refusal as refusal:
        if refusal.code not in (Code.BAD_TOKEN, Code.BANNED, Code.BAD_MESSAGE):
            raise
    return []


@command
@calling
async def export(caller: Caller) -> None:
    """Print all that a server stores about you, as JSON."""
    saved = _saved_player(caller)
    try:
        async with connected(caller, read_only=True) as (client, _):
            exported = await client.export()
    except Refusal as refusal:
        if refusal.code != Code.BANNED:
            raise
        exported = await own_data.export(str(caller.address), saved.token)
    print(json_file(exported), end="")


@command
@calling
async def forget(
    caller: Caller,
    yes: Annotated[bool, Option("--yes", help="Do it. This cannot be undone.")] = False,
) -> None:
    """Delete all that a server stores about you, even if it has banned you."""
    saved = _saved_player(caller)
    who = f"{saved.name} on {caller.address}"
    if not yes:
        raise bad_input(f"This deletes {who} for good. Add --yes to go on.")
    await own_data.forget(str(caller.address), saved.token)
    print(printable(f"Deleted {who}."))


def _saved_player(caller: Caller) -> Identity:
    if (saved := caller.profile.identity(str(caller.address))) is None:
        raise bad_input(f"This profile has no player on {caller.address}.")
    return saved
