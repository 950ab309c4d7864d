"""One connection's following of one tournament."""

from collections.abc import Collection
from dataclasses import dataclass

from basepyramid_protocol import events
from basepyramid_server.features.tournaments.rules import entrants, rounds
from basepyramid_server.features.tournaments.rules.entrants import Participation
from basepyramid_server.features.tournaments.rules.messages import Reader
from basepyramid_server.features.tournaments.rules.state import Tournament
from basepyramid_server.features.tournaments.store import TournamentSnapshot
from basepyramid_server.net.dispatch import Caller
from basepyramid_server.race.connection_ids import window_of


@dataclass(eq=False, slots=True)
class Follower:
    caller: Caller
    player: str
    code: str  # the one that it came in by
    part: Participation
    followed: Collection[str]  # every tournament that its connection follows, as that changes
    plays: bool = False  # it is to be dealt rounds
    since: int = 0  # when it began to wait for them
    dealt_round: int = 0  # the last that it was dealt, or passed over for
    told: events.Tournament | None = None
    told_at: int = 0  # when that was read
    field_told: events.Field | None = None

    @property
    def window(self) -> str:
        return window_of(self.caller.connection.id)

    @property
    def is_chosen_device(self) -> bool:
        """Whether its player last opened the tournament here, or has never said where."""
        return self.part.device in (None, self.window)

    def learn(self, part: Participation, now: int) -> None:
        """Takes a newer reading of its player's part."""
        if not (self.plays and self.part.wants_rounds):  # so it has not been waiting to be dealt
            self.since, self.dealt_round = now, 0
        self.part = part

    def awaits_deal(self, tournament: Tournament) -> bool:
        """Says whether it was here in time for the running round, which it has yet to be dealt."""
        starts_at = tournament.round_starts_at
        is_in_time = starts_at is not None and self.since <= starts_at
        is_wanted = self.plays and self.part.wants_rounds
        return is_in_time and is_wanted and self.dealt_round < tournament.round

    def reader(self, stored: TournamentSnapshot, now: int) -> Reader:
        tournament, part = stored.tournament, self.part
        facts = tournament, stored.entrants, self.player, part
        turn = entrants.turn_of(tournament, part, now)
        may_enter = not part.is_entrant and entrants.refusal_to_enter(*facts) is None
        # Someone who was removed has points to come back for.
        has_reason = part.out == "removed" or rounds.has_round_for_newcomer(tournament, now)
        has_other_device = not self.is_chosen_device and part.closed != part.device
        return Reader(
            self.code,
            entered=part.is_entrant,
            organises=self.player == tournament.organiser,
            entry=entrants.entry_of(*facts),
            can_enter=may_enter and has_reason,
            turn=None if turn == "open" and self.awaits_deal(tournament) else turn,
            dealt=None if tournament.is_together else part.dealt,
            elsewhere=part.wants_rounds and has_other_device and not tournament.is_over,
        )
