"""A board, and each change to it."""

from typing import Annotated, TypeAlias

from msgspec import Struct, field

from basepyramid_protocol.cards import Action, Card
from basepyramid_protocol.events.shared import Hidden
from basepyramid_protocol.fields import Event, Status, doc

Lifelines: TypeAlias = Annotated[int | None, doc("How many are left, in a race that has them.")]


class Pile(Struct, frozen=True):
    top: Annotated[Card | None, doc("Nil when the pile is empty or face down.")]
    count: int


class Slot(Struct, frozen=True):
    row: int
    col: Annotated[int, doc("In half cards.")]
    covered_by: Annotated[tuple[int, ...], doc("Slot numbers.")]


class Seen(Struct, frozen=True):
    stock: Annotated[tuple[Card | None, ...], doc("From the top. Nil for a card not yet shown.")]
    waste: Annotated[tuple[tuple[Card | None, ...], ...], doc("Each pile, from the bottom.")]


class PlainMove(Struct, frozen=True):
    action: Action
    cards: tuple[Card, ...]


class Piles(Event, kw_only=True):
    """The fields that `board` and `diff` share."""

    race: str
    player: str
    seq: Annotated[int, doc("How many moves this board has accepted.")]
    stock: Pile
    waste: Annotated[tuple[Pile, ...], doc("One for each pile.")]
    pass_: Annotated[int, doc("1 to 3.")] = field(name="pass")
    left: int
    status: Status
    rewinding: Annotated[bool, doc("It is stuck, and a lifeline will take it back in 5 s.")] = False
    lifelines: Annotated[int | None, doc("Those left. A `diff` has it only if `rewinding`.")] = None
    why_stuck: Annotated[str | None, doc("While `rewinding`: a sentence for a person.")] = None


class Board(Piles, tag="board", kw_only=True):
    """A whole board. It replaces whatever you held for that player."""

    tableau: Annotated[tuple[Card | None, ...], doc("A card or nil for each slot, in deck order.")]
    layout: Annotated[tuple[Slot, ...], doc("One for each slot.")]
    seen: Annotated[
        Seen | None, doc("On your own board: the buried cards that its moves have shown, if any.")
    ] = None
    rewound_to: Annotated[
        int | None, doc("After a lifeline or an undo: the `seq` at which it last stood so.")
    ] = None
    mistake: Annotated[
        PlainMove | None, doc("After a lifeline: the move that lost, unless `undecided`.")
    ] = None
    ms: Annotated[int | None, doc("When it went back.")] = None
    reason: Annotated[str | None, doc("A sentence on why `mistake` lost, if that is simple.")] = (
        None
    )
    reason_cards: Annotated[tuple[Card, ...], doc("Those that `reason` speaks of.")] = ()
    undecided: Annotated[
        bool, doc("After a lifeline: the solver could not tell which move lost.")
    ] = False


class Diff(Piles, tag="diff", kw_only=True):
    """What one stored move changed."""

    removed: Annotated[tuple[Card, ...], doc("Kings included, in no order.")]
    ms: Annotated[int, doc("Since the start.")]


class Progress(Event, tag="progress"):
    """How a board is doing, for those who do not get its diffs as they happen."""

    race: str
    player: str
    left: Annotated[int, doc("The fewest that there have been.")]
    status: Status
    lifelines: Lifelines = None


class Outlook(Event, tag="outlook"):
    """Whether a watched board can still be cleared. Sent on entering, and when that changes. It
    never comes before its move's `diff`, or to a player who is racing."""

    race: str
    player: str
    seq: Annotated[int, doc("The verdict holds from the board after this move.")]
    verdict: Annotated[str, doc("`win`, `loss` or `unknown`.")]
    ms: Annotated[int, doc("The time of that move.")]
    reason: Annotated[str | None, doc("A sentence on why that move lost, if simple.")] = None


class Discards(Struct):
    player: str
    ms: Annotated[list[int], doc("0 for the deal, then the time of each discard.")]
    left: Annotated[list[int], doc("After each of those.")]


class History(Event, tag="history"):
    """Each player's discards so far. It says no more than `progress` has."""

    race: str
    players: list[Discards]


class Pacer(Struct):
    player: str
    name: str
    ms: Annotated[list[int], doc("0 for the deal, then the time of each discard.")]
    left: Annotated[list[int], doc("After each of those.")]
    status: Annotated[Status, doc("How the run ended.")]
    ended_ms: Annotated[int, doc("When to show that.")]
    hidden: Hidden = False


class Pacers(Event, tag="pacers"):
    """Earlier runs of your race's deal, as progress alone. Show each as the clock reaches it."""

    race: str
    pacers: list[Pacer]


class IdleWarning(Event, tag="idle_warning"):
    """To the last player in a race: move before this time, or time out."""

    race: str
    times_out_at_ms: int
