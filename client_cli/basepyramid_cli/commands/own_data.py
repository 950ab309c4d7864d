"""`basepyramid export` and `forget`."""

from basepyramid_cli.commands.connect import Caller, connected
from basepyramid_cli.playback import json_file
from basepyramid_cli.saved_profiles import Identity
from basepyramid_client import own_data
from basepyramid_protocol import Code, Refusal
from basepyramid_protocol.errors import bad_input
from basepyramid_protocol.names import printable


async def print_export(caller: Caller) -> None:
    saved = _saved_player(caller)
    try:
        async with connected(caller) as (client, _):
            exported = await client.export()
    except Refusal as refusal:
        if refusal.code != Code.BANNED:
            raise
        exported = await own_data.export(str(caller.address), saved.token)
    print(json_file(exported), end="")


async def delete(caller: Caller, is_sure: bool) -> None:
    saved = _saved_player(caller)
    who = f"{saved.name} on {caller.address}"
    if not is_sure:
        raise bad_input(f"This deletes {who} for good. Add --yes to go on.")
    await own_data.forget(str(caller.address), saved.token)
    print(printable(f"Deleted {who}."))


def _saved_player(caller: Caller) -> Identity:
    if (saved := caller.profile.identity(str(caller.address))) is None:
        raise bad_input(f"This profile has no player on {caller.address}.")
    return saved
