"""What a player's races add up to."""

from dataclasses import dataclass

from msgspec import Struct, convert
from msgspec.structs import asdict

from basepyramid_protocol import events
from basepyramid_protocol.fields import Status, fields_for
from basepyramid_server.features.careers.rules.progress import is_unaided
from basepyramid_server.race.names.reserved_names import BANNED
from basepyramid_server.race.rating import Rating
from basepyramid_server.race.record import Finisher, Record, Unfair

RECENT_RACES = 20
BEST_TIMES = 3


class Outcome(Struct, array_like=True):
    """One player's part in one race. Stored: a new field goes last, with a default."""

    race: str
    kind: str
    started_at: int
    day: str | None
    players: int
    place: int
    status: Status
    left: int
    ms: int
    rating_change: int | None
    unranked: Unfair | None
    private: bool
    shard: int | None = None  # that holds its record. Never shown: it hints at the room's code.
    is_anonymous: bool = False  # it was run under generated names, so only its player is shown it
    shown_at: int = 0  # as in its record. Until then, only its player is shown it.

    @classmethod
    def of(cls, record: Record, one: Finisher) -> "Outcome":
        return cls(
            **fields_for(cls, record),
            **fields_for(cls, one),
            players=len(record.finishers),
            rating_change=one.rating_change,
            unranked=record.unranked(one),
            private=not (record.public or record.attempt_day),
            is_anonymous=record.name_key is not None,
        )

    def as_day(self) -> events.DayRecord:
        return events.DayRecord(str(self.day), self.left, self.ms, self.unranked == "made_up")

    def shown(self, *, to_owner: bool) -> events.Outcome:
        """Makes the message. Only its owner gets a private race's id, which opens the replay."""
        fields = asdict(self) | {"started_at_ms": self.started_at}
        if self.private and not to_owner:
            fields["race"] = None
        return convert(fields, events.Outcome)


@dataclass
class Career:
    player: str
    name: str
    rating: Rating
    tallies: dict[str, int]  # races, clears, wins, losses, ties
    recent: list[Outcome]
    best: list[Outcome]
    attempts: dict[str, Outcome]  # at the daily challenge, on the days that were asked for
    banned: bool

    def keep_what_others_see(self, now: int) -> bool:
        """Drops each outcome that would say who was behind an alias, or spoil a delayed race.

        Gives whether a delayed race has yet to be shown.
        """
        unshown = [one for one in self.recent if one.shown_at > now and not one.is_anonymous]
        self.tallies["races"] -= len(unshown)
        self.tallies["clears"] -= sum(one.status == "cleared" for one in unshown)

        def is_public(outcome: Outcome) -> bool:
            return not outcome.is_anonymous and outcome.shown_at <= now

        self.recent = list(filter(is_public, self.recent))
        self.best = list(filter(is_public, self.best))
        return bool(unshown)

    def profile(self, *, to_owner: bool) -> events.Profile:
        return events.Profile(
            player=self.player,
            name=BANNED if self.banned else self.name,
            rating=self.rating.points,
            provisional=self.rating.provisional,
            streak=0,
            best_streak=0,
            best=[outcome.shown(to_owner=to_owner) for outcome in self.best],
            recent=[outcome.shown(to_owner=to_owner) for outcome in self.recent],
            wins=self.tallies["wins"],
            losses=self.tallies["losses"],
            ties=self.tallies["ties"],
            races=self.tallies["races"],
            clears=self.tallies["clears"],
        )


def tallies_of(record: Record, one: Finisher) -> list[str]:
    """Gives the counts that this race adds one to. Any would give an alias away."""
    if record.name_key is not None:
        return []
    tallies = ["races", "clears"] if one.status == "cleared" else ["races"]
    if one.ratings:
        shared = sum(other.place == 1 for other in record.finishers) > 1
        tallies.append("losses" if one.place > 1 else "ties" if shared else "wins")
    return tallies


def sets_a_time(record: Record, one: Finisher) -> bool:
    return one.status == "cleared" and is_unaided(record, one) and record.name_key is None
