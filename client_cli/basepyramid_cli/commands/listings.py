"""`basepyramid rooms`, `leaderboard` and `tournament standings`."""

import json
import re
import sys
from functools import partial
from itertools import count
from typing import NamedTuple

import msgspec

from basepyramid_cli.commands.connect import Caller, connected
from basepyramid_cli.playback import json_file
from basepyramid_cli.terminal.draw import text
from basepyramid_cli.terminal.draw.tournament_words import standings_lines
from basepyramid_cli.terminal.pages.leaderboards import my_place, table_lines
from basepyramid_cli.terminal.pages.public_rooms import HEADING, room_row
from basepyramid_client.client import Client
from basepyramid_protocol import days, events
from basepyramid_protocol.errors import bad_input
from basepyramid_protocol.names import printable
from basepyramid_protocol.spreadsheets import whole_csv


class Wanted(NamedTuple):
    day: str
    week: bool
    club: str | None
    ladder: bool
    page: int
    limit: int


async def list_rooms(caller: Caller, as_json: bool) -> None:
    async with connected(caller) as (client, _):
        rooms = await client.rooms()
    if as_json:
        print(json.dumps({"rooms": msgspec.to_builtins(rooms)}))
    elif rooms:
        print(HEADING, *(room_row(room).rstrip() for room in rooms), sep="\n")
    else:
        print(f"No public room is open on {caller.address}.")


async def print_standings(caller: Caller, code: str, as_json: bool, as_csv: bool) -> None:
    _check_one_format(as_json, as_csv)
    async with connected(caller) as (client, _):
        page_at = partial(client.standings, code, limit=100)
        if as_csv:
            sys.stdout.buffer.write(await whole_csv(lambda offset: page_at(offset=offset)))
            return
        table = await page_at()
        while (
            len(table.entries) < table.total
            and (more := await page_at(offset=len(table.entries))).entries
        ):
            table.entries += more.entries
    if as_json:
        print(json_file(table), end="")
    else:
        rows = (
            standings_lines(table, client.state.player) if table.total else ["Nobody has entered."]
        )
        print(*(row.rstrip() for row in rows), sep="\n")


def _check_one_format(as_json: bool, as_csv: bool) -> None:
    if as_json and as_csv:
        raise bad_input("Give --json or --csv, not both.")


async def list_table(caller: Caller, wanted: Wanted, as_json: bool, as_csv: bool) -> None:
    _check_one_format(as_json, as_csv)
    async with connected(caller) as (client, _):
        day = await client.day()
        if not wanted.ladder:  # so that midnight cannot come between two pages
            wanted = wanted._replace(day=day_typed(wanted.day, day.today))
        if as_csv:
            each = (wanted._replace(page=page, limit=100) for page in count(1))
            sys.stdout.buffer.write(await whole_csv(lambda _: _fetch(client, next(each))))
            return
        table = await _fetch(client, wanted)
    if wanted.page > 1 and not table.entries:
        pages = text.count(max(1, -(-table.total // wanted.limit)), "page")
        raise bad_input(f"There is no page {wanted.page}: the table has {pages}.")
    if as_json:
        fields = msgspec.to_builtins(table)
        print(json.dumps({name: fields[name] for name in fields if name not in ("type", "id")}))
        return
    heading = "Ratings (? is provisional)"
    if isinstance(table, events.Leaderboard):
        wait = text.span(day.next_at_ms - client.now_ms())
        heading = f"{'Week of' if wanted.week else 'Daily challenge,'} {table.day}"
        heading = printable(f"{heading} (next deal in {wait})")
    rows = table_lines(table, client.state.player) if table.entries else []
    print(heading, *(row.rstrip() for row in rows), my_place(table), sep="\n")


async def _fetch(client: Client, wanted: Wanted) -> events.Leaderboard | events.Ladder:
    offset = (wanted.page - 1) * wanted.limit
    if wanted.ladder:
        if wanted.day.strip().lower() != "today" or wanted.week or wanted.club:
            raise bad_input("The ladder has no --day, --week or --club.")
        return await client.ladder(offset=offset, limit=wanted.limit)
    return await client.leaderboard(
        wanted.day,
        offset=offset,
        limit=wanted.limit,
        period="week" if wanted.week else "day",
        club=club_named(wanted.club, await client.clubs()) if wanted.club else None,
    )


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
