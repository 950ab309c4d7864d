"""The fields that the requests of several features have."""

from typing import Annotated, TypeAlias

from msgspec import Meta

from basepyramid_protocol.fields import (
    Request,
    doc,
)
from basepyramid_protocol.names import check_name

Short: TypeAlias = Annotated[str, Meta(max_length=200)]
Pasted: TypeAlias = Annotated[str, Meta(max_length=1000)]  # a code, perhaps in a link or a sentence
Offset: TypeAlias = Annotated[int, Meta(ge=0, le=2**53), doc("How many entries to skip.")]
Limit: TypeAlias = Annotated[int, Meta(ge=1, le=100)]
Seconds: TypeAlias = Annotated[int, Meta(ge=1, le=3600)]
Countdown: TypeAlias = Annotated[int, Meta(ge=0, le=30)]
Lifelines: TypeAlias = Annotated[int, Meta(ge=0, le=5)]


class Named(Request):
    name: Annotated[str, doc("1 to 24 characters.")]

    def __post_init__(self) -> None:
        self.name = check_name(self.name)
