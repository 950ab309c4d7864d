"""Starts an attempt at the daily or practice on a day's deal, and chooses the runs that pace it."""

from basepyramid_protocol import Code, Refusal, requests, t
from basepyramid_server.features.careers.store import CareerStore
from basepyramid_server.features.careers.tables import TableStore
from basepyramid_server.features.clubs.handlers import charge_for_reading
from basepyramid_server.features.clubs.store import ClubStore
from basepyramid_server.features.daily.attempts import DailyAttempts
from basepyramid_server.features.daily.locks import access_to_day
from basepyramid_server.features.daily.store import DailyStore, table_of
from basepyramid_server.features.replays.handlers import CHOOSING_PACERS, race_ghost
from basepyramid_server.net.dispatch import Caller, handler
from basepyramid_server.race import kinds, seating
from basepyramid_server.race.new_rooms import KnownDeal
from basepyramid_server.race.room import Room
from basepyramid_server.rooms.membership import Membership

MOST_PACERS = 3
FROM_THE_MIDDLE = (0, -1, 1, -2)  # one more than is needed, as one may be the player's own


@handler("new_rooms", for_members=True)
async def daily(caller: Caller, asked: requests.Daily) -> None:
    caller[Membership].check_free(unless=kinds.DAILY)
    code = await caller.services[DailyAttempts].room_for(caller.player, make_up=asked.make_up)
    await caller[Membership].join(code, seating.sit_ready)


@handler("new_rooms")
async def practice(caller: Caller, asked: requests.Practice) -> None:
    daily = caller.services[DailyAttempts]
    day = await daily.day_asked(asked.day)
    (access := await access_to_day(caller.services, day, caller.player)).require("retry")
    seed = await daily.seed_to_practise(day)
    await caller[Membership].practise(KnownDeal(seed, day, access.rights))


@handler("new_rooms")
async def ghost(caller: Caller, asked: requests.Ghost) -> None:
    race = asked.race if asked.race is not None else await _attempt_meant(caller, asked)
    await race_ghost(caller, race, asked.player)


async def _attempt_meant(caller: Caller, asked: requests.Ghost) -> str:
    services = caller.services
    day = await services[DailyAttempts].day_asked(asked.day)
    (await access_to_day(services, day, caller.player)).require("retry")
    leaders = (await services[TableStore].page(table_of(day, "day"), 0, 1, "")).rows
    whose = [asked.player] if asked.player else [row.player for row in leaders]
    for race in (await services[DailyStore].ledger(day).races(whose)).values():
        return race
    raise Refusal(Code.NO_SUCH_PLAYER, t("There is no such run to race on {day}.", day=day))


@CHOOSING_PACERS.add
async def _runs_to_pace(caller: Caller, room: Room) -> dict[str, str]:
    """Chooses the best runs of those whom the player knows, and then the field's middle."""
    services, me, day = caller.services, caller.player, room.race.day
    if not (room.kind.is_daily_attempt and day and room.seat_of(me)):
        return {}
    tables, table = services[TableStore], table_of(day, "day")
    clubs = await services[ClubStore].of(me)
    charge_for_reading(clubs, caller.address)
    clubmates = (one for club in clubs for one in club.members)
    known = {*await services[CareerStore].rivals(me), *clubmates, me}
    best = await tables.page_among(list(known), table, 0, MOST_PACERS + 1, "")
    middle = (await tables.page(table, 0, 1, "")).total // 2
    indexes = [middle + step for step in FROM_THE_MIDDLE if middle + step >= 0]
    players = [*(row.player for row in best.rows), *await tables.players_at(table, indexes)]
    chosen = [player for player in dict.fromkeys(players) if player != me]
    return await services[DailyStore].ledger(day).races(chosen[:MOST_PACERS])
