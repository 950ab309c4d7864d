"""`basepyramid link`."""

from basepyramid_cli.commands.connect import Caller, remember_server
from basepyramid_cli.saved_profiles import Identity
from basepyramid_client.client import Client
from basepyramid_protocol import Code, Refusal
from basepyramid_protocol.errors import bad_input
from basepyramid_protocol.names import printable


async def adopt(caller: Caller, code: str, replace: bool) -> None:
    server = str(caller.address)
    # Before the code is used up. This profile's token may be the only copy.
    known = caller.profile.identity(server)
    if known and not replace and await _has_results(server, known.token):
        raise bad_input(
            f"This profile is already {known.name} on {server}, with results: "
            "give another --profile, or --replace to lose them."
        )
    async with Client(server, name=caller.name, link=code) as client:
        caller.profile.keep(server, Identity(client.name, str(client.token)))
    remember_server(caller)
    print(printable(f"You are now {client.name} on {server}."))


async def _has_results(server: str, token: str) -> bool:
    try:
        async with Client(server, token=token) as client:
            return bool((await client.profile()).races or await client.clubs())
    except Refusal as refusal:
        if refusal.code != Code.BAD_TOKEN:
            raise
    return False
