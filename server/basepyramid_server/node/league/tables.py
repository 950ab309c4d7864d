"""Answers requests for the leaderboards and the ladder.

`me` is the player who asks, and is empty for a stranger over HTTP.
"""

from collections.abc import Container, Mapping

from basepyramid_protocol import days, events, requests
from basepyramid_protocol.cards import CARDS
from basepyramid_server.node.league.clubs import charge_for_reading
from basepyramid_server.node.league.daily import DailyChallenge, day_asked
from basepyramid_server.node.league.locks import DealLocks
from basepyramid_server.node.net.rate_limits import AddressLimits
from basepyramid_server.store import keys
from basepyramid_server.store.leaderboards import Page, Row, rating_of, table_of
from basepyramid_server.store.store import Store


class Tables:
    def __init__(self, store: Store, daily: DailyChallenge, locks: DealLocks) -> None:
        self._store, self._daily, self._locks = store, daily, locks

    async def leaderboard(
        self, asked: requests.Leaderboard, me: str, address: AddressLimits
    ) -> events.Leaderboard:
        store, weekly = self._store, asked.period == "week"
        day = day_asked(asked.day, now := await store.daily.now())
        wanted = table_of(day, asked.period), asked.offset, asked.limit, me
        if asked.club is None:
            page = await store.leaderboards.page(*wanted)
        else:
            club = await store.clubs.as_member(asked.club, me)
            charge_for_reading([club], address)
            page = await store.leaderboards.page_among(club.members, *wanted)
        names = await store.players.names(_players(page))
        races = {} if weekly else await store.daily.ledger(day).races(_players(page))
        closed = not weekly and not await self._daily.is_open(day)
        locked = await self._locks.locked_runs(day, me, races) if races and not closed else set()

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
            percentile=100 * (page.total - page.mine.place + 1) // page.total
            if page.mine
            else None,
            seed=await store.daily.seed(day) if closed else None,
            beaten=page.beaten,
            today=now.today,
            next_at_ms=now.calendar.ends_at(now.today),
        )

    async def ladder(self, asked: requests.Ladder, me: str) -> events.Ladder:
        page = await self._store.leaderboards.page(keys.LADDER, asked.offset, asked.limit, me)
        names = await self._store.players.names(_players(page))

        def rung(row: Row) -> events.Rung:
            return events.Rung(row.place, row.player, names[row.player], *rating_of(row.sort_key))

        rungs, mine = list(map(rung, page.rows)), rung(page.mine) if page.mine else None
        return events.Ladder(page.total, asked.offset, rungs, mine, page.my_index)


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


def _players(page: Page) -> list[str]:
    return [row.player for row in (*page.rows, *page.around_me)]
