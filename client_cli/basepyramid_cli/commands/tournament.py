"""`basepyramid tournament`: its commands and flags, and what they print."""

import sys
from collections.abc import Awaitable, Callable
from datetime import datetime, tzinfo
from typing import Annotated, Any

import typer
from typer import Argument, Option

from basepyramid_cli.commands import running
from basepyramid_cli.commands.connect import Caller, connected, remember_server, saying_where
from basepyramid_cli.commands.flags import (
    Ascii,
    Json,
    Repeat,
    calling,
    each_of,
)
from basepyramid_cli.commands.request_flags import options_of
from basepyramid_client import Client, Refusal
from basepyramid_client.address import Address
from basepyramid_protocol import Code, codes, events, requests
from basepyramid_protocol.errors import bad_input
from basepyramid_protocol.zones import zone_named

app = typer.Typer(help="Hold or enter a tournament.", no_args_is_help=True, rich_markup_mode=None)
command = app.command(context_settings={"auto_envvar_prefix": "BASEPYRAMID"})

Link = Annotated[list[str], Argument(metavar="CODE", help="A tournament's code or link.")]
# The fields that are given otherwise on a command line than in a message.
SET_APART = ("name", "starts_at_ms", "seeds", "club", "repeat", "time_zone", "local_start")
RepeatFlag = Annotated[Repeat | None, Option(case_sensitive=False)]
TimeZone = Annotated[str | None, Option(help="Such as Europe/Paris. It is needed to repeat.")]


@command
@calling
@options_of(requests.CreateTournament, *SET_APART)
def create(
    options: dict[str, Any],
    caller: Caller,
    title: Annotated[list[str] | None, Argument(metavar="NAME", help="The tournament's.")] = None,
    at: Annotated[str | None, Option(help="When it starts, like '2031-05-01 19:30'.")] = None,
    seeds: Annotated[list[str] | None, Option(help="One for each round, with commas.")] = None,
    club: Annotated[str | None, Option(help="The name of a club that you own.")] = None,
    repeat: RepeatFlag = None,
    time_zone: TimeZone = None,
    json: Json = False,
) -> None:
    """Make a tournament, and print its links."""
    options["seeds"] = list(each_of(seeds)) or None
    options |= schedule_of(at, repeat, time_zone)
    running.finish(_create(caller, " ".join(title or ["Tournament"]), options, club, json))


@command
@calling
def join(caller: Caller, code: Link, ascii: Ascii = False) -> None:
    """Enter a tournament, or come back to it."""
    _open(caller, code, ascii, enter)


@command
@calling
def follow(caller: Caller, code: Link, ascii: Ascii = False) -> None:
    """Open a tournament without entering it, to organise or watch it."""
    _open(caller, code, ascii, lambda client, code: client.follow_tournament(code, play=True))


@command
@calling
def start(caller: Caller, code: Link) -> None:
    """Start a tournament of yours now."""

    async def begin(caller: Caller, code: str) -> None:
        async with connected(caller) as (client, _):
            print(f"Started, with {(await client.start_tournament(code)).entrants} entered.")

    running.finish(begin(*caller.following(code)))


@command
@calling
def standings(
    caller: Caller,
    code: Link,
    json: Json = False,
    csv: Annotated[bool, Option("--csv", help="Print CSV, for a spreadsheet.")] = False,
) -> None:
    """Print a tournament's standings."""
    from basepyramid_cli.commands.listings import print_standings

    running.finish(print_standings(*caller.following(code), json, csv))


async def enter(client: Client, code: str) -> events.Tournament:
    """Enters a tournament, or else follows one that cannot be entered."""
    if len(code) != codes.TOURNAMENT_WATCH_CODE_LENGTH:
        try:
            return await client.join_tournament(code)
        except Refusal as refusal:
            if refusal.code not in (Code.LOCKED, Code.WRONG_STATE, Code.LIMIT_REACHED):
                raise
    return await client.follow_tournament(code, play=True)


def schedule_of(at: str | None, repeat: Repeat | None, time_zone: str | None) -> dict[str, Any]:
    """Gives the options for a start at a time that is in that zone, or else in this machine's."""
    if repeat and not (at and time_zone):
        raise bad_input("--repeat needs --at, and a --time-zone such as Europe/Paris.")
    if at is None:
        return {}
    zone: tzinfo | None = zone_named(time_zone) if time_zone else None
    try:
        moment = datetime.fromisoformat(at.strip())
    except ValueError:
        raise bad_input("Give --at the year first, like '2031-05-01 19:30'.") from None
    starts_at_ms = round(moment.replace(tzinfo=moment.tzinfo or zone).timestamp() * 1000)
    return {
        "starts_at_ms": starts_at_ms,
        "repeat": repeat and repeat.value,
        "time_zone": time_zone or "UTC",
        "local_start": moment.isoformat() if repeat and moment.tzinfo is None else None,
    }


async def _create(
    caller: Caller, name: str, options: dict[str, Any], club: str | None, as_json: bool
) -> None:
    from basepyramid_cli.commands.listings import club_named
    from basepyramid_cli.playback import json_file

    async with connected(caller) as (client, _):
        club = club and club_named(club, await client.clubs())
        tournament = await client.create_tournament(name, club=club, **options)
        address = Address.parse(client.lan_address) if client.lan_address else client.address
    remember_server(caller)
    if as_json:
        sys.stdout.write(json_file(tournament))
        return
    if address.is_loopback:
        print("Only this machine can open these links, so they are not for sharing.")
    print(f"To enter:      {address.link(f't/{tournament.tournament}')}")
    print(f"  or           basepyramid tournament join {tournament.tournament} --server {address}")
    print(f"Projector:     {address.link(f'projector/{tournament.tournament}')}")
    print(f"To watch only: {address.link(f'projector/{tournament.watch_code}')}")
    print(f"To start and run it: basepyramid tournament follow {tournament.tournament}")


def _open(
    caller: Caller,
    words: list[str],
    force_ascii: bool,
    how: Callable[[Client, str], Awaitable[object]],
) -> None:
    from basepyramid_cli.commands.play import play

    caller, code = caller.following(words)
    running.finish(
        play(caller, force_ascii=force_ascii, enter=lambda c: saying_where(c, how(c, code)))
    )
