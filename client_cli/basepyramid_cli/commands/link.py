"""`basepyramid link`."""

from basepyramid_cli.commands.connect import DEVICE, Caller, remember_server
from basepyramid_cli.saved_profiles import Identity
from basepyramid_client.client import Client
from basepyramid_protocol import Code, Refusal, codes
from basepyramid_protocol.errors import bad_input
from basepyramid_protocol.names import printable


async def adopt(caller: Caller, code: str, replace: bool) -> None:
    server = str(caller.address)
    # Before the code is used up.
    known = caller.profile.identity(server)
    if known and not replace and (stakes := await _stakes(server, known.token)):
        raise bad_input(
            f"This profile is already {known.name} on {server}, with {' and '.join(stakes)}: "
            "give another --profile, or --replace to set that player aside."
        )
    async with Client(server, name=caller.name, link=code, device=DEVICE) as client:
        caller.profile.keep(server, Identity(client.name, str(client.token)))
    remember_server(caller)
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
