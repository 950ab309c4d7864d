"""`basepyramid replay --json` and `basepyramid verify`."""

import json
from pathlib import Path
from typing import Annotated

import msgspec
from typer import Argument

from basepyramid_cli.commands.app import command
from basepyramid_cli.commands.connect import Caller, connected, saying_where
from basepyramid_cli.commands.files import read_documents
from basepyramid_cli.commands.flags import Ascii, Json, calling
from basepyramid_cli.commands.terminal import open_terminal
from basepyramid_cli.playback import json_file
from basepyramid_cli.terminal.draw import text
from basepyramid_client.client import Client
from basepyramid_protocol import Refusal, bad_input, events
from basepyramid_protocol.codes import RACE_ID_LENGTH


@command
@calling
async def replay(
    caller: Caller,
    race: Annotated[
        list[str], Argument(metavar="CODE", help="A race's id, or a room's code, or a link.")
    ],
    as_json: Json = False,
    ascii: Ascii = False,
) -> None:
    """Watch a finished race, or export it with --json."""
    caller, code = caller.following(race)

    async def fetch(client: Client) -> events.Replay:
        is_race = len(code) == RACE_ID_LENGTH
        asking = client.replay(race=code) if is_race else client.replay(room=code)
        return await saying_where(client, asking)

    if as_json:
        async with connected(caller, read_only=True) as (client, _):
            print(json_file(await fetch(client)), end="")
    else:
        await open_terminal(caller, ascii, fetch)


@command
def verify(
    file: Annotated[
        Path,
        Argument(help="From `replay --json` or `admin export-races`, or - for standard input."),
    ],
) -> None:
    """Check an exported replay's commit, deal and every move. Needs no server."""
    for number, data in read_documents(file):
        if not data.strip():
            raise bad_input(f"{file} is empty: there is no race in it to verify.")
        _verify(data, f"{file}, line {number}" if number > 1 else str(file))


def _verify(data: bytes, where: str) -> None:
    from basepyramid_server.features.replays.rules.verify import verify as check

    try:
        replay = parse_replay(data)
        check(replay)
    except Refusal as refusal:
        raise bad_input(f"{where}: {refusal.message}") from None
    deal = f"commit {replay.commit}" if replay.commit else "a custom deal, which has no commit"
    moves = text.count(sum(len(run.moves) for run in replay.players), "move")
    print(f"Verified: {deal}; {moves} by {text.count(len(replay.players), 'player')}.")


def parse_replay(data: bytes) -> events.Replay:
    try:
        # From bytes, `json` also reads the byte-order marks and the UTF-16 that Windows writes.
        return msgspec.convert(json.loads(data), events.Replay)
    except msgspec.ValidationError as error:
        raise bad_input(f"That is not a replay: {str(error)[:200]}.") from None
    except (ValueError, RecursionError) as error:
        raise bad_input(f"That is not JSON: {error}.") from None
