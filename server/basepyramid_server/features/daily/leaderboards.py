"""Keeps each day's and each week's leaderboard, and answers requests for them."""

from collections.abc import Container, Mapping, Sequence
from functools import partial

from basepyramid_protocol import days, events, requests
from basepyramid_protocol.cards import CARDS
from basepyramid_server.features.careers import tables
from basepyramid_server.features.careers.rules.career import Career
from basepyramid_server.features.careers.store import CareerStore
from basepyramid_server.features.careers.tables import Row, SortKey, TableStore
from basepyramid_server.features.clubs.handlers import charge_for_reading
from basepyramid_server.features.clubs.store import ClubStore
from basepyramid_server.features.daily.attempts import DailyAttempts, day_asked
from basepyramid_server.features.daily.locks import locked_runs
from basepyramid_server.features.daily.rules import day_score, week_score
from basepyramid_server.features.daily.store import DailyStore, table_of
from basepyramid_server.net.dispatch import Requester, handler
from basepyramid_server.net.routes import route
from basepyramid_server.rooms.counting import COUNTED, Uncounted
from basepyramid_server.runtime.player_parts import DELETING
from basepyramid_server.runtime.services import Services


@handler("lookups", after_last_race=True)
@route("GET", "leaderboard")
async def leaderboard(caller: Requester, asked: requests.Leaderboard) -> events.Leaderboard:
    """A page of a day's or a week's table."""
    services, me, weekly = caller.services, caller.player, asked.period == "week"
    day = day_asked(asked.day, now := await services[DailyStore].now())
    wanted = table_of(day, asked.period), asked.offset, asked.limit, me
    if asked.club is None:
        page = await services[TableStore].page(*wanted)
    else:
        club = await services[ClubStore].as_member(asked.club, me)
        charge_for_reading([club], caller.address)
        page = await services[TableStore].page_among(club.members, *wanted)
    names = await services.players.names(page.players)
    races = {} if weekly else await services[DailyStore].ledger(day).races(page.players)
    closed = not weekly and not await services[DailyAttempts].is_open(day)
    locked = await locked_runs(services, day, me, {} if closed else races)

    def entry(row: Row) -> events.Entry:
        return entry_of(row, names, races, 7 if weekly else 1, locked)

    return events.Leaderboard(
        day=days.week_of(day)[0] if weekly else day,
        period=asked.period,
        club=asked.club,
        total=page.total,
        offset=asked.offset,
        entries=list(map(entry, page.rows)),
        me=entry(page.mine) if page.mine else None,
        neighbours=list(map(entry, page.around_me)),
        my_offset=page.my_index,
        percentile=100 * (page.total - page.mine.place + 1) // page.total if page.mine else None,
        seed=await services[DailyStore].seed(day) if closed else None,
        beaten=page.beaten,
        today=now.today,
        next_at_ms=now.calendar.ends_at(now.today),
    )


def entry_of(
    row: Row,
    names: Mapping[str, str],
    races: Mapping[str, str],
    deals: int = 1,
    locked: Container[str] = (),
) -> events.Entry:
    (left, ms), player = row.sort_key, row.player
    discarded = len(CARDS) * deals - left
    run = races.get(player), player in locked
    return events.Entry(row.place, player, names[player], left, ms, discarded, *run)


@COUNTED.add
async def _count_attempt(services: Services, race: Uncounted) -> None:
    for one in race.record.people if (day := race.record.attempt_day) else ():
        exists = await _copy_days(services, one.player, [str(day)])
        ledger = services[DailyStore].ledger(str(day), make_up=one.unfair == "made_up")
        await ledger.end(one.player, race.record.race, played=exists)


@tables.CAREER_CHANGED.add
async def _update(services: Services, player: str, played_on: Sequence[str]) -> None:
    if not await _copy_days(services, player, played_on):
        await services[DailyStore].erase(player, played_on)


@DELETING.add
async def _remove(services: Services, player: str) -> None:
    if career := await services[CareerStore].load(player):
        await services[TableStore].write(player, _sort_keys(list(career.attempts), None))


async def _copy_days(services: Services, player: str, played_on: Sequence[str]) -> bool:
    weeks = list({other for day in played_on for other in days.week_of(day)})
    return await tables.copy_to_tables(services, player, weeks, partial(_sort_keys, played_on))


def _sort_keys(played_on: Sequence[str], career: Career | None) -> dict[str, SortKey | None]:
    sort_keys = {}
    for day in played_on:
        sort_keys[table_of(day, "day")] = day_score(career, day) if career else None
        sort_keys[table_of(day, "week")] = week_score(career, day) if career else None
    return sort_keys
