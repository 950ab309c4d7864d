"""The base of every message, and the field types that both directions use."""

from functools import cache
from typing import Annotated, Any, Literal, TypeAlias

from msgspec import Meta, Struct

from basepyramid_protocol.bot_levels import Level as Level

VERSION = 1
MAX_SEATS = 16
MAX_FIRST_TO = 9
MAX_TOKENS_ASKED = 16
WATCH_DELAY_S = 30
LIFELINE_PAUSE_S = 5

# The bound is the largest integer that every JSON reader holds exactly.
ExactInt: TypeAlias = Annotated[int, Meta(ge=-(2**53), le=2**53)]
RequestId: TypeAlias = ExactInt | Annotated[str, Meta(max_length=64)]
ReasonKind: TypeAlias = Literal["stranded", "deadlock", "tangle", "wrong_card", "passed_over"]
State: TypeAlias = Literal["waiting", "countdown", "racing", "finished"]
Status: TypeAlias = Literal["playing", "cleared", "stuck", "resigned", "timed_out"]
Watching: TypeAlias = Literal["live", "delayed", "progress"]
Grade: TypeAlias = Literal["easy", "medium", "hard"]
Period: TypeAlias = Literal["day", "week"]


def doc(description: str) -> Meta:
    """A field's line in the protocol reference."""
    return Meta(description=description)


class Message(Struct, tag_field="type", kw_only=True, omit_defaults=True):
    id: RequestId | None = None


class Request(Message):
    """What a client sends."""


class Event(Message):
    """What the server sends."""


def fields_for(kind: type[Struct], source: Struct, *left_out: str) -> dict[str, Any]:
    """Gives those of a structure's fields that `kind` has too, to make one of that kind with."""
    return {name: getattr(source, name) for name in _shared(kind, type(source), left_out)}


@cache
def _shared(one: type[Struct], other: type[Struct], left_out: tuple[str, ...]) -> set[str]:
    return set(one.__struct_fields__).intersection(other.__struct_fields__).difference(left_out)
