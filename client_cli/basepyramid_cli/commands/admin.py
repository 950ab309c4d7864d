"""`basepyramid admin`: its commands and flags."""

from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from basepyramid_cli.commands import running, tournament
from basepyramid_cli.commands.connect import data_folder
from basepyramid_cli.commands.flags import DataDir, Json, RedisUrl
from basepyramid_cli.commands.request_flags import options_of
from basepyramid_protocol import requests

if TYPE_CHECKING:
    from basepyramid_cli.commands.admin_actions import AdminActions

app = typer.Typer(
    help="Look after a server. Give the --redis-url or --data-dir that it runs with.",
    no_args_is_help=True,
    rich_markup_mode=None,
)
command = app.command(context_settings={"auto_envvar_prefix": "BASEPYRAMID"})

Club = Annotated[str, Argument(help="An id from `admin clubs`, or the start of one.")]
Player = Annotated[str, Argument(help="An id, or the start of one as the tables show it.")]


@command
def rooms(json: Json = False, redis_url: RedisUrl = None, data_dir: DataDir = None) -> None:
    """List every room, private ones too."""
    _operate(redis_url, data_dir, lambda actions: actions.list_rooms(json))


@command
def close(code: str, redis_url: RedisUrl = None, data_dir: DataDir = None) -> None:
    """End a room's race, unrated, and send everyone away."""
    _operate(redis_url, data_dir, lambda actions: actions.close_room(code))


@command
def players(name: str, redis_url: RedisUrl = None, data_dir: DataDir = None) -> None:
    """Find players by part of their name, or the start of their id."""
    _operate(redis_url, data_dir, lambda actions: actions.list_players(name))


@command
def rename(player: Player, name: str, redis_url: RedisUrl = None, data_dir: DataDir = None) -> None:
    """Give a player a name that they cannot change."""
    _operate(redis_url, data_dir, lambda actions: actions.rename(player, name))


@command
def free_name(player: Player, redis_url: RedisUrl = None, data_dir: DataDir = None) -> None:
    """Let a player whom you renamed choose their name again."""
    _operate(redis_url, data_dir, lambda actions: actions.free_name(player))


@command
def delete(player: Player, redis_url: RedisUrl = None, data_dir: DataDir = None) -> None:
    """Delete a player for good, as they could themselves."""
    _operate(redis_url, data_dir, lambda actions: actions.delete(player))


@command
def reports(json: Json = False, redis_url: RedisUrl = None, data_dir: DataDir = None) -> None:
    """List the names of players and clubs that have been reported."""
    _operate(redis_url, data_dir, lambda actions: actions.list_reports(json))


@command
def dismiss(player: Player, redis_url: RedisUrl = None, data_dir: DataDir = None) -> None:
    """Drop the reports of a player's name. Renaming, banning and deleting do that too."""
    _operate(redis_url, data_dir, lambda actions: actions.dismiss_reports(player))


@command
def dismiss_club(club: Club, redis_url: RedisUrl = None, data_dir: DataDir = None) -> None:
    """Drop the reports of a club's name. Renaming and closing it do that too."""
    _operate(redis_url, data_dir, lambda actions: actions.dismiss_club_reports(club))


@command
def clubs(
    name: Annotated[str, Argument(help="Only those with this in their name.")] = "",
    json: Json = False,
    redis_url: RedisUrl = None,
    data_dir: DataDir = None,
) -> None:
    """List clubs, with their ids and owners."""
    _operate(redis_url, data_dir, lambda actions: actions.list_clubs(name, json))


@command
def rename_club(
    club: Club, name: str, redis_url: RedisUrl = None, data_dir: DataDir = None
) -> None:
    """Change a club's name."""
    _operate(redis_url, data_dir, lambda actions: actions.rename_club(club, name))


@command
def close_club(club: Club, redis_url: RedisUrl = None, data_dir: DataDir = None) -> None:
    """Delete a club. Its members keep their results."""
    _operate(redis_url, data_dir, lambda actions: actions.close_club(club))


