"""`basepyramid rooms`, `leaderboard` and `export`."""

import json
import re
from typing import NamedTuple

import msgspec

from basepyramid_cli.commands.connect import Caller, connected
from basepyramid_cli.playback import json_file
from basepyramid_cli.terminal.draw import text
from basepyramid_cli.terminal.pages.leaderboards import my_place, table_lines
from basepyramid_cli.terminal.pages.public_rooms import HEADING, room_row
from basepyramid_client.client import Client
from basepyramid_protocol import days, events
from basepyramid_protocol.errors import bad_input
from basepyramid_protocol.names import printable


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


async def print_export(caller: Caller) -> None:
    if caller.profile.identity(str(caller.address)) is None:
        raise bad_input(f"This profile has no player on {caller.address}.")
    async with connected(caller) as (client, _):
        print(json_file(await client.export()), end="")


async def list_table(caller: Caller, wanted: Wanted, as_json: bool) -> None:
    async with connected(caller) as (client, _):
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
        now = client.now_ms()
        wait = text.span(days.ends_at(days.day_of(now)) - now)
        heading = f"{'Week of' if wanted.week else 'Daily challenge,'} {table.day}"
        heading = printable(f"{heading} (next deal in {wait})")
    rows = table_lines(table, client.state.player) if table.entries else []
    print(heading, *(row.rstrip() for row in rows), my_place(table), sep="\n")


async def _fetch(client: Client, wanted: Wanted) -> events.Leaderboard | events.Ladder:
    offset, day = (wanted.page - 1) * wanted.limit, day_typed(wanted.day, client.now_ms())
    if wanted.ladder:
        if day or wanted.week or wanted.club:
            raise bad_input("The ladder has no --day, --week or --club.")
        return await client.ladder(offset=offset, limit=wanted.limit)
    return await client.leaderboard(
        day,
        offset=offset,
        limit=wanted.limit,
        period="week" if wanted.week else "day",
        club=_club(wanted.club, await client.clubs()) if wanted.club else None,
    )


def day_typed(typed: str, now: int) -> str | None:
    """Reads a day, or None for today. The year comes first, as other orders are ambiguous."""
    text = typed.strip().lower()
    if text in ("today", "yesterday"):
        return None if text == "today" else days.shift(days.day_of(now), -1)
    if found := re.fullmatch(r"(\d{4})[-/. ](\d\d?)[-/. ](\d\d?)|(\d{4})(\d\d)(\d\d)", text):
        text = "-".join(part.zfill(2) for part in found.groups() if part)
    return days.check_day(text)


def _club(typed: str, clubs: list[events.Club]) -> str:
    wanted = typed.strip().casefold()
    found = [club.club for club in clubs if wanted in (club.name.casefold(), club.club)]
    if len(found) != 1:
        known = ", ".join(f"{club.name} ({club.club})" for club in clubs) or "none"
        raise bad_input(f"Give the name or id of one club of yours. You are in: {known}.")
    return found[0]
