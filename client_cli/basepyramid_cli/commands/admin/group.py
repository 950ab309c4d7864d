"""Declares an `admin` command, and opens the store for it."""

import getpass
import os
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from functools import wraps
from pathlib import Path
from typing import Any

from basepyramid_cli.commands.app import group_of_commands
from basepyramid_cli.commands.connect import data_folder
from basepyramid_cli.commands.flags import DataDir, RedisUrl
from basepyramid_cli.commands.request_flags import Command, with_flags
from basepyramid_protocol import bad_input
from basepyramid_server.node import migration
from basepyramid_server.node.features import services_with_features
from basepyramid_server.rooms.updates import RoomUpdater
from basepyramid_server.runtime.services import Services
from basepyramid_server.runtime.settings import Settings
from basepyramid_server.store import backup
from basepyramid_server.store.builtin import process
from basepyramid_server.store.database import Database

admin_command = group_of_commands(
    "admin", "Look after a server. Give the --redis-url or --data-dir that it runs with."
)


def on_the_store(
    *, is_restore: bool = False, takes_any_format: bool = False
) -> Callable[[Callable[..., Any]], Command]:
    """Declares a command whose `services` are those of the store that its flags name."""

    def opening(redis_url: RedisUrl = None, data_dir: DataDir = None) -> object:
        return _opened(redis_url, data_dir, is_restore, takes_any_format)

    def declare(act: Callable[..., Any]) -> Command:
        @wraps(act)
        async def run(services: Any, **given: Any) -> None:
            async with services as opened:
                await act(services=opened, **given)

        return admin_command(with_flags(run, opening))

    return declare


@asynccontextmanager
async def _opened(
    redis_url: str | None, folder: Path | None, is_restore: bool, takes_any_format: bool
) -> AsyncIterator[Services]:
    data_dir = data_folder(folder)
    if not (redis_url or is_restore):
        check_has_data(data_dir)
    async with AsyncExitStack() as stack:
        database = Database(
            redis_url or await stack.enter_async_context(process.borrowed_redis(data_dir))
        )
        stack.push_async_callback(database.close)
        await database.check()
        if not is_restore:
            await backup.check_not_restoring(database)
        database.servers.require_replicas(None)
        services = services_with_features(Settings("", 0, data_dir), database)
        if not takes_any_format and await migration.is_needed(services):
            raise bad_input(
                "This store is from an earlier release, or is being migrated. "
                "Make a backup, and then start `basepyramid serve` on it."
            )
        services[RoomUpdater].live_nodes = await services.heartbeats.living()
        yield services


def who_is_typing() -> str:
    """Names this command's user for the log of actions."""
    with suppress(OSError, KeyError):
        return f"command line ({os.environ.get('SUDO_USER') or getpass.getuser()})"
    return "command line"


def check_has_data(data_dir: Path) -> None:
    """Refuses a mistyped folder, which would yield an empty backup that looks like a good one."""
    if not (data_dir.expanduser() / "redis").is_dir():
        raise bad_input(f"No server has kept data in {data_dir}: give --data-dir or --redis-url.")
