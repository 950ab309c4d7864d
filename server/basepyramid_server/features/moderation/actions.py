"""Carries out an operator's actions, for the page and the command line alike, and logs each.

It works on Redis directly, and the nodes follow.
"""

import re
from typing import Literal, TypeAlias

from basepyramid_protocol import Code, Refusal, codes, days, events, requests, t
from basepyramid_protocol.names import check_name
from basepyramid_server.features.accounts.credentials import CredentialStore
from basepyramid_server.features.accounts.operators import OperatorStore, check_is_no_operator
from basepyramid_server.features.accounts.player_data import days_played, delete_player
from basepyramid_server.features.careers.store import CareerStore
from basepyramid_server.features.careers.tables import CAREER_CHANGED
from basepyramid_server.features.clubs.handlers import MEMBERSHIP_CHANGED, close_club
from basepyramid_server.features.clubs.store import ClubStore, NoSuchClub
from basepyramid_server.features.daily.store import DailyStore
from basepyramid_server.features.inbox.store import Inbox
from basepyramid_server.features.moderation import reports
from basepyramid_server.features.moderation.server_log import ActionLog
from basepyramid_server.features.tournaments.rules import organising
from basepyramid_server.features.tournaments.store import TournamentSnapshot, TournamentStore
from basepyramid_server.features.tournaments.updates import TournamentUpdater
from basepyramid_server.race import timing
from basepyramid_server.rooms.store import RoomStore
from basepyramid_server.rooms.updates import MAX_ATTEMPTS, NoSuchRoom, RoomUpdater
from basepyramid_server.runtime.services import Services
from basepyramid_server.store import keys
from basepyramid_server.store.database import Unavailable

# No request can name the last two, so only the command line has them.
Action: TypeAlias = requests.AdminAction | Literal["grant", "revoke"]


async def act(
    services: Services, by: str, action: Action, target: str, value: str = ""
) -> events.AdminDone:
    """`by` is an operator's id, or else words for who is at the command line."""
    if action == "close":
        done = await _close_room(services, target)
    elif action == "end_tournament":
        done = await _end_tournament(services, target, value)
    elif action.endswith("_club"):
        done = await _act_on_club(services, action, target, value)
    else:
        done = await _find_player(services, target)
        if codes.is_id(by) and action in ("link", "ban", "delete"):
            await check_is_no_operator(services, done.target)
        done.link = await _act_on_player(services, action, done.target, value)
    # A room's or a tournament's code is its key, so it is never logged.
    await services[ActionLog].add(by, action, done.target if codes.is_id(done.target) else "")
    return done


async def schedule(
    services: Services, by: str, asked: requests.CreateTournament
) -> events.AdminDone:
    if asked.starts_at_ms is None or asked.club is not None:
        why = t("It has no organiser, so it needs a time to start at, and cannot be a club's.")
        raise Refusal(Code.BAD_MESSAGE, why)
    made = await services[TournamentUpdater].create(asked, None)
    await services[ActionLog].add(by, "schedule", "")
    return events.AdminDone(made.code)


async def _act_on_player(services: Services, action: Action, player: str, value: str) -> str | None:
    """Gives the sign-in code, if one was asked for."""
    match action:
        case "rename":
            await services.players.rename(player, check_name(value), by_operator=True)
        case "free_name":
            await services.players.set_field(player, "name_fixed", "")
        case "ban" | "unban":
            await services.players.ban(player, action == "ban")
            await CAREER_CHANGED.run(services, player, await days_played(services, player))
        case "delete":
            await delete_player(services, player)
        case "strike":
            await _strike(services, player, days.check_day(value))
        case "grant":
            await services[OperatorStore].set(player, True)
            # A code that was made on a page, perhaps by somebody else, must sign no operator in.
            await services[CredentialStore].end_links(player)
            await services[CredentialStore].end_recovery(player)
        case "revoke":
            await services[OperatorStore].set(player, False)
            await services[CredentialStore].end_links(player)
            await services[Inbox].remove([player], reports.TOPIC)
        case "link":
            return (await services[CredentialStore].issue_link(player))[0]
    if action in ("dismiss", "rename", "ban"):
        await reports.dismiss_reports(services, reports.PlayerReports, player)
    return None


async def _find_player(services: Services, typed: str) -> events.AdminDone:
    """Finds a player by their id, or by the start of it as the leaderboards show it."""
    start = start_of_id(typed)
    found = [start] if start else []
    if start and not codes.is_id(start):
        found = await services.players.everyone(start)
    if len(found) > 1:
        raise Refusal(Code.NO_SUCH_PLAYER, t("Several players have that id. Give more of it."))
    if not (name := found and await services.database.text("HGET", keys.player(found[0]), "name")):
        raise Refusal(Code.NO_SUCH_PLAYER, t("No player has that id. Find them by name."))
    return events.AdminDone(found[0], name)


async def _strike(services: Services, player: str, day: str) -> None:
    career = await services[CareerStore].load(player, [day])
    if not (career and day in career.attempts):
        why = t("That player has no finished attempt on {day}.", day=day)
        raise Refusal(Code.WRONG_STATE, why)
    await services[DailyStore].strike(player, career.attempts[day])
    await CAREER_CHANGED.run(services, player, [day])


async def _act_on_club(
    services: Services, action: Action, typed: str, name: str
) -> events.AdminDone:
    start = start_of_id(typed)
    found = await services[ClubStore].everything(start) if start else []
    if len(found) != 1:
        raise NoSuchClub(t("No club has that id, or several have."))
    [club] = found
    if action == "rename_club":
        await services[ClubStore].rename(club, check_name(name))
    await reports.dismiss_reports(services, reports.ClubReports, club.id)
    if action == "close_club":
        await close_club(services, club)
        for member in club.members:
            await MEMBERSHIP_CHANGED.run(services, club.id, member)
    return events.AdminDone(club.id, club.name)


def start_of_id(typed: str) -> str:
    """Gives the hex digits that were typed, or nothing if they cannot begin an id."""
    start = typed.strip().removeprefix("#").lower()
    return start if re.fullmatch("[0-9a-f]{4,16}", start) else ""


async def _close_room(services: Services, typed: str) -> events.AdminDone:
    """Deletes a room. A running race is finished first, so that its moves are kept."""
    for _ in range(MAX_ATTEMPTS):
        stored = await services[RoomStore].find(typed)
        if not (stored and stored.room):
            raise NoSuchRoom
        if stored.room.state == "racing":
            await services[RoomUpdater].change(stored.room.code, timing.cut_short)
        elif await services[RoomStore].delete(stored.room.code, stored):
            return events.AdminDone(stored.room.code)
    raise Unavailable


async def _end_tournament(services: Services, typed: str, name: str) -> events.AdminDone:
    def end(stored: TournamentSnapshot) -> None:
        tournament = stored.tournament
        organising.end(tournament, stored.now)
        tournament.terms.repeat = None
        tournament.terms.name = check_name(name or tournament.terms.name)

    code = (await services[TournamentStore].find(typed)).tournament.code
    await services[TournamentUpdater].change(code, end)
    return events.AdminDone(code)
