"""The daily challenge and its leaderboards."""

from typing import Annotated, TypeAlias

from basepyramid_protocol.days import check_day
from basepyramid_protocol.errors import bad_input
from basepyramid_protocol.fields import Period, Request, doc
from basepyramid_protocol.requests.shared import Limit, Offset, Short
from basepyramid_protocol.sentences import t

OptionalDay: TypeAlias = Annotated[
    Short | None, doc("`YYYY-MM-DD`, in the server's time zone. Nil is today.")
]


class Daily(Request, tag="daily"):
    """Starts today's one ranked attempt, or resumes an attempt that is running. Send it only when
    the player has asked to start. Answer: `room`, as for `join`."""

    make_up: Annotated[
        bool, doc("Play yesterday's deal instead, if you missed it: for your streak, and no table.")
    ] = False


class OfDay(Request):
    day: OptionalDay = None

    def __post_init__(self) -> None:
        if self.day is not None:
            check_day(self.day)


class Day(OfDay, tag="day"):
    """Asks how you stand in a day's challenge, and starts nothing. Answer: `day`."""


class Recap(OfDay, tag="recap"):
    """Asks how a day went for you, the field and your clubs. Answer: `recap`."""

    club: Annotated[Short | None, doc("Of your clubs, only this one.")] = None


class Trap(OfDay, tag="trap"):
    """Asks which move lost a day's deal for the most players. It is `locked` while the deal still
    counts. Like `review`, it holds nothing up. Answer: `trap`."""


class Practice(OfDay, tag="practice"):
    """Starts an unranked run of a day's deal: any of the last 366 has one. Answer: `room`."""


class Ghost(OfDay, tag="ghost"):
    """Starts an unranked race against a recorded run, from a `day` or a `race`. Answer: `room`."""

    race: Short | None = None
    player: Annotated[Short | None, doc("Whose run. Nil is the leader's.")] = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.day is not None and self.race is not None:
            raise bad_input(t("Give a day or a race, not both."))


class Leaderboard(OfDay, tag="leaderboard"):
    """Asks for a page of the daily challenge's results. Answer: `leaderboard`."""

    offset: Offset = 0
    limit: Limit = 50
    period: Annotated[Period, doc("`week` is the Monday to Sunday that holds `day`.")] = "day"
    club: Annotated[Short | None, doc("Only the members of this club of yours.")] = None
