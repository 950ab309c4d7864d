"""The `admin` commands about players and clubs."""

import json
from typing import Annotated

from typer import Argument, Option

from basepyramid_cli.commands.admin.group import on_the_store
from basepyramid_cli.commands.flags import Json
from basepyramid_cli.commands.listings import day_typed
from basepyramid_cli.terminal.draw.text import count
from basepyramid_protocol import days
from basepyramid_protocol.names import check_name, printable
from basepyramid_server.features.accounts.player_data import delete_player
from basepyramid_server.features.careers.rules.career import Career
from basepyramid_server.features.clubs.store import ClubStore
from basepyramid_server.features.daily.store import DailyStore
from basepyramid_server.features.moderation import actions
from basepyramid_server.features.moderation.actions import find_club, find_player
from basepyramid_server.features.moderation.reports import ClubReports, PlayerReports, Reported
from basepyramid_server.runtime.services import Services

Club = Annotated[str, Argument(help="An id from `admin clubs`, or the start of one.")]
Player = Annotated[str, Argument(help="An id, or the start of one as the tables show it.")]


@on_the_store()
async def players(services: Services, name: str) -> None:
    """Find players by part of their name, or the start of their id."""
    found = await actions.search_players(services, name)
    rows = [printable(f"{player}  {name}") for player, name in sorted(found.items())]
    print(*rows or ["No player matches."], sep="\n")


@on_the_store()
async def rename(services: Services, player: Player, name: str) -> None:
    """Give a player a name that they cannot change."""
    career = await find_player(services, player)
    await services.players.rename(career.player, name := check_name(name), by_operator=True)
    await services[PlayerReports].dismiss(career.player)
    _tell(career, f"is now {name}, until `admin free-name`")


@on_the_store()
async def free_name(services: Services, player: Player) -> None:
    """Let a player whom you renamed choose their name again."""
    career = await find_player(services, player)
    await services.players.free_name(career.player)
    _tell(career, "can change their name again")


@on_the_store()
async def delete(services: Services, player: Player) -> None:
    """Delete a player for good, as they could themselves."""
    career = await find_player(services, player)
    await delete_player(services, career.player)
    _tell(career, "is deleted")


@on_the_store()
async def reports(services: Services, as_json: Json = False) -> None:
    """List the names of players and clubs that have been reported."""
    players, clubs = await services[PlayerReports].all(), await services[ClubReports].all()
    names = await services.players.names((one.id for one in players), even_banned=True)
    for one in clubs:
        club = await services[ClubStore].find(one.id)
        names[one.id] = club.name if club else one.names[0]

    def listed(kind: str, reported: list[Reported]) -> list[dict[str, object]]:
        fields = (kind, *Reported._fields[1:], "name")
        return [dict(zip(fields, (*one, names[one.id]), strict=True)) for one in reported]

    if as_json:
        of_clubs = {"clubs": listed("club", clubs)} if clubs else {}
        print(json.dumps({"reports": listed("player", players)} | of_clubs))
        return
    for one in (*players, *clubs):
        facts = f"{one.id}  {days.day_of(one.last_at)}  {count(one.reports, 'report'):10}"
        earlier = ", ".join(name for name in one.names if name != names[one.id])
        note = f" (reported as {earlier})" if earlier else ""
        print(printable(f"{facts}  {'club: ' if one in clubs else ''}{names[one.id]}{note}"))
    if not (players or clubs):
        print("No name has been reported.")


@on_the_store()
async def dismiss(services: Services, player: Player) -> None:
    """Drop the reports of a player's name. Renaming, banning and deleting do that too."""
    career = await find_player(services, player)
    await services[PlayerReports].dismiss(career.player)
    _tell(career, "is no longer reported")


@on_the_store()
async def dismiss_club(services: Services, club: Club) -> None:
    """Drop the reports of a club's name. Renaming and closing it do that too."""
    found = await find_club(services, club)
    await services[ClubReports].dismiss(found.id)
    print(printable(f"{found.name} ({found.id}) is no longer reported."))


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
    found = await find_club(services, club)
    await services[ClubStore].rename(found, name := check_name(name))
    await services[ClubReports].dismiss(found.id)
    print(printable(f"{found.name} ({found.id}) is now {name}."))


@on_the_store()
async def close_club(services: Services, club: Club) -> None:
    """Delete a club. Its members keep their results."""
    await actions.close_club(services, found := await find_club(services, club))
    print(printable(f"{found.name} ({found.id}) is closed."))


@on_the_store()
async def ban(services: Services, player: Player) -> None:
    """Disconnect a player, refuse them from now on, and take their name off everything."""
    await actions.set_banned(services, career := await find_player(services, player), True)
    _tell(career, "is banned")


@on_the_store()
async def unban(services: Services, player: Player) -> None:
    """Undo a ban, tables included."""
    await actions.set_banned(services, career := await find_player(services, player), False)
    _tell(career, "is let back in")


@on_the_store()
async def strike(
    services: Services,
    player: Player,
    day: Annotated[str, Option(help="YYYY-MM-DD, `today` or `yesterday`.")] = "today",
) -> None:
    """Take a daily attempt off its day's and its week's tables."""
    day = day_typed(day, (await services[DailyStore].now()).today)
    await actions.strike_attempt(services, career := await find_player(services, player), day)
    print(printable(f"Struck the attempt of {career.name} ({career.player}) on {day}."))


def _tell(career: Career, news: str) -> None:
    print(printable(f"{career.name} ({career.player}) {news}."))