@command
def ban(player: Player, redis_url: RedisUrl = None, data_dir: DataDir = None) -> None:
    """Disconnect a player, refuse them from now on, and take their name off everything."""
    _operate(redis_url, data_dir, lambda actions: actions.ban(player, True))


@command
def unban(player: Player, redis_url: RedisUrl = None, data_dir: DataDir = None) -> None:
    """Undo a ban, tables included."""
    _operate(redis_url, data_dir, lambda actions: actions.ban(player, False))


@command
@options_of(requests.CreateTournament, "public", *tournament.SET_APART)
def schedule(
    options: dict[str, Any],
    name: str,
    at: Annotated[str, Option(help="The first start, like '2031-05-01 19:30'.")],
    repeat: tournament.RepeatFlag = None,
    time_zone: tournament.TimeZone = None,
    redis_url: RedisUrl = None,
    data_dir: DataDir = None,
) -> None:
    """Hold a public tournament, once or again and again."""
    options |= tournament.schedule_of(at, repeat, time_zone)
    asked = requests.CreateTournament(name, public=True, **options)
    _operate(redis_url, data_dir, lambda actions: actions.schedule(asked))


@command
def tournaments(redis_url: RedisUrl = None, data_dir: DataDir = None) -> None:
    """List every tournament that is kept."""
    _operate(redis_url, data_dir, lambda actions: actions.list_tournaments())


@command
def end_tournament(
    code: str,
    name: Annotated[str | None, Option(help="Also rename it to this.")] = None,
    redis_url: RedisUrl = None,
    data_dir: DataDir = None,
) -> None:
    """End a tournament as it stands, and stop it from repeating."""
    _operate(redis_url, data_dir, lambda actions: actions.end_tournament(code, name))


@command
def strike(
    player: Player,
    day: Annotated[str, Option(help="YYYY-MM-DD, `today` or `yesterday`.")] = "today",
    redis_url: RedisUrl = None,
    data_dir: DataDir = None,
) -> None:
    """Take a daily attempt off its day's and its week's tables."""
    _operate(redis_url, data_dir, lambda actions: actions.strike(player, day))


@command
def backup(
    file: Annotated[Path, Argument(help="Or - for standard output.")],
    redis_url: RedisUrl = None,
    data_dir: DataDir = None,
) -> None:
    """Write the store, as it is at one moment, to a file. Servers can keep running."""
    _operate(redis_url, data_dir, lambda actions: actions.back_up(file), is_backup=True)


@command
def export_races(
    since: Annotated[str | None, Option(help="YYYY-MM-DD, `today` or `yesterday`.")] = None,
    anonymise: Annotated[bool, Option("--anonymise", help="Replace names and ids.")] = False,
    redis_url: RedisUrl = None,
    data_dir: DataDir = None,
) -> None:
    """Print finished races as JSON lines that `verify` accepts, but for those still locked."""
    _operate(redis_url, data_dir, lambda actions: actions.export_races(since, anonymise))


@command
def restore(
    file: Annotated[Path, Argument(help="Or - for standard input. It can be gzipped.")],
    replace: Annotated[bool, Option("--replace", help="Delete the data that is there.")] = False,
    redis_url: RedisUrl = None,
    data_dir: DataDir = None,
) -> None:
    """Fill a store from a backup. Stop its servers first."""
    _operate(redis_url, data_dir, lambda actions: actions.restore(file, replace), is_restore=True)


@command
def repair(data_dir: DataDir = None) -> None:
    """Mend the built-in Redis's files after a power cut. Stop the server first."""
    from basepyramid_cli.commands import admin_actions

    running.finish(admin_actions.repair(data_folder(data_dir)))


def _operate(
    redis_url: str | None,
    data_dir: Path | None,
    act: Callable[["AdminActions"], Awaitable[None]],
    *,
    is_backup: bool = False,
    is_restore: bool = False,
) -> None:
    from basepyramid_cli.commands.admin_actions import operate

    running.finish(
        operate(
            redis_url,
            data_folder(data_dir),
            act,
            is_restore=is_restore,
            takes_any_format=is_backup or is_restore,
        )
    )
