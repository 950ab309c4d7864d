"""Says what became of a race, a tournament or a day, for the site's back end and its webhook.

No report holds a card or a seed. These fields are public: add to them, and change none.
"""

from typing import Annotated, TypeAlias, TypeVar

from msgspec import Struct
from msgspec.structs import asdict

from basepyramid_protocol import events, requests
from basepyramid_protocol.fields import doc
from basepyramid_server.node.league.race_names import names_in
from basepyramid_server.node.league.tables import entry_of
from basepyramid_server.node.tournaments.queries import TournamentQueries
from basepyramid_server.race.record import Record
from basepyramid_server.store.leaderboards import table_of
from basepyramid_server.store.store import Store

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


class Reports:
    def __init__(self, store: Store, tournaments: TournamentQueries, root: str | None) -> None:
        self._store, self._tournaments, self._root = store, tournaments, root

    async def race(self, record: Record) -> RaceReport:
        names = await names_in(self._store, [record])
        lines = await self._lines(RaceLine, record.standings(names))
        # A daily's replay is locked to all who have yet to play, so they are sent to do that.
        day = record.attempt_day
        link = self._link(f"daily/{day}" if day else f"replay/{record.race}")
        facts = record.kind, record.variant, record.grade, record.day, record.started_at
        return RaceReport(record.race, *facts, lines, link, record.custom)

    async def tournament(self, typed: str, offset: int = 0) -> TournamentReport:
        tournament = (await self._store.tournaments.find(typed)).tournament
        asked = requests.Standings(tournament.code, offset, MOST_PLACES)
        page = await self._tournaments.standings(asked, "", with_own_ids=True)
        terms = tournament.terms
        lines = await self._lines(TournamentLine, page.entries)
        facts = terms.name, tournament.stage, tournament.round, terms.rounds, page.total
        link = self._link(f"t/{tournament.watch_code}")
        return TournamentReport(tournament.code, *facts, lines, link)

    async def day(self, day: str) -> DayReport:
        page = await self._store.leaderboards.page(table_of(day, "day"), 0, MOST_PLACES, "")
        players = [row.player for row in page.rows]
        names = await self._store.players.names(players)
        races = await self._store.daily.ledger(day).races(players)
        lines = await self._lines(DayLine, [entry_of(row, names, races) for row in page.rows])
        return DayReport(day, page.total, lines, self._link(f"leaderboard?day={day}"))

    async def _lines(self, kind: type[Line], plain: Plain) -> list[Line]:
        known = await self._store.members.external_ids(line.player for line in plain)
        return [kind(**asdict(line), external_id=known.get(line.player)) for line in plain]

    def _link(self, path: str) -> str | None:
        return f"{self._root}/{path}" if self._root else None
