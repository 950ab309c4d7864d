"""What `basepyramid admin` does and prints."""

import json
import os
import tempfile
from collections.abc import Awaitable, Callable, Iterator
from contextlib import AsyncExitStack
from pathlib import Path

import msgspec

from basepyramid_cli.commands.listings import day_typed
from basepyramid_cli.terminal.pages.public_rooms import HEADING, room_row
from basepyramid_protocol import Refusal, days
from basepyramid_protocol.errors import bad_input
from basepyramid_protocol.names import printable
from basepyramid_server.node.league.moderation import Moderation
from basepyramid_server.node.runtime.settings import Settings
from basepyramid_server.node.services import Services
from basepyramid_server.race import messages
from basepyramid_server.store import backup
from basepyramid_server.store.builtin.process import borrowed_redis
from basepyramid_server.store.database import Database


async def operate(
    redis_url: str | None,
    data_dir: Path,
    act: Callable[["AdminActions"], Awaitable[None]],
    *,
    may_be_new: bool,
) -> None:
    # A mistyped folder must not yield an empty backup that looks like a good one.
    if not (redis_url or may_be_new or (data_dir.expanduser() / "redis").is_dir()):
        raise bad_input(f"No server has kept data in {data_dir}: give --data-dir or --redis-url.")
    async with AsyncExitStack() as stack:
        database = Database(redis_url or await stack.enter_async_context(borrowed_redis(data_dir)))
        stack.push_async_callback(database.close)
        await database.check()
        services = Services(Settings("", 0, data_dir), database)
        services.updater.live_nodes = await services.store.heartbeats.living()
        await act(AdminActions(services))


class AdminActions:
    def __init__(self, services: Services) -> None:
        self._moderation = Moderation(services.store, services.updater, services.recorder)
        self._store, self._database = services.store, services.database

    async def list_rooms(self, as_json: bool) -> None:
        rooms = sorted(await self._store.rooms.everything(), key=lambda room: room.created_at)
        if as_json:
            listed = [
                msgspec.to_builtins(messages.listing(room))
                | {"public": room.options.public, "players": [seat.player for seat in room.seats]}
                for room in rooms
            ]
            print(json.dumps({"rooms": listed}))
        else:
            print(HEADING, *(room_row(messages.listing(room)).rstrip() for room in rooms), sep="\n")

    async def close_room(self, code: str) -> None:
        await self._moderation.close_room(code)
        print("Closed.")

    async def list_players(self, words: str) -> None:
        found = await self._moderation.players(words)
        rows = [printable(f"{player}  {name}") for player, name in sorted(found.items())]
        print(*rows or ["No player matches."], sep="\n")

    async def rename(self, player: str, name: str) -> None:
        career = await self._moderation.rename(player, name)
        print(printable(f"{career.name} ({career.player}) is now {name.strip()}."))

    async def ban(self, player: str, banned: bool) -> None:
        career = await self._moderation.ban(player, banned)
        print(
            printable(
                f"{career.name} ({career.player}) is {'banned' if banned else 'let back in'}."
            )
        )

    async def strike(self, player: str, typed: str) -> None:
        now = self._database.now()
        day = day_typed(typed, now) or days.day_of(now)
        career = await self._moderation.strike(player, day)
        print(printable(f"Struck the attempt of {career.name} ({career.player}) on {day}."))

    async def back_up(self, file: Path) -> None:
        try:
            # Private from birth, as it holds today's seed. An old backup lasts until it is done.
            with tempfile.TemporaryDirectory(dir=file.parent) as folder:
                draft = Path(folder) / "draft"
                draft.touch(0o600)
                with draft.open("wb") as output:
                    async for line in backup.dump(self._database):
                        output.write(line)
                    output.flush()
                    os.fsync(output.fileno())
                draft.replace(file)
        except OSError as error:
            raise bad_input(f"Cannot write {file}: {error.strerror}.") from None
        print(f"Backed up to {file}.")

    async def restore(self, file: Path, replace: bool) -> None:
        keys = len({part.key for part in _parts(file)})  # all of it is checked before any is used
        if await self._store.heartbeats.living():
            raise bad_input("A server is running on this store: stop it first.")
        if not replace and await backup.holds_data(self._database):
            raise bad_input("This store already has data: --replace deletes it.")
        await backup.restore(
            self._database, _parts(file), round(Settings.replay_days * days.DAY_MS)
        )
        print(f"Restored {keys} keys from {file}.")


def _parts(file: Path) -> Iterator[backup.Part]:
    try:
        with file.open("rb") as source:
            yield from backup.parse(iter(lambda: source.readline(backup.MAX_LINE_BYTES), b""))
    except OSError as error:
        raise bad_input(f"Cannot read {file}: {error.strerror}.") from None
    except Refusal as refusal:
        raise bad_input(f"{file}: {refusal.message}") from None
