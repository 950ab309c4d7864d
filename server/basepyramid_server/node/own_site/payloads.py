"""The bodies of a `json` webhook, as Standard Webhooks shapes them. They are public."""

from datetime import UTC, datetime
from typing import TypeAlias

from msgspec import Struct

from basepyramid_server.node.own_site.reports import (
    DayReport,
    RaceReport,
    Report,
    TournamentReport,
)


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
