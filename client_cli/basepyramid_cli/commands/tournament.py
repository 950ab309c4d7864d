"""`basepyramid tournament`: its commands and flags, and what they print."""

import sys
from datetime import datetime, tzinfo
from functools import partial
from typing import Annotated, Any

from typer import Argument, Option

from basepyramid_cli.commands.app import group_of_commands
from basepyramid_cli.commands.connect import Caller, connected, remember_server, saying_where
from basepyramid_cli.commands.flags import Ascii, Csv, Json, calling, each_of
from basepyramid_cli.commands.listings import check_one_format, club_named, print_csv
from basepyramid_cli.commands.request_flags import options_of
from basepyramid_cli.commands.terminal import PROGRAM, enter_tournament, open_terminal
from basepyramid_cli.playback import json_file
from basepyramid_cli.terminal.draw.tournament_words import standings_lines
from basepyramid_cli.terminal.pages.invitations import how_to_open
from basepyramid_client import Client
from basepyramid_client.address import Address
from basepyramid_protocol import bad_input, requests
from basepyramid_protocol.spreadsheets import read_sheet
from basepyramid_protocol.zones import zone_named

command = group_of_commands("tournament", "Hold or enter a tournament.")

Link = Annotated[list[str], Argument(metavar="CODE", help="A tournament's code or link.")]
# The fields that are given otherwise on a command line than in a message.
SET_APART = ("name", "starts_at_ms", "seeds", "club", "repeat", "time_zone", "local_start")
RepeatFlag = Annotated[requests.Repeat | None, Option(case_sensitive=False)]
TimeZone = Annotated[str | None, Option(help="Such as Europe/Paris. It is needed to repeat.")]


@command
@calling
@options_of(requests.CreateTournament, *SET_APART)
async def create(
    options: dict[str, Any],
    caller: Caller,
    title: Annotated[list[str] | None, Argument(metavar="NAME", help="The tournament's.")] = None,
    at: Annotated[str | None, Option(help="When it starts, like '2031-05-01 19:30'.")] = None,
    seeds: Annotated[list[str] | None, Option(help="One for each round, with commas.")] = None,
    club: Annotated[str | None, Option(help="The name of a club that you own.")] = None,
    repeat: RepeatFlag = None,
    time_zone: TimeZone = None,
    as_json: Json = False,
) -> None:
    """Make a tournament, and print its links."""
    options["seeds"] = list(each_of(seeds)) or None
    options |= schedule_of(at, repeat, time_zone)
    name = " ".join(title or ["Tournament"])
    async with connected(caller) as (client, _):
        club = club and club_named(club, await client.clubs())
        tournament = await client.create_tournament(name, club=club, **options)
        address = Address.parse(client.lan_address) if client.lan_address else client.address
    remember_server(caller, client)
    if as_json:
        sys.stdout.write(json_file(tournament))
        return
    if address.is_loopback:
        print("Only this machine can open these links.", how_to_open(client))
    print(f"To enter:      {client.link_to(f't/{tournament.tournament}')}")
    print(f"  or           {PROGRAM} tournament join {tournament.tournament} --server {address}")
    print(f"Projector:     {address.link(f'projector/{tournament.tournament}')}")
    print(f"To watch only: {address.link(f'projector/{tournament.watch_code}')}")
    following = f"{PROGRAM} tournament follow {tournament.tournament} --server {client.address}"
    print(f"To start and run it: {following}")


@command
@calling
async def join(caller: Caller, code: Link, ascii: Ascii = False) -> None:
    """Enter a tournament, or come back to it."""
    caller, wanted = caller.following(code)
    await open_terminal(
        caller, ascii, lambda client: saying_where(client, enter_tournament(client, wanted))
    )


@command
@calling
async def follow(caller: Caller, code: Link, ascii: Ascii = False) -> None:
    """Open a tournament without entering it, to organise or watch it."""
    caller, wanted = caller.following(code)
    how = partial(Client.follow_tournament, code=wanted, play=True)
    await open_terminal(caller, ascii, lambda client: saying_where(client, how(client)))


@command
@calling
async def start(caller: Caller, code: Link) -> None:
    """Start a tournament of yours now."""
    caller, wanted = caller.following(code)
    async with connected(caller, read_only=True) as (client, _):
        print(f"Started, with {(await client.start_tournament(wanted)).entrants} entered.")


@command
@calling
async def standings(caller: Caller, code: Link, as_json: Json = False, as_csv: Csv = False) -> None:
    """Print a tournament's standings."""
    caller, wanted = caller.following(code)
    check_one_format(as_json, as_csv)
    async with connected(caller, read_only=True) as (client, _):
        page_at = partial(client.standings, wanted, limit=100)
        if as_csv:
            print_csv(await read_sheet(lambda offset: page_at(offset=offset)))
            return
        table = await page_at()
        while len(table.entries) < table.total:
            if not (more := (await page_at(offset=len(table.entries))).entries):
                break
            table.entries += more
    if as_json:
        print(json_file(table), end="")
    else:
        rows = standings_lines(table, client.state.player) if table.total else []
        print(*[row.rstrip() for row in rows] or ["Nobody has entered."], sep="\n")


def schedule_of(
    at: str | None, repeat: requests.Repeat | None, time_zone: str | None
) -> dict[str, Any]:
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
        "repeat": repeat,
        "time_zone": time_zone or "UTC",
        "local_start": moment.isoformat() if repeat and moment.tzinfo is None else None,
    }
