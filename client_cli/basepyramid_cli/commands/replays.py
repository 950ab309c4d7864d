"""`basepyramid replay --json` and `basepyramid verify`."""

import json
from pathlib import Path

import msgspec

from basepyramid_cli.commands.connect import Caller, connected, saying_where
from basepyramid_cli.commands.files import read_documents
from basepyramid_cli.playback import json_file
from basepyramid_cli.terminal.draw import text
from basepyramid_client.client import Client
from basepyramid_protocol import Refusal, events
from basepyramid_protocol.codes import RACE_ID_LENGTH
from basepyramid_protocol.errors import bad_input


async def fetch(client: Client, code: str) -> events.Replay:
    asking = client.replay(race=code) if len(code) == RACE_ID_LENGTH else client.replay(room=code)
    return await saying_where(client, asking)


async def print_replay(caller: Caller, code: str) -> None:
    async with connected(caller) as (client, _):
        print(json_file(await fetch(client, code)), end="")


def verify_file(file: Path) -> None:
    for number, data in read_documents(file):
        if not data.strip():
            raise bad_input(f"{file} is empty: there is no race in it to verify.")
        _verify(data, f"{file}, line {number}" if number > 1 else str(file))


def _verify(data: bytes, where: str) -> None:
    from basepyramid_server.race.history.verify import verify

    try:
        replay = parse_replay(data)
        verify(replay)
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
