"""Decides how one player stands in a tournament: whether they are in, and what they can play.

Clients get these as codes, and only put them into words. docs/tournaments.md has the tables.
"""

from typing import Literal, NamedTuple, TypeAlias

from basepyramid_protocol import Code, Refusal, t
from basepyramid_server.features.tournaments.rules import rounds
from basepyramid_server.features.tournaments.rules.state import MAX_ENTRANTS, Tournament

Entry: TypeAlias = Literal[
    "entered", "left", "open", "removed", "barred", "members_only", "locked", "full", "closed"
]
Turn: TypeAlias = Literal["open", "dealt", "played", "late"]


class Participation(NamedTuple):
    """What is stored of one player's part in a tournament."""

    entered_at: int | None = None
    # An entrant who has `left` keeps their points, and is dealt no more.
    out: Literal["left", "removed"] | None = None
    device: str | None = None  # the window that is dealt their rounds first
    dealt: int = 0  # how many of the rounds in play they have begun
    is_in_heat: bool = False  # one that has yet to be scored
    is_member: bool = True  # of its club, if it has one
    closed: str | None = None  # that window, while it has no connection

    @property
    def is_entrant(self) -> bool:
        return self.entered_at is not None

    @property
    def wants_rounds(self) -> bool:
        return self.is_entrant and self.out != "left"


def entry_of(tournament: Tournament, entrants: int, player: str, part: Participation) -> Entry:
    """Says that a player is in, or else what stands between them and entering."""
    if part.is_entrant:
        return "entered" if part.wants_rounds or tournament.is_over else "left"
    if player in tournament.barred:
        return "barred"
    if not part.is_member:
        return "members_only"
    if part.out == "removed":
        return "removed"
    return _admission(tournament, entrants)


def refusal_to_enter(
    tournament: Tournament, entrants: int, player: str, part: Participation
) -> Refusal | None:
    """Gives the answer to someone who is not an entrant, and cannot become one."""
    if part.is_entrant:
        return None
    entry = entry_of(tournament, entrants, player, part)
    admission = _admission(tournament, entrants)
    if admission == "closed":
        return Refusal(Code.WRONG_STATE, t("That tournament is over. You can see its standings."))
    if entry == "barred":
        why = t("The organiser removed you from this tournament. You can watch.")
        return Refusal(Code.LOCKED, why)
    if entry == "members_only":
        return Refusal(Code.LOCKED, t("That is for a club's members. You can watch."))
    if admission == "locked":
        return Refusal(Code.LOCKED, t("The organiser has locked this tournament. You can watch."))
    return Full() if admission == "full" else None


def turn_of(tournament: Tournament, part: Participation, now: int) -> Turn | None:
    """Gives an entrant's part in the round that is running, or at `own` pace in all the rounds."""
    is_on = tournament.round and rounds.is_in_play(tournament, tournament.round)
    if not (part.is_entrant and is_on):
        return None
    if part.is_in_heat:
        return "dealt"
    if part.dealt == (1 if tournament.is_together else tournament.terms.rounds):
        return "played"
    if not part.wants_rounds:
        return None
    return "open" if rounds.may_yet_be_dealt(tournament, now, part.entered_at) else "late"


def round_to_deal(tournament: Tournament, part: Participation, now: int) -> int:
    """Gives the round for an entrant who asks for one, and has none running. Or it refuses."""
    turn = turn_of(tournament, part._replace(out=None, is_in_heat=False), now)
    if turn == "open":
        return tournament.round if tournament.is_together else part.dealt + 1
    if turn == "played" or (not tournament.is_together and part.dealt == tournament.terms.rounds):
        raise played_all(tournament)
    if tournament.stage == "waiting":
        why = t("It has not begun yet.")
    elif tournament.is_over or not tournament.is_together:
        why = t("It has closed. See the standings.")
    elif turn is None:
        why = t("No round is on. The next will be dealt to you.")
    else:
        why = t("It is too late for you to play this round.")
    raise Refusal(Code.WRONG_STATE, why)


def played_all(tournament: Tournament) -> Refusal:
    if tournament.is_together:
        return Refusal(Code.ALREADY_PLAYED, t("You have played this round."))
    return Refusal(Code.ALREADY_PLAYED, t("You have played every round. See the standings."))


class Full(Refusal):
    def __init__(self) -> None:
        super().__init__(Code.LIMIT_REACHED, t("That tournament is full. You can watch."))


def _admission(tournament: Tournament, entrants: int) -> Entry:
    """Says whether anybody new can enter."""
    if tournament.is_over:
        return "closed"
    if tournament.locked:
        return "locked"
    return "full" if entrants >= MAX_ENTRANTS else "open"
