"""The order in which public races and tournaments finished."""

from contextlib import suppress
from itertools import takewhile

from basepyramid_protocol import events, requests
from basepyramid_server.features.tournaments.queries import TournamentQueries
from basepyramid_server.features.tournaments.rules.state import Tournament
from basepyramid_server.features.tournaments.store import NoSuchTournament, TournamentStore
from basepyramid_server.features.tournaments.updates import TOURNAMENT_FINISHED
from basepyramid_server.net.dispatch import Requester, handler
from basepyramid_server.net.routes import route
from basepyramid_server.race.record import Record
from basepyramid_server.rooms.counting import COUNTED, Uncounted
from basepyramid_server.rooms.renames import names_in
from basepyramid_server.runtime.services import Services
from basepyramid_server.store.encoding import Unreadable

MAX_ITEMS, MAX_FEATURED, LOGGED_PLACES = 10_000, 20, 10


FEATURED = "bp:featured"  # sorted set: the latest public races, by when they began


RESULT_LOG = ["bp:{feed}", "bp:{feed}:count"]  # a sorted set by cursor, and the last cursor


@COUNTED.add
async def _log_race(services: Services, race: Uncounted) -> None:
    if (record := race.record).public:
        if any(one.ms for one in record.finishers):
            adding = "ZADD", FEATURED, record.started_at, record.race
            trimming = "ZREMRANGEBYRANK", FEATURED, 0, -MAX_FEATURED - 1
            await services.database.call_all([adding, trimming])
        name = f"{race.shard} {record.race}"
        await services.database.run("log_result", RESULT_LOG, name, MAX_ITEMS)


@TOURNAMENT_FINISHED.add
async def _log_tournament(services: Services, tournament: Tournament) -> None:
    if tournament.terms.public and tournament.round:
        await services.database.run("log_result", RESULT_LOG, tournament.code, MAX_ITEMS)


async def _read(services: Services, asked: requests.Feed) -> list[tuple[int, Record | str | None]]:
    """Gives each cursor with its race (None if expired), or its tournament's code."""
    later = f"({asked.after}", "+inf", "BYSCORE", "LIMIT", 0, asked.limit
    span = (-asked.limit, -1) if asked.after is None else later
    cursors = await services.database.fields("ZRANGE", RESULT_LOG[0], *span, "WITHSCORES")
    names = [name.split() for name in cursors]
    races = await services.races.records((int(name[0]), name[1]) for name in names if name[1:])
    results = [races.get(name[1]) if name[1:] else name[0] for name in names]
    return list(zip((int(float(cursor)) for cursor in cursors.values()), results, strict=True))


@handler("lookups", "replays", after_last_race=True)
@route("GET", "feed", "replays")
async def feed(caller: Requester, asked: requests.Feed) -> events.Feed:
    """The results of public races and tournaments, in the order that they finished."""
    services = caller.services
    found, items = await _read(services, asked), []
    now = services.database.now()
    # A delayed race holds back those after it, or a reader's cursor would pass it.
    found = list(takewhile(lambda one: _shown_at(one[1]) <= now, found))
    names = await names_in(services, [one for _, one in found if isinstance(one, Record)])
    for cursor, result in found:
        if isinstance(result, Record):
            facts = result.race, result.variant, result.started_at, len(result.finishers)
            item = events.FeedItem(cursor, "race", *facts, None, result.standings(names), [])
            items.append(result.naming.for_reader(item, ""))
        elif result:
            with suppress(NoSuchTournament, Unreadable):
                items.append(await _logged_tournament(services, cursor, result))
    return events.Feed(items, found[-1][0] if found else asked.after or 0)


async def _logged_tournament(services: Services, cursor: int, code: str) -> events.FeedItem:
    stored = await services[TournamentStore].load(code, "", range(LOGGED_PLACES))
    terms = stored.tournament.terms
    entries = (await services[TournamentQueries].shown(stored, code, 0)).entries
    facts = terms.variant, stored.tournament.starts_at or 0, stored.total, terms.name
    item = events.FeedItem(cursor, "tournament", code, *facts, [], entries)
    return stored.tournament.naming.for_reader(item, "")


def _shown_at(result: Record | str | None) -> int:
    return result.shown_at if isinstance(result, Record) else 0
