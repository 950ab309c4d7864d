"""Finished races, and what the solver says of a run."""

from typing import Annotated

from msgspec import Struct

from basepyramid_protocol.cards import Action, Card
from basepyramid_protocol.events.boards import Board, Diff, Outlook, PlainMove
from basepyramid_protocol.events.shared import Kind, Standing
from basepyramid_protocol.fields import Event, ReasonKind, doc


class ReplayRound(Struct):
    name: Annotated[str, doc("The tournament's.")]
    round: int
    tournament: Annotated[str | None, doc("Its code, if it is public or you have a part in it.")]
    players: Annotated[int | None, doc("How many were ranked in the round, once it is scored.")]
    places: Annotated[dict[str, int], doc("Each racer's place among those, by player id.")]


class RecordedMove(Diff, kw_only=True, tag="diff"):
    """A move, with the `diff` that answered it."""

    action: Action
    cards: Annotated[tuple[Card, ...], doc("Empty unless it is a `pair`.")]


class Rewind(Struct, frozen=True):
    seq: int
    to: Annotated[int, doc("The board is again as it was at this `seq`.")]
    ms: int
    undo: Annotated[bool, doc("False for a lifeline.")] = False


class Run(Struct):
    player: str
    name: str
    moves: list[RecordedMove]
    rewinds: Annotated[tuple[Rewind, ...], doc("Each has a `seq` that `moves` skips.")] = ()


class Replay(Event, tag="replay"):
    """A whole finished race. As JSON, it is the file that `basepyramid verify` checks."""

    race: str
    variant: str
    commit: Annotated[str | None, doc("Nil for a custom deal.")]
    seed: Annotated[str | None, doc("Nil for a custom deck, and for a daily until it closes.")]
    deck: Annotated[tuple[Card, ...] | None, doc("Nil for a daily until it closes.")]
    time_limit_s: int
    standings: list[Standing]
    board: Annotated[Board, doc("As everyone's was dealt.")]
    players: list[Run]
    kind: Kind
    day: str | None
    started_at_ms: int
    interrupted: bool
    cards: Annotated[int, doc("How many had to go.")] = 52
    head_start: Annotated[tuple[PlainMove, ...], doc("Played before `board`, in a retry.")] = ()
    lifelines: Annotated[int, doc("Each player's, at the start.")] = 0
    heat_of: Annotated[ReplayRound | None, doc("If it was part of a tournament's round.")] = None


class Outlooks(Event, tag="outlooks"):
    """Each change of verdict in a finished race."""

    race: str
    outlooks: Annotated[list[Outlook], doc("Each player's are in order.")]


class Review(Event, tag="review"):
    """Where a run was lost, by the solver."""

    race: str
    player: str
    verdict: Annotated[
        str, doc("`mistake`, `still_winnable`, `cleared`, `unwinnable` or `unknown`.")
    ]
    summary: Annotated[str, doc("All of this, for a person.")]
    board: Annotated[Board, doc("The last that could be won, or else the opening one.")]
    mistake: Annotated[PlainMove | None, doc("The move that was made on it.")]
    line: Annotated[list[RecordedMove], doc("Moves that win from it. Empty if `withheld`.")]
    unseen: Annotated[int, doc("Stock cards that the player had not yet been shown.")]
    luck: Annotated[int, doc("The percentage of their orders in which the mistake would have won.")]
    move: Annotated[
        int | None, doc("The mistake's number from 1, not counting moves that were taken back.")
    ] = None
    headline: Annotated[str, doc("The first sentence of `summary`, to lead with.")] = ""
    reason: Annotated[str | None, doc("A sentence on why `mistake` lost, if that is simple.")] = (
        None
    )
    reason_cards: Annotated[tuple[Card, ...], doc("Those that `reason` speaks of.")] = ()
    reason_kind: ReasonKind | None = None
    lifelines: Annotated[int, doc("How many took moves back. Those moves are left out.")] = 0
    withheld: Annotated[
        str | None, doc("While the deal still counts: a sentence on when `line` and hints open.")
    ] = None


class Hint(Event, tag="hint"):
    """A move that keeps the win."""

    race: str
    seq: Annotated[int, doc("Of the board that it is for.")]
    verdict: Annotated[str, doc("`win`, `loss` or `unknown`.")]
    move: PlainMove | None
    summary: Annotated[str, doc("For a person.")]
