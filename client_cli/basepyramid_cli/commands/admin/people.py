"""The `admin` commands about players and clubs."""

import json
import sys
from typing import Annotated

import msgspec
from typer import Argument, Option

from basepyramid_cli.commands.admin.group import on_the_store, who_is_typing
from basepyramid_cli.commands.flags import Json, PublicUrl
from basepyramid_cli.commands.listings import day_typed
from basepyramid_cli.terminal.draw.text import count
from basepyramid_protocol import days
from basepyramid_protocol.names import check_name, printable
from basepyramid_server.features.accounts.operators import OperatorStore
from basepyramid_server.features.clubs.store import ClubStore
from basepyramid_server.features.daily.store import DailyStore
from basepyramid_server.features.moderation.actions import Action, act
from basepyramid_server.features.moderation.operators_page import search_players
from basepyramid_server.features.moderation.reports import reported_names
from basepyramid_server.runtime.services import Services

Club = Annotated[str, Argument(help="An id from `admin clubs`, or the start of one.")]
Player = Annotated[str, Argument(help="An id from `admin players`, or the start of one.")]


async def _do(services: Services, action: Action, target: str, news: str, value: str = "") -> None:
    done = await act(services, who_is_typing(), action, target, value)
    print(printable(f"{done.name} ({done.target}) {news}."))


@on_the_store()
async def players(
    services: Services,
    name: Annotated[str, Argument(help="Part of a name, or the start of an id.")] = "",
    as_json: Json = False,
) -> None:
    """Find players, the most recently seen first."""
    found = (await search_players(services, name, sys.maxsize)).players
    rows = [
        printable(f"{one.player}  {one.name}{'  (operator)' if one.operator else ''}")
        for one in found
    ]
    text = "\n".join(rows or ["No player matches."])
    print(json.dumps({"players": msgspec.to_builtins(found)}) if as_json else text)


@on_the_store()
async def grant(services: Services, player: Player) -> None:
    """Make a player an operator, who can use the page /admin. It ends their recovery code."""
    await _do(services, "grant", player, "is an operator, and can use the page /admin")


@on_the_store()
async def revoke(services: Services, player: Player) -> None:
    """Take the page /admin away from an operator, at once."""
    await _do(services, "revoke", player, "is not an operator")


@on_the_store()
async def link(
    services: Services, player: Player, public_url: PublicUrl = None, as_json: Json = False
) -> None:
    """Make a link that signs a device in as a player. It works once, for 10 minutes."""
    done = await act(services, who_is_typing(), "link", player)
    if as_json:
        print(json.dumps({"link": done.link, "player": done.target}))
        return
    page = "?page=admin" if await services[OperatorStore].has(done.target) else ""
    print(printable(f"Whoever opens this within 10 minutes becomes {done.name} ({done.target}):"))
    print(f"{(public_url or 'https://YOUR.SERVER').rstrip('/')}/link{page}#{done.link}")


@on_the_store()
async def rename(services: Services, player: Player, name: str) -> None:
    """Give a player a name that they cannot change."""
    news = f"is now {check_name(name)}, until `admin free-name`"
    await _do(services, "rename", player, news, name)


@on_the_store()
async def free_name(services: Services, player: Player) -> None:
    """Let a player whom you renamed choose their name again."""
    await _do(services, "free_name", player, "can change their name again")


@on_the_store()
async def ban(services: Services, player: Player) -> None:
    """Disconnect a player, refuse them from now on, and take their name off everything."""
    await _do(services, "ban", player, "is banned")


@on_the_store()
async def unban(services: Services, player: Player) -> None:
    """Undo a ban, tables included."""
    await _do(services, "unban", player, "is let back in")


@on_the_store()
async def delete(services: Services, player: Player) -> None:
    """Delete a player for good, as they could themselves."""
    await _do(services, "delete", player, "is deleted")


@on_the_store()
async def strike(
    services: Services,
    player: Player,
    day: Annotated[str, Option(help="YYYY-MM-DD, `today` or `yesterday`.")] = "today",
) -> None:
    """Take a daily attempt off its day's and its week's tables."""
    day = day_typed(day, (await services[DailyStore].now()).today)
    await _do(services, "strike", player, f"has had their attempt on {day} struck", day)


@on_the_store()
async def reports(services: Services, as_json: Json = False) -> None:
    """List the names of players and clubs that have been reported."""
    found = await reported_names(services)
    if as_json:
        listed: dict[str, list[object]] = {"reports": []}
        for fields in msgspec.to_builtins(found):
            title, kind = ("clubs", "club") if fields.pop("is_club") else ("reports", "player")
            listed.setdefault(title, []).append({kind: fields.pop("id")} | fields)
        print(json.dumps(listed))
        return
    for one in found:
        facts = f"{one.id}  {days.day_of(one.last_at)}  {count(one.reports, 'report'):10}"
        earlier = ", ".join(name for name in one.names if name != one.name)
        note = f" (reported as {earlier})" if earlier else ""
        print(printable(f"{facts}  {'club: ' if one.is_club else ''}{one.name}{note}"))
    if not found:
        print("No name has been reported.")


@on_the_store()
async def dismiss(services: Services, player: Player) -> None:
    """Drop the reports of a player's name. Renaming, banning and deleting do that too."""
    await _do(services, "dismiss", player, "is no longer reported")


@on_the_store()
async def dismiss_club(services: Services, club: Club) -> None:
    """Drop the reports of a club's name. Renaming and closing it do that too."""
    await _do(services, "dismiss_club", club, "is no longer reported")


@on_the_store()
async def clubs(
    services: Services,
    name: Annotated[str, Argument(help="Only those with this in their name.")] = "",
    as_json: Json = False,
) -> None:
    """List clubs, with their ids and owners."""
    listed = [
        {"club": one.id, "name": one.name, "owner": one.members[0], "members": len(one.members)}
        for one in await services[ClubStore].everything()
        if name.strip().casefold() in one.name.casefold()
    ]
    line = "{club}  owner {owner}  members {members:<3}  {name}"
    rows = [printable(line.format_map(one)) for one in listed] or ["No club matches."]
    print(json.dumps({"clubs": listed}) if as_json else "\n".join(rows))


@on_the_store()
async def rename_club(services: Services, club: Club, name: str) -> None:
    """Change a club's name."""
    await _do(services, "rename_club", club, f"is now {check_name(name)}", name)


@on_the_store()
async def close_club(services: Services, club: Club) -> None:
    """Delete a club. Its members keep their results."""
    await _do(services, "close_club", club, "is closed")
