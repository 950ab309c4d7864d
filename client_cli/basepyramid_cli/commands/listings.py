"""`basepyramid rooms` and `leaderboard`."""

import json
import re
import sys
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Annotated

import msgspec
from typer import Option

from basepyramid_cli.commands.app import command
from basepyramid_cli.commands.connect import Caller, connected
from basepyramid_cli.commands.flags import Csv, Json, calling
from basepyramid_cli.terminal.draw import text
from basepyramid_cli.terminal.pages.leaderboards import my_place, table_lines
from basepyramid_cli.terminal.pages.public_rooms import HEADING, room_row
from basepyramid_protocol import bad_input, days, events
from basepyramid_protocol.fields import Period
from basepyramid_protocol.names import printable
from basepyramid_protocol.spreadsheets import Sheet, read_sheet


@command
@calling
async def rooms(caller: Caller, as_json: Json = False) -> None:
    """List a server's public rooms."""
    async with connected(caller, read_only=True) as (client, _):
        rooms = await client.rooms()
    if as_json:
        print(json.dumps({"rooms": msgspec.to_builtins(rooms)}))
    elif rooms:
        print(HEADING, *(room_row(room).rstrip() for room in rooms), sep="\n")
    else:
        print(f"No public room is open on {caller.address}.")


def print_csv(sheet: Sheet) -> None:
    sys.stdout.buffer.write(sheet.as_csv())
    if sheet.cut:
        print(sheet.cut, file=sys.stderr)


def check_one_format(as_json: bool, as_csv: bool) -> None:
    if as_json and as_csv:
        raise bad_input("Give --json or --csv, not both.")


@command
@calling
async def leaderboard(
    caller: Caller,
    day: Annotated[str, Option(help="YYYY-MM-DD, `today` or `yesterday`.")] = "today",
    week: Annotated[bool, Option("--week", help="The table of that day's week.")] = False,
    club: Annotated[str | None, Option(help="The name of a club that you are in.")] = None,
    ladder: Annotated[bool, Option("--ladder", help="The ratings instead.")] = False,
    page: Annotated[int, Option(min=1, max=10**9)] = 1,
    limit: Annotated[int, Option(min=1, max=100, help="Entries on a page.")] = 20,
    as_json: Json = False,
    as_csv: Csv = False,
) -> None:
    """Print the daily challenge's leaderboard."""
    check_one_format(as_json, as_csv)
    async with connected(caller, read_only=True) as (client, _):
        now = await client.day()
        page_at: Callable[..., Awaitable[events.Leaderboard | events.Ladder]] = client.ladder
        if not ladder:  # the day is fixed here, so that midnight cannot come between two pages
            club = club and club_named(club, await client.clubs())
            period: Period = "week" if week else "day"
            page_at = partial(
                client.leaderboard, day_typed(day, now.today), period=period, club=club
            )
        elif day.strip().lower() != "today" or week or club:
            raise bad_input("The ladder has no --day, --week or --club.")
        if as_csv:
            print_csv(await read_sheet(lambda at: page_at(offset=at, limit=100)))
            return
        table = await page_at(offset=(page - 1) * limit, limit=limit)
    if page > 1 and not table.entries:
        pages = text.count(max(1, -(-table.total // limit)), "page")
        raise bad_input(f"There is no page {page}: the table has {pages}.")
    if as_json:
        fields = msgspec.to_builtins(table)
        print(json.dumps({name: fields[name] for name in fields if name not in ("type", "id")}))
        return
    heading = "Ratings (? is provisional)"
    if isinstance(table, events.Leaderboard):
        wait = text.span(now.next_at_ms - client.now_ms())
        heading = f"{'Week of' if week else 'Daily challenge,'} {table.day}"
        heading = printable(f"{heading} (next deal in {wait})")
    rows = table_lines(table, client.state.player) if table.entries else []
    print(heading, *(row.rstrip() for row in rows), my_place(table), sep="\n")


def day_typed(typed: str, today: str) -> str:
    """Reads a day. The year comes first, as other orders are ambiguous."""
    text = typed.strip().lower()
    if text in ("today", "yesterday"):
        return today if text == "today" else days.shift(today, -1)
    if found := re.fullmatch(r"(\d{4})[-/. ](\d\d?)[-/. ](\d\d?)|(\d{4})(\d\d)(\d\d)", text):
        text = "-".join(part.zfill(2) for part in found.groups() if part)
    return days.check_day(text)


def club_named(typed: str, clubs: list[events.Club]) -> str:
    wanted = typed.strip().casefold()
    found = [club.club for club in clubs if wanted in (club.name.casefold(), club.club)]
    if len(found) != 1:
        known = ", ".join(f"{club.name} ({club.club})" for club in clubs) or "none"
        raise bad_input(f"Give the name or id of one club of yours. You are in: {known}.")
    return found[0]
