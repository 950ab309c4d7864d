"""The state of a challenge. These structures are stored: a new field needs a default.

A match played apart is a challenge that is `rated`. It has room for two, and its code is never
handed out: the server chooses who takes it.
"""

from collections.abc import Mapping
from typing import NamedTuple

from msgspec import Struct, convert
from msgspec.structs import replace

from basepyramid_protocol import Card, Move
from basepyramid_protocol.days import DAY_MS
from basepyramid_protocol.fields import Grade, Status, fields_for
from basepyramid_protocol.variants import BASE
from basepyramid_server.features.careers.rules.rivals import Duel
from basepyramid_server.race.names.naming import Naming
from basepyramid_server.race.record import Finisher, Record

OPEN_MS, WAITING_MS = 7 * DAY_MS, 3 * DAY_MS  # a challenge, and a rated run
MAX_RUNS = 200
UNPLAYED_MS = 2 * 3_600_000  # after which a challenge that has no run was abandoned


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
    to: str | None = None  # the one player that it was sent to
    rated: bool = False
    name_key: str | None = None  # if it has generated names, as the room that it came from did
    room: str | None = None  # the code of the room whose people it is for
    answers: str | None = None  # the code of the challenge that it was sent back from
    inviter: str | None = None  # its room's maker, if it was their friend who played first

    @property
    def waits_for(self) -> str | None:
        return self.to or self.inviter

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
        bot, forfeit = one.unfair == "bot", one.forfeit is not None
        return cls(race=record.race, bot=bot, forfeit=forfeit, **fields_for(cls, one, "forfeit"))

    @property
    def mark(self) -> tuple[bool, int, int]:
        """What it is ranked by, as in a race."""
        return self.forfeit, self.left, self.ms


class Table(NamedTuple):
    """A challenge with all that has happened in it."""

    challenge: Challenge
    entries: Mapping[str, Entry]  # by player
    sent_back: Mapping[str, str]  # the code of each player's reply, once they have run it
    # Anyone in the table can send it on, with a code of their own. Whoever comes by that code plays
    # against them.
    links: Mapping[str, str] = {}  # each such sender's code
    came_from: Mapping[str, str] = {}  # the sender of each player who came by one
    hidden: frozenset[str] = frozenset()  # whose names have been hidden since it was made
    is_declined: bool = False
    is_shut: bool = False  # it was full, and has since been played unranked
    opened_from: str | None = None  # the sender whose code it was found by, if not its first

    @property
    def sender(self) -> str:
        return self.opened_from or self.challenge.sender

    def sender_of(self, player: str) -> str:
        sender = self.came_from.get(player, "")
        return sender if sender in self.links else self.challenge.sender

    def link_of(self, sender: str) -> str:
        return self.links.get(sender, self.challenge.code)

    def as_seen_by(self, player: str) -> "Table":
        """Once they have begun, it is from whoever sent it to them, or by their own code theirs."""
        has_begun = player in self.entries or player in self.came_from
        if has_begun and self.opened_from != player:
            return self._replace(opened_from=self.sender_of(player))
        return self

    @property
    def naming(self) -> Naming:
        """Its sender chose to send it under their own name, unless nobody has theirs."""
        hidden = self.hidden | {one.player for one in self.entries.values() if one.hidden}
        return Naming(self.challenge.name_key, hidden - {self.sender})

    def wants_runs(self, now: int) -> bool:
        """Says whether it still waits for people, so that another need not be made for them."""
        closes_at, is_full = self.challenge.closes_at, len(self.entries) >= MAX_RUNS
        until = closes_at if self.entries else closes_at - OPEN_MS + UNPLAYED_MS
        return now < until and not (self.is_declined or self.is_shut or is_full)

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

    def duels_settled_by(self, player: str) -> list[str]:
        """Gives those whose runs this player's completes a pair with.

        A pair is a sender and one taker. The sender usually runs first, but need not.
        """
        earlier = (one for one in self.entries.values() if one.turn < self.entries[player].turn)
        return [one.player for one in earlier if self._are_paired(player, one.player)]

    def rival_of(self, player: str) -> str | None:
        """Gives whose run to set beside a player's: their sender's, or their latest taker's."""
        if player != self.sender:
            return self.sender if self.sender in self.entries else None
        own_turn = self.entries[player].turn if player in self.entries else 0
        apart = (one for one in self.entries.values() if one.turn or own_turn)
        rivals = [one for one in apart if self._are_paired(player, one.player)]
        return max(rivals, key=lambda one: one.turn).player if rivals else None

    def whom_to_answer(self, player: str) -> str | None:
        """Gives their rival, or failing that any other person in the table."""
        people = (one for one in self.entries if self.entries[one].house_name is None)
        other = next((one for one in people if one != player), None)
        return self.as_seen_by(player).rival_of(player) or other

    def _are_paired(self, one: str, other: str) -> bool:
        return one != other and (self.sender_of(one) == other or self.sender_of(other) == one)
