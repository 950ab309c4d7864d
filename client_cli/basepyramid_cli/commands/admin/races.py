"""The `admin` commands about rooms, tournaments and finished races."""

import json
from functools import partial
from typing import Annotated, Any

import msgspec
from typer import Option

from basepyramid_cli.commands import tournament
from basepyramid_cli.commands.admin.group import on_the_store, who_is_typing
from basepyramid_cli.commands.flags import Json
from basepyramid_cli.commands.listings import day_typed
from basepyramid_cli.commands.request_flags import options_of
from basepyramid_cli.terminal.draw.tournament_words import tournament_row
from basepyramid_cli.terminal.pages.public_rooms import HEADING, room_row
from basepyramid_protocol import requests
from basepyramid_server.features.daily.store import DailyStore
from basepyramid_server.features.moderation import actions, statistics
from basepyramid_server.features.moderation.race_export import RaceExport
from basepyramid_server.features.tournaments.store import TournamentStore
from basepyramid_server.race import messages
from basepyramid_server.rooms.store import RoomStore
from basepyramid_server.runtime.services import Services


@on_the_store()
async def stats(
    services: Services,
    days: Annotated[int, Option(min=1, max=3660, help="How many, up to today.")] = 30,
    as_json: Json = False,
) -> None:
    """Count each day's players, new players, races and dailies."""
    found = msgspec.to_builtins(await statistics.last_days(services, days))
    line = "{day:10}  {players:>7}  {new_players:>11}  {races:>7}  {dailies:>7}"
    rows = [line.format_map(one) for one in ({name: name for name in found[0]}, *found)]
    print(json.dumps({"days": found}) if as_json else "\n".join(rows))


@on_the_store()
async def rooms(services: Services, as_json: Json = False) -> None:
    """List every room, private ones too."""
    rooms = sorted(await services[RoomStore].everything(), key=lambda room: room.created_at)
    listing = partial(messages.listing, now=services.database.now())
    if as_json:
        listed = [
            msgspec.to_builtins(listing(room))
            | {"public": room.options.public, "players": [seat.player for seat in room.seats]}
            for room in rooms
        ]
        print(json.dumps({"rooms": listed}))
    else:
        print(HEADING, *(room_row(listing(room)).rstrip() for room in rooms), sep="\n")


@on_the_store()
async def close(services: Services, code: str) -> None:
    """End a room's race, unrated, and send everyone away."""
    await actions.act(services, who_is_typing(), "close", code)
    print("Closed.")


@on_the_store()
@options_of(requests.CreateTournament, "public", *tournament.SET_APART)
async def schedule(
    options: dict[str, Any],
    services: Services,
    name: str,
    at: Annotated[str, Option(help="The first start, like '2031-05-01 19:30'.")],
    repeat: tournament.RepeatFlag = None,
    time_zone: tournament.TimeZone = None,
) -> None:
    """Hold a public tournament, once or again and again."""
    options |= tournament.schedule_of(at, repeat, time_zone)
    asked = requests.CreateTournament(name, public=True, **options)
    made = await actions.schedule(services, who_is_typing(), asked)
    print(f"Scheduled, with the code {made.target}.")


@on_the_store()
async def tournaments(services: Services) -> None:
    """List every tournament that is kept."""
    everything = await services[TournamentStore].everything()
    rows = [tournament_row(one.described(), one.now) for one in everything]
    print(*rows or ["There is no tournament."], sep="\n")


@on_the_store()
async def end_tournament(
    services: Services,
    code: str,
    name: Annotated[str | None, Option(help="Also rename it to this.")] = None,
) -> None:
    """End a tournament as it stands, and stop it from repeating."""
    await actions.act(services, who_is_typing(), "end_tournament", code, name or "")
    print("Ended.")


@on_the_store()
async def export_races(
    services: Services,
    since: Annotated[str | None, Option(help="YYYY-MM-DD, `today` or `yesterday`.")] = None,
    anonymise: Annotated[bool, Option("--anonymise", help="Replace names and ids.")] = False,
) -> None:
    """Print finished races as JSON lines that `verify` accepts, but for those still locked."""
    today = (await services[DailyStore].now()).today
    since = since and day_typed(since, today)
    async for race in services[RaceExport].races(since, anonymise=anonymise):
        print(json.dumps(race, separators=(",", ":")))
