"""Carries out an operator's commands. It works on Redis directly, and the nodes follow."""

import re

from basepyramid_protocol import codes
from basepyramid_protocol.errors import Code, Refusal, bad_input
from basepyramid_server.features.careers.rules.career import Career
from basepyramid_server.features.careers.store import CareerStore
from basepyramid_server.features.careers.tables import CAREER_CHANGED
from basepyramid_server.features.clubs.handlers import MEMBERSHIP_CHANGED
from basepyramid_server.features.clubs.store import Club, ClubStore, NoSuchClub
from basepyramid_server.features.daily.store import DailyStore
from basepyramid_server.features.moderation.reports import ClubReports, PlayerReports
from basepyramid_server.race import timing
from basepyramid_server.rooms.store import RoomStore
from basepyramid_server.rooms.updates import MAX_ATTEMPTS, NoSuchRoom, RoomUpdater
from basepyramid_server.runtime.services import Services
from basepyramid_server.store.database import Unavailable


async def close_room(services: Services, typed: str) -> None:
    """Deletes a room. A running race is finished first, so that its moves are kept."""
    for _ in range(MAX_ATTEMPTS):
        stored = await services[RoomStore].find(typed)
        if not (stored and stored.room):
            raise NoSuchRoom
        if stored.room.state == "racing":
            await services[RoomUpdater].change(stored.room.code, timing.cut_short)
        elif await services[RoomStore].delete(stored.room.code, stored):
            return
    raise Unavailable


async def search_players(services: Services, words: str) -> dict[str, str]:
    """Gives, by id, the names that hold these words, and those whose id starts with them."""
    everyone, wanted, found = await services.players.everyone(), words.strip().casefold(), {}
    for start in range(0, len(everyone), 1000):
        names = await services.players.names(everyone[start : start + 1000], even_banned=True)
        for player, name in names.items():
            if wanted in name.casefold() or player.startswith(wanted.removeprefix("#")):
                found[player] = name
    return found


async def find_player(services: Services, typed: str) -> Career:
    """Finds a player by their id, or by the start of it as the leaderboards show it."""
    start = typed.strip().removeprefix("#").lower()
    found = [start] if codes.is_id(start) else []
    if re.fullmatch("[0-9a-f]{4,15}", start):
        found = await services.players.everyone(start)
    if len(found) == 1 and (career := await services[CareerStore].load(found[0])):
        return career
    why = "Several players have that id." if found[1:] else "No player has that id."
    raise Refusal(Code.NO_SUCH_PLAYER, f"{why} `admin players NAME` finds ids.")


async def find_club(services: Services, typed: str) -> Club:
    """Finds a club by its id, or by the start of it."""
    start = typed.strip().removeprefix("#").lower()
    is_id = re.fullmatch("[0-9a-f]{4,16}", start)
    found = await services[ClubStore].everything(start) if is_id else []
    if len(found) != 1:
        why = "Several clubs have that id." if found else "No club has that id."
        raise NoSuchClub(f"{why} `admin clubs` lists them.")
    return found[0]


async def close_club(services: Services, club: Club) -> None:
    await services[ClubReports].dismiss(club.id)
    await services[ClubStore].close(club)
    for member in club.members:
        await MEMBERSHIP_CHANGED.run(services, club.id, member)


async def set_banned(services: Services, career: Career, banned: bool) -> None:
    await services.players.ban(career.player, banned)
    await services[PlayerReports].dismiss(career.player)
    await CAREER_CHANGED.run(services, career.player, list(career.attempts))


async def strike_attempt(services: Services, career: Career, day: str) -> None:
    if day not in career.attempts:
        raise bad_input(f"{career.name} has no finished attempt on {day}.")
    await services[DailyStore].strike(career.player, career.attempts[day])
    await CAREER_CHANGED.run(services, career.player, [day])
