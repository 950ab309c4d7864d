"""The state of a tournament. These structures are stored: a new field needs a default."""

from typing import Literal, NamedTuple

from msgspec import Struct

from basepyramid_protocol.fields import Grade, Watching
from basepyramid_server.race.names.naming import Naming
from basepyramid_server.race.room import Attempt

MAX_ENTRANTS = 2000


class Terms(Struct, omit_defaults=True):
    """What the organiser chose. `create_tournament` checks and explains each field.

    A stored field is left out if it has its default, so no default here may ever change.
    """

    name: str
    rounds: int = 5
    pace: Literal["together", "own"] = "together"
    time_limit_s: int = 240
    countdown_s: int = 3
    break_s: int = 20
    open_s: int = 1800
    starts_at_ms: int | None = None  # of the first in its series
    variant: str = "base"
    grade: Grade | None = None
    lifelines: int = 0
    seeds: list[str] | None = None
    public: bool = False
    watching: Watching = "live"  # a new tournament has `progress`, unless it asks for this
    generated_names: bool = False
    rank_bots: bool = False
    club: str | None = None
    repeat: Literal["daily", "weekly"] | None = None
    time_zone: str = "UTC"
    local_start: str | None = None


class Tournament(Struct, omit_defaults=True):
    """All but its entrants, attempts and standings, which are stored apart so that it stays small.

    Times are Unix milliseconds.
    """

    code: str
    watch_code: str
    organiser: str | None  # None for the operator
    terms: Terms
    created_at: int
    starts_at: int | None
    seeds: list[str] = []  # by round, as far as they have been chosen
    stage: Literal["waiting", "running", "finished"] = "waiting"
    round: int = 0
    rounds_done: int = 0  # at `together` pace
    round_opened_at: int | None = None  # while a `together` round is on
    round_extra_ms: int = 0  # that outages have added to its limit
    is_round_cut: bool = False  # its organiser has ended it
    lost_ms: int | None = None  # the store's count of outage time, as far as it is made up for
    next_round_at: int | None = None  # during a break
    closes_at: int | None = None  # at `own` pace
    paused_at: int | None = None
    locked: bool = False
    is_ending: bool = False  # it finishes as soon as no heat is running
    finished_at: int | None = None
    is_filed: bool = False  # all that follows its finish has been done
    barred: list[str] = []
    hidden: list[str] = []  # those whose names the organiser has hidden
    name_key: str = ""  # for its generated names: see race/names/naming.py
    told: tuple[str, str] = ("", "")  # the ids of the items that its entrants were last given
    # The standings are worked out now and then, and not for every change.
    standings_version: int = 0
    tabled_changes: int = 0
    tabled_at: int = 0
    round_sizes: list[int] = []  # how many were ranked in each round that is in the standings
    # One that repeats makes the next when it finishes.
    planned_at: int = 0  # its start, before any organiser brought that forward
    next_codes: tuple[str, str] | None = None
    empty_in_a_row: int = 0
    previous: str | None = None  # the code of the one that made it

    @property
    def is_together(self) -> bool:
        return self.terms.pace == "together"

    @property
    def round_starts_at(self) -> int | None:
        if self.round_opened_at is None:
            return None
        return self.round_opened_at + self.terms.countdown_s * 1000

    @property
    def round_ends_at(self) -> int | None:
        starts_at = self.round_starts_at
        length_ms = self.terms.time_limit_s * 1000 + self.round_extra_ms
        return None if starts_at is None else starts_at + length_ms

    @property
    def is_stopping_heats(self) -> bool:
        return self.is_ending or self.is_round_cut

    @property
    def is_over(self) -> bool:
        """Whether it has finished, or is only waiting for its last heats to be scored."""
        return self.stage == "finished" or self.is_ending

    @property
    def naming(self) -> Naming:
        key = self.name_key if self.terms.generated_names else None
        return Naming(key, {*self.hidden, *self.barred})


class Heat(Attempt, frozen=True):
    """A room in which some entrants are playing a round."""

    round: int
    claimed_at: int


class RoundRun(NamedTuple):
    """One entrant's run in a round."""

    race: str
    left: int | None = None  # until its heat has been scored
    ms: int = 0
    unranked: str | None = None
