"""`basepyramid challenge` and `challenges`."""

import sys
from typing import Annotated

from typer import Argument

from basepyramid_cli.commands.app import command
from basepyramid_cli.commands.connect import Caller, connected
from basepyramid_cli.commands.flags import Json, calling
from basepyramid_cli.playback import json_file
from basepyramid_cli.terminal.draw import challenge_words
from basepyramid_cli.terminal.pages.invitations import how_to_open
from basepyramid_protocol.errors import bad_input


@command
@calling
async def challenge(
    caller: Caller,
    race: Annotated[str | None, Argument(help="A race's id. Your last, if none is given.")] = None,
    as_json: Json = False,
) -> None:
    """Send a run of yours as a challenge, and print its link."""
    async with connected(caller, read_only=True) as (client, _):
        if race is None:
            if not (recent := (await client.profile()).recent):
                raise bad_input("You have finished no race on this server yet.")
            race = str(recent[0].race)
        challenge = await client.create_challenge(race)
    own = challenge_words.entry_of(challenge, client.state.player)
    if as_json or own is None:
        print(json_file(challenge), end="")
    else:
        link = client.link_to(f"c/{challenge.challenge}")
        print(challenge_words.boast(own.left, own.ms), link)
        if client.address.is_loopback and not client.lan_address:
            print("Only this machine can open that link.", how_to_open(client), file=sys.stderr)


@command
@calling
async def challenges(caller: Caller, as_json: Json = False) -> None:
    """List your challenges, and your rated runs that wait or were matched."""
    async with connected(caller, read_only=True) as (client, _):
        found = await client.challenges()
    if as_json:
        print(json_file(found), end="")
        return
    you, now = client.state.player, client.now_ms()
    rows = [challenge_words.row(one, you, now).rstrip() for one in found.challenges + found.matches]
    print(*rows or ["You have no challenges. `challenge` sends your last race."], sep="\n")
