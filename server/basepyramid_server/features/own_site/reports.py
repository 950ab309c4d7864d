"""Says what became of a race, a tournament or a day, for the site's back end and its webhook.

No report holds a card or a seed. These fields are public: add to them, and change none.
"""

from datetime import UTC, datetime
from typing import Annotated, TypeAlias, TypeVar

from msgspec import Struct
from msgspec.structs import asdict

from basepyramid_protocol import events, requests
from basepyramid_protocol.fields import doc
from basepyramid_server.features.careers.tables import TableStore
from basepyramid_server.features.daily.leaderboards import entry_of
from basepyramid_server.features.daily.store import DailyStore, table_of
from basepyramid_server.features.own_site.member_store import MemberStore
from basepyramid_server.features.tournaments.queries import TournamentQueries
from basepyramid_server.features.tournaments.store import TournamentStore
from basepyramid_server.race.record import Record
from basepyramid_server.rooms.renames import names_in
from basepyramid_server.runtime.services import Service

MOST_PLACES = 100

ExternalId: TypeAlias = Annotated[str | None, doc("The site's own id. Null for a guest or a bot.")]
Link: TypeAlias = Annotated[str | None, doc("Its page. Null without `--public-url`.")]


class RaceLine(events.Standing, kw_only=True):
    external_id: ExternalId


class TournamentLine(events.Placing, kw_only=True):
    external_id: ExternalId


class DayLine(events.Entry, kw_only=True):
    external_id: ExternalId


class RaceReport(Struct):
    race: str
    kind: events.Kind
    variant: str
    grade: str | None
    day: Annotated[str | None, doc("Set if the deal is a daily challenge's.")]
    started_at_ms: int
    standings: list[RaceLine]
    url: Link
    custom: Annotated[bool, doc("The deal was chosen, so a player may have known it.")] = False


class TournamentReport(Struct):
    tournament: str
    name: str
    stage: Annotated[str, doc("`waiting`, `running` or `finished`.")]
    round: Annotated[int, doc("The latest to begin.")]
    rounds: int
    total: Annotated[int, doc("The lines of its standings, of which these are one page.")]
    standings: list[TournamentLine]
    url: Link


class DayReport(Struct):
    day: str
    total: Annotated[int, doc("The lines of its leaderboard, of which these are the first.")]
    standings: list[DayLine]
    url: Link


Report: TypeAlias = RaceReport | TournamentReport | DayReport
Line = TypeVar("Line", RaceLine, TournamentLine, DayLine)
Plain: TypeAlias = list[events.Standing] | list[events.Placing] | list[events.Entry]


class Reports(Service):
    async def race(self, record: Record) -> RaceReport:
        names = await names_in(self._services, [record])
        lines = await self._lines(RaceLine, record.standings(names))
        # A daily's replay is locked to all who have yet to play, so they are sent to do that.
        day = record.attempt_day
        link = self._link(f"daily/{day}" if day else f"replay/{record.race}")
        facts = record.kind, record.variant, record.grade, record.day, record.started_at
        return RaceReport(record.race, *facts, lines, link, record.custom)

    async def tournament(self, typed: str, offset: int = 0) -> TournamentReport:
        tournament = (await self._services[TournamentStore].find(typed)).tournament
        asked = requests.Standings(tournament.code, offset, MOST_PLACES)
        page = await self._services[TournamentQueries].standings(asked, "", with_own_ids=True)
        terms = tournament.terms
        lines = await self._lines(TournamentLine, page.entries)
        facts = terms.name, tournament.stage, tournament.round, terms.rounds, page.total
        link = self._link(f"t/{tournament.watch_code}")
        return TournamentReport(tournament.code, *facts, lines, link)

    async def day(self, day: str) -> DayReport:
        page = await self._services[TableStore].page(table_of(day, "day"), 0, MOST_PLACES, "")
        players = [row.player for row in page.rows]
        names = await self._services.players.names(players)
        races = await self._services[DailyStore].ledger(day).races(players)
        lines = await self._lines(DayLine, [entry_of(row, names, races) for row in page.rows])
        return DayReport(day, page.total, lines, self._link(f"leaderboard?day={day}"))

    async def _lines(self, kind: type[Line], plain: Plain) -> list[Line]:
        known = await self._services[MemberStore].external_ids(line.player for line in plain)
        return [kind(**asdict(line), external_id=known.get(line.player)) for line in plain]

    def _link(self, path: str) -> str | None:
        return f"{root}/{path}" if (root := self._services.site.public_url) else None


class RaceFinished(Struct, tag="race.finished"):
    """A race between people, or an attempt at the daily challenge, has finished."""

    timestamp: datetime
    data: RaceReport


class TournamentFinished(Struct, tag="tournament.finished"):
    """A tournament has finished."""

    timestamp: datetime
    data: TournamentReport


class DayClosed(Struct, tag="day.closed"):
    """The last attempt at a day's challenge has ended."""

    timestamp: datetime
    data: DayReport


Payload: TypeAlias = RaceFinished | TournamentFinished | DayClosed


def payload_of(report: Report, at_ms: int) -> Payload:
    at = datetime.fromtimestamp(at_ms // 1000, UTC)
    if isinstance(report, RaceReport):
        return RaceFinished(at, report)
    if isinstance(report, TournamentReport):
        return TournamentFinished(at, report)
    return DayClosed(at, report)
