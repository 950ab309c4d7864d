"""Rates quick matches, and keeps the ladder: a table of everyone who has a rating."""

from collections.abc import Sequence

from basepyramid_protocol import events, requests, t
from basepyramid_server.features.careers import tables
from basepyramid_server.features.careers.rules.career import Career
from basepyramid_server.features.careers.store import CareerStore
from basepyramid_server.features.careers.tables import Row, SortKey, TableStore
from basepyramid_server.features.challenges.store import ChallengeStore, matches_key
from basepyramid_server.features.quick.store import LADDER
from basepyramid_server.net.dispatch import Requester, handler
from basepyramid_server.net.routes import route
from basepyramid_server.race.room import Room
from basepyramid_server.rooms.counting import COUNTED, Uncounted, count_race
from basepyramid_server.rooms.updates import FINISHING_RATED_RACE
from basepyramid_server.runtime.player_parts import DELETING, STAKES, Stake
from basepyramid_server.runtime.services import Services
from basepyramid_server.store import keys

_TOP_RATING = 1_000_000  # a sort key is lowest first, so it holds how far below this a rating is


@handler("lookups", after_last_race=True)
@route("GET", "ladder")
async def ladder(caller: Requester, asked: requests.Ladder) -> events.Ladder:
    """A page of the ratings."""
    page = await caller.services[TableStore].page(LADDER, asked.offset, asked.limit, caller.player)
    names = await caller.services.players.names(page.players)

    def rung(row: Row) -> events.Rung:
        return events.Rung(row.place, row.player, names[row.player], *rating_of(row.sort_key))

    rungs, mine = list(map(rung, page.rows)), rung(page.mine) if page.mine else None
    return events.Ladder(page.total, asked.offset, rungs, mine, page.my_index)


def rating_of(sort_key: SortKey) -> tuple[int, bool]:
    """Gives the points in a sort key on the ladder, and whether they are provisional."""
    return _TOP_RATING - sort_key[1], bool(sort_key[0])


@FINISHING_RATED_RACE.add
async def _refresh_ratings(services: Services, room: Room) -> None:
    """Puts each player's present rating in their seat.

    A player can begin one match while another still runs, so the rating that they sat down with may
    be out of date. Any race of theirs that finished just before is counted first.
    """
    careers, this = services[CareerStore], (keys.shard_of(room.code), room.race.id)
    for seat in room.seats:
        if (earlier := await careers.swap_last_rated(seat.player, *this)) and earlier != this:
            await count_race(services, *earlier)
        seat.rating = await careers.rating(seat.player) or seat.rating


@COUNTED.add
async def _count(services: Services, race: Uncounted) -> None:
    for one in race.record.people:
        if one.ratings:
            await _update(services, one.player, ())


@tables.CAREER_CHANGED.add
async def _update(services: Services, player: str, played_on: Sequence[str]) -> None:
    def sort_keys(career: Career | None) -> dict[str, SortKey | None]:
        if not (career and career.rating.races):
            return {LADDER: None}
        return {LADDER: (int(career.rating.provisional), _TOP_RATING - career.rating.points)}

    await tables.copy_to_tables(services, player, (), sort_keys)


@DELETING.add
async def _remove(services: Services, player: str) -> None:
    await services[TableStore].write(player, {LADDER: None})


@STAKES.add
async def _stakes(services: Services, player: str) -> list[Stake]:
    count = len(await services[ChallengeStore].codes_of(player, matches_key))
    return [Stake(50, t("{count} rated run", "{count} rated runs", count=count))] if count else []
