"""The state of a challenge. These structures are stored: a new field needs a default.

A match played apart is a challenge that is `rated`. It has room for two, and its code is never
handed out: the server chooses who takes it.
"""

from collections.abc import Mapping
from typing import NamedTuple

from msgspec import Struct, convert
from msgspec.structs import replace

from basepyramid_protocol.cards import Card, Move
from basepyramid_protocol.days import DAY_MS
from basepyramid_protocol.fields import Grade, Status
from basepyramid_protocol.variants import BASE
from basepyramid_server.features.careers.rules.rivals import Duel
from basepyramid_server.race.names.naming import Naming
from basepyramid_server.race.record import Finisher, Record

OPEN_MS, WAITING_MS = 7 * DAY_MS, 3 * DAY_MS  # a challenge, and a rated run
MAX_RUNS = 200


class SharedDeal(Struct, omit_defaults=True):
    """A deal, with the options that everyone plays it under."""

    seed: str | None
    time_limit_s: int = 600
    variant: str = BASE.name
    grade: Grade | None = None
    custom: bool = False
    deck: tuple[Card, ...] | None = None
    head_start: tuple[Move, ...] = ()
    lifelines: int = 0
    was_played: bool = False  # before it became a challenge's, so anyone may have studied it

    @classmethod
    def of(cls, record: Record) -> "SharedDeal":
        return replace(convert(record, cls, from_attributes=True), was_played=True)


class Challenge(Struct, omit_defaults=True):
    code: str
    sender: str
    closes_at: int
    deal: SharedDeal
    to: str | None = None  # the player that it was sent back to
    rated: bool = False
    name_key: str | None = None  # if it has generated names, as the room that it came from did

    @property
    def most_runs(self) -> int:
        return 2 if self.rated else MAX_RUNS


class Entry(Struct, omit_defaults=True):
    """One run in a challenge's table."""

    player: str
    race: str
    status: Status
    left: int
    ms: int
    turn: int = 0  # counts the runs that came later; 0 in the race that it was made from
    house_name: str | None = None
    hidden: bool = False
    bot: bool = False
    forfeit: bool = False
    shard: int = 0  # of its race, if that is left uncounted while it waits
    unrated: bool = False  # the first run of a match, which is not fit to be offered
    rating_changes: dict[str, int] = {}  # of both players, on the run that decided a match

    @classmethod
    def of(cls, record: Record, one: Finisher) -> "Entry":
        return cls(
            *(one.player, record.race, one.status, one.left, one.ms),
            house_name=one.house_name,
            hidden=one.hidden,
            bot=one.unfair == "bot",
            forfeit=one.forfeit is not None,
        )

    @property
    def mark(self) -> tuple[bool, int, int]:
        """What it is ranked by, as in a race."""
        return self.forfeit, self.left, self.ms


class Table(NamedTuple):
    """A challenge with all that has happened in it."""

    challenge: Challenge
    entries: Mapping[str, Entry]  # by player
    sent_back: Mapping[str, str]  # the code of each player's reply
    passed_on_by: frozenset[str] = frozenset()  # who are told of new runs, as its sender is
    hidden: frozenset[str] = frozenset()  # whose names have been hidden since it was made

    @property
    def naming(self) -> Naming:
        """Its sender chose to send it under their own name, unless nobody has theirs."""
        hidden = self.hidden | {one.player for one in self.entries.values() if one.hidden}
        return Naming(self.challenge.name_key, hidden - {self.challenge.sender})

    @property
    def is_decided(self) -> bool:
        return self.challenge.rated and any(one != self.challenge.sender for one in self.entries)

    def is_waiting(self, now: int) -> bool:
        """Says whether this is a match whose first run can still find a rival."""
        first = self.entries.get(self.challenge.sender)
        is_open = self.challenge.rated and now < self.challenge.closes_at and not self.is_decided
        return is_open and first is not None and not first.unrated

    def ranked(self) -> list[tuple[int, Entry]]:
        ordered = sorted(self.entries.values(), key=lambda one: (one.mark, one.turn, one.player))
        places: dict[tuple[bool, int, int], int] = {}
        return [(places.setdefault(one.mark, n), one) for n, one in enumerate(ordered, start=1)]

    def duel(self, player: str, rival: str) -> Duel:
        own, other = self.entries[player].mark, self.entries[rival].mark
        return "won" if own < other else "lost" if own > other else "tied"

    def duels_settled_by(self, player: str) -> dict[str, Duel]:
        """Gives how a run did against those that it completes a pair with.

        A pair is the sender and one taker. The sender usually runs first, but need not.
        """
        sender, own = self.challenge.sender, self.entries[player]
        return {
            rival.player: self.duel(player, rival.player)
            for rival in self.entries.values()
            if rival.turn < own.turn and sender in (player, rival.player)
        }

    def latest_rival_of(self, player: str) -> str | None:
        """Gives the person whom a player would answer: the sender, or else the latest to run."""
        others = [one for one in self.entries.values() if one.player != player]
        people = [one for one in others if one.house_name is None]
        latest = max(
            people, key=lambda one: (one.player == self.challenge.sender, one.turn), default=None
        )
        return latest.player if latest else None
