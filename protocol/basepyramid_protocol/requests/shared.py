"""The fields that the requests of several features have."""

from typing import Annotated, TypeAlias

from msgspec import Meta, Struct

from basepyramid_protocol import cards as card_text
from basepyramid_protocol.errors import bad_input
from basepyramid_protocol.fields import Request, doc
from basepyramid_protocol.names import check_name
from basepyramid_protocol.sentences import t

Short: TypeAlias = Annotated[str, Meta(max_length=200)]
Pasted: TypeAlias = Annotated[str, Meta(max_length=1000)]  # a code, perhaps in a link or a sentence
Offset: TypeAlias = Annotated[int, Meta(ge=0, le=2**53), doc("How many entries to skip.")]
Limit: TypeAlias = Annotated[int, Meta(ge=1, le=100)]
Seconds: TypeAlias = Annotated[int, Meta(ge=1, le=3600)]
Countdown: TypeAlias = Annotated[int, Meta(ge=0, le=30)]
Lifelines: TypeAlias = Annotated[int, Meta(ge=0, le=5)]


def check_move(action: card_text.Action, cards: list[str] | None) -> None:
    if action != "pair":
        if cards:
            raise bad_input(t("Only a pair names cards."))
    elif not cards or len(cards) != 2 or len(card_text.VALUES.keys() & cards) != 2:
        raise bad_input(t("A pair is two different cards, each an upper-case rank and suit."))


class GivenMove(Struct):
    action: card_text.Action
    cards: Annotated[list[str] | None, doc("The two cards of a `pair`.")] = None

    def __post_init__(self) -> None:
        check_move(self.action, self.cards)

    @classmethod
    def of(cls, move: card_text.Move) -> "GivenMove":
        return cls(move.action, list(move.cards))

    def as_move(self) -> card_text.Move:
        return card_text.Move(self.action, tuple(self.cards or ()))


GivenMoves: TypeAlias = Annotated[tuple[GivenMove, ...], Meta(max_length=120)]  # any whole game


class Named(Request):
    name: Annotated[str, doc("1 to 24 characters.")]

    def __post_init__(self) -> None:
        self.name = check_name(self.name)
